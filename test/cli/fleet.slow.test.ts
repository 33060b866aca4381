// One server and one control worker serve all tests here, and each test leaves its pool worker to the next.
import { cpSync, readFileSync, writeFileSync } from 'node:fs';
import { hostname } from 'node:os';
import path from 'node:path';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { localTemporal, withClient } from '../../client/temporal/connection.js';
import { startDevServer } from '../../infra/dev-server.js';
import { packagePath } from '../../lib/paths.js';
import { cli, cliJson, until } from '../support/cli.js';
import { engineOf } from '../support/processes.js';
import { background, freePort, standing } from '../support/standing.js';
import { tickets, ticketSweep, toCsv } from '../support/tickets.js';
import { log, testModel } from '../support/tools.js';
import { shardFiles, workspace, writeFiles } from '../support/workspace.js';

let server, env, tiny, control, worker;

beforeAll(async () => {
  server = await startDevServer(log);
  env = { TEMPORAL_ADDRESS: server.address, HF_MODULES_CACHE: workspace() };
  tiny = await testModel();
});
afterAll(() => server.stop());

/** A folder with a sweep of these models on a pool, and the commands that run in it. */
function lab(models, { pool = 'lab', ...settings }: any = {}) {
  const cwd = workspace(
    ticketSweep(
      models.map((model) => (model.id ? model : { id: model, pool })),
      settings,
    ),
  );
  return {
    cwd,
    store: path.join(cwd, '.spellsweep'),
    start: (...args) => background(args, { cwd, env }),
    run: (...args) => cli(args, { cwd, env }),
    json: (...args) => cliJson(args, { cwd, env }),
  };
}

const poolWorker = (...flags) => standing(['worker', '--pool', 'lab', ...flags], env);
const nameOf = ({ child }) => `${child.pid}@${hostname()}`;
const sum = (lines, field) => lines.reduce((total, line) => total + line[field], 0);
const loads = ({ lines }) => lines().filter(({ msg }) => msg.startsWith('Loading')).length;

/** Labels would add content-free shards, which a worker doesn't log. */
const unlabelled = (rows) => ({
  'tickets.csv': toCsv(tickets(rows).map(({ text }) => ({ text, label: '' }))),
});

/** Gives the store another id, as if a worker had a folder of its own at that path. Returns the undoing. */
function swapStore(store) {
  const file = path.join(store, 'v1/store.json');
  const real = readFileSync(file);
  writeFileSync(file, JSON.stringify({ format: 1, id: 'another' }));
  return () => writeFileSync(file, real);
}

/** Stops a worker's engine, and waits until the worker is stuck in an activity. Gives the engine's process id. */
async function freeze(frozen) {
  const engine = engineOf(frozen.child.pid);
  process.kill(engine, 'SIGSTOP');
  await withClient(localTemporal(server.address), (client) =>
    until('the worker is stuck', async () => {
      for await (const { workflowId } of client.workflow.list({ query: "ExecutionStatus = 'Running'" })) {
        const { pendingActivities } = (await client.workflow.getHandle(workflowId).describe()).raw;
        if (pendingActivities?.some((it) => it.lastWorkerIdentity === nameOf(frozen) && it.lastHeartbeatTime))
          return true;
      }
    }),
  );
  return engine;
}

test('missing workers are named at once, and a control worker that sees another store says so', async () => {
  const { run, json, store } = lab([tiny]);
  const warnings = [
    'There is no control worker. Start one with: spellsweep worker --control',
    'The pool "lab" has no worker. Start one with: spellsweep worker --pool lab',
  ];
  const detached = await run('run', 'sweep.yaml', '--detach');
  expect(detached).toMatchObject({ code: 0, stdout: expect.stringMatching(/^tickets-\w{6}\n$/) });
  const { stdout } = await run('status');
  for (const warning of warnings)
    for (const text of [detached.stderr, stdout]) expect(text).toContain(warning);

  const restore = swapStore(store);
  control = await standing(['worker', '--control'], env);
  await until('the run gives up', () => control.lines().some((line) => line.activityType === 'recordStop'));
  restore();
  const ended = await until('the run ends', async () => {
    const status = await json('status');
    return status.state !== 'running' && status;
  });
  expect(ended.state).toBe('failed');
  expect(ended.failures[0].message).toContain(`A worker on ${hostname()} sees another store at ${store}`);
});

test('workers join and leave mid-run, and a second command attaches', async () => {
  const { cwd, start, json, store } = lab([tiny], { shard: { prompts: 1, examples: 2 } });
  writeFiles(cwd, unlabelled(24));
  const { run } = await json('run', 'sweep.yaml', '--detach');
  const attached = start('run', 'sweep.yaml', '--json');
  await until('the pool is named', () => attached.output.stderr.includes('spellsweep worker --pool lab'));

  const first = await poolWorker('--grace', '300');
  await until('a shard is done', () => first.lines('shard').length > 0);
  const engine = await freeze(first);
  const during = await json('status');
  expect(during).toMatchObject({
    run,
    state: 'running',
    warnings: [],
    pools: [
      { pool: null, workers: [nameOf(control)] },
      { pool: 'lab', workers: [nameOf(first)] },
    ],
    progress: [{ model: tiny, task: 'routing', pool: 'lab', total: 96, done: during.cells.done }],
  });
  expect(during.cells.done).toBeGreaterThan(0);
  expect(during.cells.done).toBeLessThan(96);

  const left = first.kill('SIGTERM');
  await until('it is stopping', () => first.lines('stopping').length > 0);
  process.kill(engine, 'SIGCONT');
  expect((await left).code).toBe(0);
  expect(
    first
      .lines()
      .slice(-3)
      .map(({ msg }) => msg),
  ).toEqual(['stopping', 'shard', 'stopped']);
  expect((await json('status')).warnings).toEqual([expect.stringContaining('"lab" has no worker')]);

  const port = await freePort();
  worker = await poolWorker('--allow-remote-code', '--grace', '0', '--metrics', String(port));
  const { code, stdout } = await attached.ended;
  expect(code).toBe(0);
  expect(JSON.parse(stdout)).toMatchObject({ run, cells: { total: 96, computed: 96, reused: 0 } });
  expect(await json('runs')).toMatchObject([{ run, state: 'completed' }]);
  expect(shardFiles(store)).toHaveLength(48);
  const shards = worker.lines('shard');
  expect(sum([...first.lines('shard'), ...shards], 'cells')).toBe(96);

  const metrics = await (await fetch(`http://127.0.0.1:${port}/metrics`)).text();
  const metric = (name) =>
    Number(new RegExp(`^spellsweep_${name}_total\\{.*\\} (\\d+)$`, 'm').exec(metrics)?.[1]);
  expect(['cells', 'tokens', 'model_loads'].map(metric)).toEqual([
    sum(shards, 'cells'),
    sum(shards, 'tokens'),
    1,
  ]);
});

test('bad models leave the others their results, and resume computes only the mended ones', async () => {
  const { cwd, run, json } = lab(['./absent', './cut', tiny]);
  const other = await testModel('other');
  const weights = readFileSync(path.join(other, 'model.safetensors'));
  cpSync(other, path.join(cwd, 'cut'), { recursive: true });
  writeFiles(cwd, { 'cut/model.safetensors': weights.subarray(0, 5000) });

  const failed = await run('run', 'sweep.yaml', '--json');
  expect(failed.code).toBe(2);
  for (const model of ['./absent', './cut']) expect(failed.stderr).toContain(`${model} on routing: 48 cells`);
  expect(JSON.parse(failed.stdout).results).toMatchObject([{ model: tiny }]);
  expect(await json('status')).toMatchObject({
    state: 'failed',
    progress: [{ done: 0 }, { done: 0 }, { done: 48 }],
    failures: [
      { model: './absent', message: expect.stringContaining('there is no config.json') },
      { model: './cut', message: expect.stringContaining('is damaged or cut short') },
    ],
  });

  for (const folder of ['absent', 'cut']) cpSync(other, path.join(cwd, folder), { recursive: true });
  const resumed = await json('resume', 'tickets');
  expect(resumed).toMatchObject({ state: 'completed', cells: { total: 144, computed: 96, reused: 48 } });
  expect(resumed.results[1].prompts).toEqual(resumed.results[0].prompts);
});

test('a pool with no worker holds back no other, and cancel keeps what is done', async () => {
  const { json, start, store } = lab([{ id: './elsewhere', pool: 'nobody' }, tiny]);
  const attached = start('run', 'sweep.yaml');
  await until('the other pool is done', () => shardFiles(store).length > 0);
  const cancelled = await json('cancel', 'tickets');
  expect(cancelled).toMatchObject({ state: 'cancelled', cells: { total: 96, done: 48 } });
  expect(await attached.ended).toMatchObject({ code: 1, stderr: expect.stringContaining('was stopped') });
});

test("a model's own code runs only on a worker that allows it, and a stuck shard is handed back", async () => {
  const own = lab([tiny, './own']);
  const folder = path.join(own.cwd, 'own');
  for (const source of [tiny, packagePath('test/fixtures/own-code')])
    cpSync(source, folder, { recursive: true });
  const config = JSON.parse(readFileSync(path.join(folder, 'config.json'), 'utf8'));
  const auto_map = { AutoConfig: 'own_model.OwnConfig', AutoModelForCausalLM: 'own_model.OwnModel' };
  writeFiles(folder, {
    'config.json': { ...config, model_type: 'own', architectures: ['OwnModel'], auto_map },
  });
  const { results } = await own.json('run', 'sweep.yaml');
  expect(results[1].prompts).toEqual(results[0].prompts);

  // The first worker pins this run and leaves in the middle of it. The next one may not load what it pinned.
  writeFiles(
    own.cwd,
    ticketSweep(
      [tiny, './own'].map((id) => ({ id, pool: 'lab' })),
      { shard: { prompts: 1, examples: 2 } },
    ),
  );
  writeFiles(own.cwd, unlabelled(36));
  const before = worker.lines('shard').length;
  const attached = own.start('run', 'sweep.yaml', '--json');
  await until('a shard is done', () => worker.lines('shard').length > before);
  await freeze(worker);
  const givenUp = worker.lines('shard given up').length;
  expect((await worker.kill('SIGTERM')).code).toBe(0);
  expect(worker.lines('shard given up').slice(givenUp)).toMatchObject([{ reason: 'WORKER_SHUTDOWN' }]);
  worker = await poolWorker();
  const refused = await attached.ended;
  expect(worker.lines('shard').filter(({ attempt }) => attempt === 2)).toHaveLength(1);
  expect(JSON.parse(refused.stdout).results).toMatchObject([{ model: tiny, examples: 36 }]);
  expect(refused).toMatchObject({ code: 2, stderr: expect.stringContaining('--allow-remote-code') });

  const loaded = loads(worker);
  const unpinned = await own.run('run', 'sweep.yaml', '--models', './own');
  expect(unpinned).toMatchObject({ code: 2, stderr: expect.stringContaining('it runs its own code') });
  expect(loads(worker)).toBe(loaded);
});

test('a pool worker that sees another store says so, and writes nothing there', async () => {
  const { start, store } = lab([tiny]);
  const frozen = freeze(worker);
  const attached = start('run', 'sweep.yaml');
  // Once the model is being pinned, the client and the control worker have the real store open.
  const engine = await frozen;
  swapStore(store);
  process.kill(engine, 'SIGCONT');
  expect(await attached.ended).toMatchObject({
    code: 2,
    stderr: expect.stringContaining('sees another store'),
  });
  expect(shardFiles(store)).toEqual([]);
});
