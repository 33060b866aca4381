// The real lm-evaluation-harness builds the texts, and its own runner says what the numbers must be.
import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { cp, mkdtemp, readFile, rm, writeFile } from 'node:fs/promises';
import { createServer } from 'node:http';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { afterAll, beforeAll, describe, expect, onTestFinished, test } from 'vitest';
import { parse } from 'yaml';
import { harnessRuns, metricsIn } from '../../bench/harness-runner.js';
import { Bridge } from '../../lib/harness/bridge.js';
import { checkDefinitions } from '../../lib/harness/definitions.js';
import { packagePath } from '../../lib/paths.js';
import { cli, cliJson } from '../support/cli.js';
import { COMMIT } from '../support/hub.js';
import { log, testModel } from '../support/tools.js';

const MODEL = 'distilbert/distilgpt2';
const JOBS = [
  { as: 'quiz', name: 'quiz' },
  { as: 'quiz2', name: 'quiz', shots: 2, limit: 9, maxLength: 24 },
  { as: 'stems', name: 'stems' },
  { as: 'exam', name: 'exam' },
  { as: 'shown', name: 'exam', shots: 2, maxLength: 48 },
  { as: 'pages', name: 'pages' },
  { as: 'blocks', name: 'pages', maxLength: 50 },
];
let folder, summary, expected;

async function configOf(name, tasks) {
  await writeFile(path.join(folder, `${name}.json`), JSON.stringify({ models: [MODEL], tasks }));
  return `${name}.json`;
}
const spellsweep = (args, env = {}) => cli(args, { cwd: folder, env });

beforeAll(async () => {
  folder = await mkdtemp(path.join(tmpdir(), 'spellsweep-test-'));
  await cp(packagePath('test/fixtures/harness'), folder, { recursive: true });
  await writeFile(path.join(folder, 'tasks/torn.yaml'), 'task: torn\ndoc_to_text: "unclosed\n');
});
afterAll(() => rm(folder, { recursive: true, force: true }));

const nameIn = ({ as, name }, own) => (as === name ? own : own === name ? as : `${as}.${own}`);

function expectEqualMetrics(actual, wanted) {
  expect(Object.keys(actual).sort()).toEqual(Object.keys(wanted).sort());
  for (const [name, value] of Object.entries<number>(wanted))
    expect(Math.abs(actual[name] - value), name).toBeLessThan(
      /perplexity|bits/.test(name) ? 1e-4 * value : 1e-9,
    );
}

describe('a run', () => {
  beforeAll(async () => {
    const tasks = JOBS.map(({ as, name, shots, limit, maxLength }) => ({
      name: as,
      lmEval: name,
      include: 'tasks',
      shots,
      examples: limit,
      maxInputTokens: maxLength,
    }));
    [summary, expected] = await Promise.all([
      configOf('suite', tasks).then((config) => cliJson(['run', config], { cwd: folder })),
      harnessRuns(MODEL, folder, 'tasks', JOBS),
    ]);
  });

  test.each(JOBS.map((job, at) => [job.as, job, at]))(
    "%s has the runner's metrics and log-likelihoods",
    async (_, job, at) => {
      const { results, groups, scores } = expected[at];
      const rows = await cliJson(['export', 'suite', '--level', 'cells'], { cwd: folder });
      for (const [task, requests] of Object.entries<number[][]>(scores)) {
        const result = summary.results.find((own) => own.task === nameIn(job, task));
        const wanted = metricsIn(results[task]);
        // That task sums it up with its own Python.
        if (task === 'reviews') delete wanted.acc_norm;
        expectEqualMetrics(result.metrics, wanted);
        const own = rows.filter((row) => row.task === result.task);
        expect(own).toHaveLength(requests.length);
        own.forEach(({ label_logprobs }, row) =>
          label_logprobs.forEach((value, answer) =>
            // A document's sum has hundreds of terms, each rounded to float32.
            expect(Math.abs(value - requests[row][answer])).toBeLessThan(1e-3 - 1e-5 * value),
          ),
        );
      }
      for (const [group, entry] of Object.entries(groups))
        expectEqualMetrics(
          summary.groups.find(({ name }) => name === nameIn(job, group)).metrics,
          metricsIn(entry),
        );
    },
  );

  test('a result says what it left out and what it cut, and a group is one task of the suite', () => {
    const resultOf = (task) => summary.results.find((own) => own.task === task);
    expect(resultOf('reviews').warnings[0]).toMatch(
      /^Left out: acc_norm, which the task computes with its own Python/,
    );
    expect(resultOf('quiz2')).toMatchObject({
      shots: 2,
      examples: 9,
      availableRows: 12,
      lmEval: { task: 'quiz', version: 2 },
    });
    expect(resultOf('quiz2').truncatedInputs).toBeGreaterThan(0);
    expect(resultOf('endings').metrics.acc).toBeGreaterThan(0);
    expect(summary.groups.map(({ name }) => name)).toEqual([
      'exam',
      'exam::language',
      'shown',
      'shown.exam::language',
    ]);
    expect(summary.suite[0].tasks).toEqual(JOBS.map(({ as }) => as));
  });

  test("the results JSON has the runner's keys and standard errors", async () => {
    const { results } = JSON.parse((await spellsweep(['export', 'suite', '--format', 'lm-eval'])).stdout);
    const runner = expected[0].results.quiz;
    expect(Object.keys(results.quiz).sort()).toEqual(Object.keys(runner).sort());
    expect(results.quiz['acc_norm_stderr,none']).toBeCloseTo(runner['acc_norm_stderr,none'], 12);
    expect(results.pages['bits_per_byte_stderr,none']).toBe('N/A');
  });

  test('a stored run resumes and compares without the harness', async () => {
    const env = { SPELLSWEEP_LM_EVAL_PYTHON: 'no-such-python' };
    expect(await cliJson(['resume', summary.run], { cwd: folder, env })).toMatchObject({
      cells: { computed: 0 },
    });
    expect(await spellsweep(['compare', summary.run, summary.run], env)).toMatchObject({ code: 0 });
  });

  test('a tag gives each of its tasks, and plan --show has a context for each option', async () => {
    const tasks = ['choosing', 'pronouns'].map((lmEval) => ({ lmEval, include: 'tasks' }));
    const planned = await cliJson(['plan', await configOf('tag', tasks), '--show'], { cwd: folder });
    expect(planned.tasks.map(({ task, cells }) => [task, cells.missing])).toEqual([
      ['quiz', 0],
      ['stems', 0],
      ['pronouns', 0],
    ]);
    const [{ first, second }] = (await readFile(path.join(folder, 'pronouns.jsonl'), 'utf8'))
      .split('\n', 1)
      .map((line) => JSON.parse(line));
    expect(planned.shown[2].plain).toMatchObject({
      contexts: [first, second],
      answers: [' broke.', ' broke.'],
    });
  });
});

test('what cannot be scored is refused by its definition', async () => {
  const bridge = await Bridge.start(log);
  onTestFinished(() => bridge.close());
  const include = path.join(folder, 'tasks');
  for (const [source, message] of [
    [{ name: 'helaswag' }, /no task, tag or group "helaswag"\. The nearest names are "hellaswag"/],
    [{ name: 'gsm8k' }, /"gsm8k" generates text/],
    [{ name: 'truthfulqa_mc2' }, /"truthfulqa_mc2" judges its rows with its own Python/],
    [{ name: 'squadv2' }, /"squadv2" is a Python class/],
    [{ name: 'chatty', include }, /"chatty" generates text/],
    [{ name: 'judged', include }, /"judged" judges its rows/],
    [{ name: 'torn', include }, /torn\.yaml doesn't load: ScannerError/],
  ] as const)
    await expect(checkDefinitions(bridge, source)).rejects.toThrow(message);
  const { tasks } = parse(await readFile(packagePath('configs/pretraining.yaml'), 'utf8'));
  expect(tasks).toHaveLength(9);
  for (const { lmEval } of tasks) await checkDefinitions(bridge, { name: lmEval });
});

test('data that is missing or gated gives exit 2 and its cause, before a model loads', async () => {
  const hub = createServer((_, reply) => reply.writeHead(401, { 'X-Error-Code': 'GatedRepo' }).end('{}'));
  await once(hub.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => void hub.close());
  const env = { HF_ENDPOINT: `http://127.0.0.1:${(hub.address() as any).port}` };
  for (const [lmEval, message] of [
    ['lost', /can't build the task "lost": FileNotFoundError.*no-such-file\.jsonl/],
    ['remote', /can't build the task "remote".*gated.*set HF_TOKEN/],
  ] as const) {
    const { code, stderr } = await spellsweep(
      ['run', await configOf(lmEval, [{ lmEval, include: 'tasks' }])],
      env,
    );
    expect(stderr).toMatch(message);
    expect(stderr).not.toMatch(/Traceback|Loading/);
    expect(code).toBe(2);
  }
});

test("after fetch, one of the harness's own tasks needs neither the Hub nor the harness", async () => {
  const rows = Buffer.from('{"text": "The ferry reached the harbour"}\n{"text": "It was a stormy night"}\n');
  const file = { type: 'file', path: 'test.jsonl', size: rows.length, oid: 'a'.repeat(40) };
  const hub = createServer(({ url = '', method }, reply) => {
    const { pathname } = new URL(url);
    reply.setHeader('X-Repo-Commit', COMMIT);
    if (pathname.endsWith('/test.jsonl'))
      return reply.writeHead(200, { ETag: `"${file.oid}"`, 'Content-Length': rows.length }).end(rows);
    if (!pathname.startsWith('/api/') || /\/tree\/\w+\/./.test(pathname))
      return reply.writeHead(404, { 'X-Error-Code': 'EntryNotFound' }).end();
    const facts = { id: 'EleutherAI/lambada_openai', sha: COMMIT, siblings: [{ rfilename: file.path }] };
    reply.end(JSON.stringify(method === 'POST' || pathname.includes('/tree/') ? [file] : facts));
  });
  await once(hub.listen(0, '127.0.0.1'), 'listening');
  // As a proxy, it also gets what `datasets` asks of the Hub's other hosts.
  const proxy = `http://127.0.0.1:${(hub.address() as any).port}`;
  const env = { HF_ENDPOINT: `http://${randomUUID()}.test`, HF_HOME: path.join(folder, 'hf') };
  const args = [await configOf('offline', ['lm-eval:lambada_openai']), '--models', await testModel()];
  const fetched = await spellsweep(['fetch', ...args], { ...env, http_proxy: proxy, no_proxy: '' });
  hub.close().closeAllConnections();
  expect(fetched).toMatchObject({ code: 0 });
  const offline = { ...env, HF_HUB_OFFLINE: '1', SPELLSWEEP_LM_EVAL_PYTHON: 'no-such-python' };
  const { shown } = await cliJson(['plan', ...args, '--show'], { cwd: folder, env: offline });
  expect(shown[0].plain).toEqual({ context: 'The ferry reached the', answers: [' harbour'] });
});
