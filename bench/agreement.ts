import { cp, mkdtemp } from 'node:fs/promises';
import path from 'node:path';
import { readRows } from '../client/results.js';
import type { Row } from '../lib/export/rows.js';
import type { Summary } from '../lib/summary/summary.js';
import { count } from '../lib/wording.js';
import { harnessRuns, metricsIn, type RunnerAnswer, type RunnerJob } from './harness-runner.js';
import { localTasks } from './local-tasks.js';
import { show, spellsweep, writeConfig, type Bench } from './setup.js';

const MODELS = ['openai-community/gpt2', 'EleutherAI/pythia-70m'];
const DOCUMENTS = 2;
const SHOTS = 2;
/** Of a perplexity or of bits. Any other metric must be the same. */
const TOLERANCE = 1e-3;

/** Sets every metric and log-likelihood of each task that has data against those of the harness's own runner. */
export async function agreement(bench: Bench, { examples = 16 }: { examples?: number }): Promise<void> {
  const include = await mkdtemp(path.join(bench.folder, 'tasks-'));
  const jobs: RunnerJob[] = [];
  for (const [name, { data }] of Object.entries(bench.tasks)) {
    if (!data) continue;
    const own = await localTasks(bench, name, data.file);
    await cp(own.include, path.join(include, name), { recursive: true });
    const asked = own.names.length > 1 ? `all_${name}` : own.names[0];
    if (name === 'wikitext') jobs.push({ name: asked, limit: DOCUMENTS });
    else
      for (const shots of [0, SHOTS])
        jobs.push({ name: asked, shots, limit: Math.ceil(examples / own.names.length) });
  }
  const tasks = jobs.map(({ name, shots, limit }, at) => ({
    name: `job${at}`,
    lmEval: name,
    include,
    shots,
    examples: limit,
  }));
  const { file, store } = await writeConfig(bench, { models: MODELS, tasks });
  const summary = JSON.parse((await spellsweep(['run', file, '--json'])).stdout) as Summary;
  const cells: Row[] = [];
  for await (const row of (await readRows(summary.run, 'cells', { store })).rows) cells.push(row);
  for (const model of MODELS) {
    const answers = await harnessRuns(model, bench.folder, include, jobs);
    answers.forEach((answer, at) => {
      const nameOf = (own: string): string => (own === jobs[at].name ? `job${at}` : `job${at}.${own}`);
      show(
        `${model}, ${jobs[at].name}, ${jobs[at].shots ?? 0}-shot`,
        compared(answer, nameOf, model, summary, cells),
      );
    });
  }
}

function compared(
  answer: RunnerAnswer,
  nameOf: (own: string) => string,
  model: string,
  summary: Summary,
  cells: Row[],
): string {
  const ours = [...summary.results.map((own) => ({ ...own, name: own.task })), ...(summary.groups ?? [])];
  let [metrics, requests, metricError, scoreError] = [0, 0, 0, 0];
  for (const [task, entry] of Object.entries(answer.results)) {
    const found = ours.find((own) => own.model === model && own.name === nameOf(task))?.metrics ?? {};
    for (const [metric, value] of Object.entries(metricsIn(entry))) {
      const error = Math.abs((found[metric] ?? NaN) - value) / (value || 1);
      if (!(error <= (/perplexity|bits/.test(metric) ? TOLERANCE : 1e-9)))
        throw new Error(`${model}, ${task}: ${metric} is ${found[metric]}, and the harness's is ${value}.`);
      metrics++;
      metricError = Math.max(metricError, error);
    }
  }
  for (const [task, rows] of Object.entries(answer.scores)) {
    const own = cells.filter((cell) => cell.model === model && cell.task === nameOf(task));
    rows.forEach((scores, row) => {
      const [values, tokens] = [own[row].label_logprobs, own[row].label_tokens] as number[][];
      requests += scores.length;
      scoreError = Math.max(
        scoreError,
        ...scores.map((score, at) => Math.abs(score - values[at]) / tokens[at]),
      );
    });
  }
  return (
    `${metrics} metrics agree, to ${metricError.toExponential(0)} of their value. ` +
    `${count(requests)} log-likelihoods differ by at most ${scoreError.toExponential(1)} a token`
  );
}
