import { mkdtemp, rm } from 'node:fs/promises';
import path from 'node:path';
import { tableFromIPC } from 'apache-arrow';
import writeFileAtomic from 'write-file-atomic';
import { labelFinder } from '../../lib/datasets/labels.js';
import { builtInPool, NEUTRAL_INPUTS } from '../../lib/ensemble/pool.js';
import { range } from '../../lib/lists.js';
import type { Grid } from '../../lib/scoring/grid.js';
import { parseShardKey } from '../../lib/store/shard-key.js';
import { Store } from '../../lib/store/store.js';
import type { Summary } from '../../lib/summary/summary.js';
import { catalogOf } from '../../runs/kinds.js';
import type { PredictResult } from '../../runs/predict/result.js';
import { measuredTask } from '../../runs/results/measure.js';
import { ONLY_RESULT } from '../../runs/spec/spec.js';
import { spellsweep } from '../setup.js';
import { filesOf, replay, type Scores } from './replay.js';
import { readLines, remembered, writeRows, type Task } from './tasks.js';

const MODEL = 'HuggingFaceTB/SmolLM2-135M';
/** The command draws its rows in another order, so it may try the pool on others, and keep other prompts. */
const LEAST_ALIKE = 0.8;

/** One sweep scores the built-in pool on all of a task's rows, and on the neutral inputs. */
export function scoresOf(task: Task): Promise<Scores> {
  return remembered(task, 'scores', async () => {
    const rows = [...task.rows, ...NEUTRAL_INPUTS.filter(Boolean).map((text) => ({ text }))];
    const own = {
      name: task.name,
      data: { file: await writeRows(task, 'rows', rows) },
      examples: 'all',
      labels: Object.fromEntries(task.labels.map(({ value, word }) => [value, word])),
      prompts: (await builtInPool({ labels: task.labels })).map(({ template }) => ({ template })),
    };
    const [config, store] = [path.join(task.folder, 'pool.yaml'), path.join(task.folder, '..', 'store')];
    await writeFileAtomic(config, JSON.stringify({ models: [MODEL], store, tasks: [own] }));
    const { run } = JSON.parse((await spellsweep(['run', config, '--json'])).stdout) as Summary;
    const { grid, sample, contentFree } = await measuredTask(
      await catalogOf(await Store.open(store)).open(run),
      ONLY_RESULT,
    );
    // No row can be empty, but that is the first of the sweep's content-free inputs.
    const scoresFor = (text: string) =>
      text === ''
        ? rowOf(contentFree as Grid, 0)
        : rowOf(
            grid,
            sample.rows.findIndex(({ input }) => input === text.trim()),
          );
    return {
      golds: task.golds,
      rows: task.rows.map(({ text }) => scoresFor(text)),
      neutral: NEUTRAL_INPUTS.map(scoresFor),
    };
  });
}

function rowOf({ prompts, labels, labelLogprobs }: Grid, row: number): number[][] {
  return range(prompts).map((prompt) =>
    range(labels).map((label) => Number(labelLogprobs[(row * prompts + prompt) * labels + label].toFixed(2))),
  );
}

/**
 * The command's time on a skewed file and an empty store, from its first scoring to its end. It is given the texts
 * alone, and fails the benchmark unless it answers much as the replay does.
 */
export function secondsPerRow(task: Task, scores: Scores): Promise<number> {
  return remembered(task, 'seconds', async () => {
    const [file] = filesOf(task.golds, 'skewed');
    const input = await writeRows(
      task,
      'texts',
      file.map((row) => ({ text: task.rows[row].text })),
    );
    const store = await mkdtemp(path.join(task.folder, 'store-'));
    const labels = task.labels.map(({ value, word }) => `${value}=${word}`).join(',');
    const { stdout } = await spellsweep([
      'predict',
      input,
      '--model',
      MODEL,
      '--labels',
      labels,
      '--store',
      store,
      '--json',
    ]);
    const seconds = (Date.now() - (await firstScoring(store))) / 1000;
    await rm(store, { recursive: true });

    const [find, { answers }] = [labelFinder(task.labels), replay(scores, file)];
    const written = await readLines<{ prediction: string }>((JSON.parse(stdout) as PredictResult).out);
    const alike = written.filter(({ prediction }, at) => find(prediction) === answers[at]).length;
    console.error(`${task.name}: predict and the replay agree on ${alike} of ${file.length} rows`);
    if (alike < LEAST_ALIKE * file.length)
      throw new Error(`The replay of ${task.name} is not what predict does.`);
    return seconds / file.length;
  });
}

/** When the engine began a store's first shard. */
async function firstScoring(store: string): Promise<number> {
  const { objects } = await Store.open(store);
  const [first] = (await objects.list('v1/cells/'))
    .map((key) => ({ key, time: parseShardKey(key)?.time ?? 0 }))
    .sort((a, b) => a.time - b.time);
  const { metadata } = tableFromIPC((await objects.get(first.key)) as Uint8Array).schema;
  return first.time - Number(metadata.get('engine_seconds')) * 1000;
}
