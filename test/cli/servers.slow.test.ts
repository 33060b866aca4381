import { readdirSync, readFileSync } from 'node:fs';
import path from 'node:path';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { localTemporal, withClient } from '../../client/temporal/connection.js';
import { cli, cliJson, until } from '../support/cli.js';
import { allHistories, readableHistory } from '../support/histories.js';
import { madeUpLogprobs, startModelServer } from '../support/model-server.js';
import { freePort, standing } from '../support/standing.js';
import { ticketSweep } from '../support/tickets.js';
import { testModel } from '../support/tools.js';
import { shardFiles, workspace, writeFiles } from '../support/workspace.js';

// The tests are steps of one story, and share a fleet and a stand-in server.
const KEY = 'test-server-key-4711';
const cwd = workspace();
const store = path.join(cwd, '.spellsweep');
let server, fleet, env, keyEnv, id;

const json = (...args) => cliJson(args, { cwd, env });
const statusOf = (run) => json('status', run);
const untilState = (run, state) =>
  until(`${run} is ${state}`, async () => (await statusOf(run)).state === state);

beforeAll(async () => {
  id = await testModel();
  server = await startModelServer({ key: KEY, models: [{ id: 'alias', root: id }] });
  keyEnv = { SPELLSWEEP_SERVER_KEY: KEY, SPELLSWEEP_SERVER_URL: server.endpoint };
  const ports = [await freePort(), await freePort()].map(String);
  fleet = await standing(['serve', '--port', ports[0], '--ui-port', ports[1], '--dir', workspace()], keyEnv);
  env = { TEMPORAL_ADDRESS: `127.0.0.1:${ports[0]}` };
  writeFiles(cwd, ticketSweep([{ id, endpoint: server.endpoint }], { shard: { examples: 2 } }));
});
afterAll(() => server.stop());

test('an outage shows in the status, can be cancelled, and loses nothing', async () => {
  let answered = 0;
  server.fault = () => (++answered > 18 ? { status: 503, headers: { 'retry-after': '1' } } : undefined);
  const { run } = await json('run', 'sweep.yaml', '--detach');
  await until('the status says why it waits', async () =>
    (await statusOf(run)).warnings.some((text) => text.includes("can't answer now (503)")),
  );
  const stored = shardFiles(store);
  expect(stored.length).toBeGreaterThan(0);
  await json('cancel', run);
  // One of the two in flight may be the content-free shard, which is not logged. Each would ask again every second.
  await until('a shard is given up', () => fleet.lines('shard given up').length > 0);
  await until('neither asks any more', () => Date.now() - server.requests.at(-1).time > 3000);

  await server.stop();
  server.fault = undefined;
  await json('resume', run, '--detach');
  await until('it waits again', async () =>
    (await statusOf(run)).warnings.some((text) => text.includes('out of reach')),
  );
  await server.restart();
  await untilState(run, 'completed');
  expect(shardFiles(store)).toEqual(expect.arrayContaining(stored));
  expect(fleet.lines().filter(({ msg }) => msg.startsWith('Loading'))).toEqual([]);
});

test('cells are reused until the server has another model', async () => {
  expect((await json('plan', 'sweep.yaml')).cells).toEqual({ total: 48, stored: 48, missing: 0 });
  server.logprobsOf = (tokens) => madeUpLogprobs(tokens).map((value) => value - 1e-4);
  expect((await json('run', 'sweep.yaml')).cells).toMatchObject({ computed: 0, reused: 48 });
  server.logprobsOf = (tokens) => madeUpLogprobs(tokens, 'b');
  expect((await json('run', 'sweep.yaml')).cells).toMatchObject({ computed: 48, reused: 0 });
});

test("predict uses select's server, wherever it has moved, unless its model has changed", async () => {
  await json('select', 'tickets.csv', '--model', id, '--endpoint', server.endpoint, '--exhaustive');
  const moved = await startModelServer({ models: [{ id: 'other' }], logprobsOf: server.logprobsOf });
  const flags = ['--endpoint', moved.endpoint, '--served-name', 'other'];
  expect((await json('predict', 'tickets.csv', ...flags)).cells).toMatchObject({ computed: 0, reused: 12 });
  expect(moved.requests.filter(({ key }) => key)).toEqual([]);
  await moved.stop();

  server.logprobsOf = (tokens) => madeUpLogprobs(tokens, 'c');
  expect(await cli(['predict', 'tickets.csv'], { cwd, env })).toMatchObject({
    code: 2,
    stderr: expect.stringContaining('serves another model'),
  });
});

test('a schedule scores the served model', async () => {
  await json('schedule', 'create', 'sweep.yaml', '--name', 'served', '--cron', '0 3 1 1 *');
  const { run } = await json('schedule', 'trigger', 'served');
  await until(
    'the night is completed',
    async () => (await statusOf(run).catch(() => ({}))).state === 'completed',
  );
});

test('without a fleet, doctor and run try the server, and fetch does not', async () => {
  const doctor = async (env) =>
    JSON.parse((await cli(['doctor', 'sweep.yaml', '--json'], { cwd, env })).stdout).checks.at(-1);
  expect(await doctor(keyEnv)).toMatchObject({
    ok: true,
    detail: expect.stringContaining('serves it as "alias"'),
  });
  expect(await doctor({})).toMatchObject({ ok: false, detail: expect.stringContaining('needs a key') });

  server.style = 'llama.cpp';
  const refused = await cli(['run', 'sweep.yaml', '--store', 'empty'], { cwd, env: keyEnv });
  expect(refused.stderr).toContain('ignores `echo`');
  expect([refused.code, shardFiles(path.join(cwd, 'empty'))]).toEqual([2, []]);

  const requests = server.requests.length;
  writeFiles(cwd, {
    'hub.yaml': ticketSweep([{ id: 'distilbert/distilgpt2', endpoint: server.endpoint }])['sweep.yaml'],
  });
  expect((await json('fetch', 'hub.yaml')).models[0].revision).toMatch(/^[\da-f]{40}$/);
  expect(server.requests).toHaveLength(requests);
});

test('the key is in no history, log or stored file', async () => {
  const histories = await withClient(localTemporal(env.TEMPORAL_ADDRESS), allHistories);
  const files = readdirSync(store, { recursive: true, withFileTypes: true }).filter((entry) =>
    entry.isFile(),
  );
  const texts = files.map((file) => readFileSync(path.join(file.parentPath, file.name), 'latin1'));
  for (const text of [readableHistory(histories), fleet.output.stderr, texts.join()]) {
    expect(text).toContain(server.endpoint);
    expect(text).not.toContain(KEY);
  }
});
