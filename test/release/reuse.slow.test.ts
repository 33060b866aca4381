import { once } from 'node:events';
import { existsSync, readFileSync, rmSync } from 'node:fs';
import { createServer } from 'node:http';
import path from 'node:path';
import { parse } from 'csv-parse/sync';
import { beforeAll, describe, expect, onTestFinished, test } from 'vitest';
import { status } from '../../client/status.js';
import { localTemporal, withClient } from '../../client/temporal/connection.js';
import { cli, cliJson, until } from '../support/cli.js';
import { background, freePort } from '../support/standing.js';
import { shardFiles, writeFiles } from '../support/workspace.js';
import {
  copyOfExample,
  example,
  expectFields,
  expectSame,
  promised,
  readJson,
  released,
  RUNS,
  SECOND_RUNS,
  secondExample,
  storedSummary,
  UNFINISHED,
} from './released.js';

// The tests share one server, which saves starting Temporal and the workers for each command.
const cwd = copyOfExample();
const store = path.join(cwd, 'store');
const env = {};
const json = (...args) => cliJson(args, { cwd, env });
const inStore = (...args) => json(...args, '--store', store);
const select = (file, ...flags) =>
  inStore('select', file, '--model', 'distilbert/distilgpt2', '--prompts', 'select/prompts.yaml', ...flags);
const shardNames = (folder) => shardFiles(folder).map((file) => path.relative(folder, file));
const csvRows = (file) => parse(readFileSync(file), { cast: true });

beforeAll(async () => {
  const [port, uiPort] = [String(await freePort()), String(await freePort())];
  const server = background(['serve', '--port', port, '--ui-port', uiPort, '--dir', 'temporal'], { cwd });
  await until('the server is up', () => server.output.stdout || server.child.exitCode !== null);
  expect(server.output.stdout, server.output.stderr).toMatch(
    new RegExp(`^export TEMPORAL_ADDRESS=127.0.0.1:${port}\n#.*\n$`),
  );
  Object.assign(env, { TEMPORAL_ADDRESS: `127.0.0.1:${port}` });
});

/** Leaves a run as if stopped before its analysis. Its command then goes on under the same id, a hash of its spec. */
function unfinish(run) {
  const folder = path.join(store, 'v1/runs', run);
  for (const name of ['summary.json', 'shards.json']) rmSync(path.join(folder, name), { force: true });
  writeFiles(folder, { 'status.json': { format: 1, state: 'cancelled', updatedAt: '2026-12-26T09:00:00Z' } });
}

function expectReused(result, run) {
  const { total } = storedSummary(run).cells;
  expect(result.cells).toMatchObject({ total, computed: 0, reused: total });
  expect(shardNames(store)).toEqual(shardNames(example('store')));
}

function expectSameSweep(result, run, changes = {}) {
  expectReused(result, run);
  expectSame(promised(result), { ...storedSummary(run), cells: {}, ...changes });
}

test('a local run of the few-shot sweep computes nothing, and gives the same result', async () => {
  unfinish(RUNS.fewShot);
  const result = await cliJson(['run', 'few-shot.yaml'], { cwd });
  expectSameSweep(result, RUNS.fewShot);
  expectFields('run', result);
});

test('a finished sweep that is run again gets the next id, and computes nothing', async () => {
  const result = await json('run', 'sweep.yaml');
  expectSameSweep(result, RUNS.sweep, { run: 'fixture-c1b2df', createdAt: result.createdAt });
});

test('a sweep that was stopped before its analysis resumes from its cells', async () => {
  unfinish(RUNS.fewShot);
  const result = await inStore('resume', RUNS.fewShot);
  expectSameSweep(result, RUNS.fewShot);
  expectFields('run', result);
});

// Its id is not pinned: the release leaves the dtype and --out out of it, which is a fault.
test('predict labels its file as it did, from the stored race', async () => {
  const out = path.join(cwd, 'select/tickets.predicted.csv');
  rmSync(out);
  const result = await inStore(
    'predict',
    'select/tickets.csv',
    '--run',
    RUNS.labelledRace,
    '--calibrate',
    'cc',
  );
  expectReused(result, RUNS.predict);
  expectSame(csvRows(out), csvRows(example('select/tickets.predicted.csv')));
  expectFields('predict', result);
});

test('a stored run of predict resumes, and writes the same file', async () => {
  // The release stored the paths of the folder that it ran in.
  const [file, out] = [path.join(cwd, 'select/tickets.csv'), path.join(cwd, 'resumed.csv')];
  const key = `v1/runs/${RUNS.predict}/files.json`;
  writeFiles(store, { [key]: { ...readJson(example('store', key)), data: { file }, out } });
  unfinish(RUNS.predict);
  const result = await inStore('resume', RUNS.predict);
  expect(result.run).toBe(RUNS.predict);
  expectReused(result, RUNS.predict);
  expectSame(csvRows(out), csvRows(example('select/tickets.predicted.csv')));
  expectFields('predict', result);
});

test('an exhaustive select computes nothing, and ranks as it did', async () => {
  unfinish(RUNS.exhaustive);
  const result = await select(
    'select/tickets.csv',
    '-k',
    '2',
    '--exhaustive',
    '--by',
    'mi_a',
    '--calibrate',
    'cbm',
  );
  expect(result.run).toBe(RUNS.exhaustive);
  expectReused(result, RUNS.exhaustive);
  expectSame(promised(result), storedSummary(RUNS.exhaustive).selection);
  expectFields('select-exhaustive', result);
});

// A stricter race may look at more rows, so only its winner is pinned.
test('a race whose whole grid is stored computes nothing, and has the same winner', async () => {
  const result = await select('select/tickets.csv', '-k', '1');
  expect(result.selected).toMatchObject([{ prompt: 'What is this message about?' }]);
  expectReused(result, RUNS.labelledRace);
  expectFields('select-race', result);
});

test('a new night reuses the cells of a stored one, and is compared with it', async () => {
  const flags = ['--name', 'nightly', '--cron', '0 3 1 1 *', '--baseline', RUNS.secondNight, '--no-webhook'];
  expectFields('schedule-create', await json('schedule', 'create', 'few-shot.yaml', ...flags));
  const triggered = await json('schedule', 'trigger', 'nightly');
  expectFields('schedule-trigger', triggered);
  const file = path.join(store, 'v1/nights/nightly', `${triggered.run}.json`);
  await until('the night has ended', () => existsSync(file) && readJson(file).outcome !== 'running');
  expect(readJson(file)).toMatchObject({ outcome: 'passed', base: RUNS.secondNight });
  expect(shardNames(store)).toEqual(shardNames(example('store')));

  const listed = await until('the firing has ended', async () => {
    const schedules = await json('schedule', 'list');
    return JSON.stringify(schedules).includes('"passed"') && schedules;
  });
  expectFields('schedule-list', listed);
  for (const action of ['pause', 'resume', 'delete'])
    expectFields(`schedule-${action}`, await json('schedule', action, 'nightly'));
});

const onServer = (work) => withClient(localTemporal(env.TEMPORAL_ADDRESS), work);

describe("the second release's store", () => {
  const folder = copyOfExample(secondExample());
  const own = path.join(folder, 'store');
  const command = (...args) => cli([...args, '--store', own], { cwd: folder, env });
  const ownJson = (...args) => cliJson([...args, '--store', own], { cwd: folder, env });
  const { id } = readJson(path.join(own, 'v1/store.json'));

  /** Leaves a run's workflow open, on a queue that no worker serves. */
  const leaveOpen = (run) =>
    onServer((client) =>
      client.workflow.start('sweep', {
        workflowId: `${run}@${id.slice(0, 8)}`,
        taskQueue: 'spellsweep-2-control',
        args: [{ ref: { store: { location: own, id }, run } }],
      }),
    );

  test('a run whose old workflow is still open can be cancelled, and resumes from its cell', async () => {
    await leaveOpen(UNFINISHED);
    expect(await ownJson('status', UNFINISHED)).toMatchObject({
      state: 'interrupted',
      warnings: [expect.stringContaining(`\`spellsweep resume ${UNFINISHED} --store `)],
    });
    expect((await ownJson('cancel', UNFINISHED)).state).toBe('cancelled');
    await leaveOpen(UNFINISHED);
    expect(await ownJson('resume', UNFINISHED)).toMatchObject({
      state: 'completed',
      cells: { total: 4, computed: 3, reused: 1 },
    });
  });

  test('a stopped series whose folders are gone resumes from its cells, and keeps its pins', async () => {
    const record = (name) => path.join(own, 'v1/runs', SECOND_RUNS.series, `${name}.json`);
    const pins = readJson(record('pins'));
    for (const name of ['summary', 'shards', 'status']) rmSync(record(name));
    const result = await ownJson('resume', SECOND_RUNS.series);
    expectSame(promised(result), {
      ...storedSummary(SECOND_RUNS.series, secondExample),
      cells: { computed: 0 },
    });
    expect(readJson(record('pins'))).toEqual(pins);
  });

  test("a sweep and an ensemble's fit compute nothing, and give what they did", async () => {
    const swept = await ownJson('run', 'choice.yaml');
    const { results } = storedSummary(SECOND_RUNS.choice, secondExample);
    expectSame(promised(swept), { results, cells: { computed: 0 } });
    expectFields('second/run', swept);
    const labelled = await ownJson(
      'predict',
      'today.csv',
      '--run',
      SECOND_RUNS.ensemble,
      '--out',
      'again.csv',
    );
    expect(labelled.cells.computed).toBe(0);
    expectSame(csvRows(labelled.out), csvRows(secondExample('today.predicted.csv')));
    expectFields('second/predict', labelled);
    expect((await command('compare', SECOND_RUNS.fromFit, labelled.run)).stdout).toContain('No regression');
  });
});

/** Each release's schedule as Temporal held it, with the example that has its store. */
function oldSchedules() {
  const second = readJson(secondExample('schedule.json'));
  const plan = {
    schedule: 'nightly',
    rules: { maxDrop: 0.02 },
    maxHours: 23,
    spec: 'fec58599deb6280d46a9f6c68df38c02',
  };
  const first = { ...second, action: { ...second.action, taskQueue: 'spellsweep-1-control', args: [plan] } };
  return [
    ['first', first, example(), RUNS.secondNight],
    ['second', second, secondExample(), SECOND_RUNS.choice],
  ];
}

test.each(oldSchedules())(
  "the %s release's schedule fires once it is updated",
  async (_, held, folder, base) => {
    const location = path.join(copyOfExample(folder), 'store');
    const { id } = readJson(path.join(location, 'v1/store.json'));
    const args = [{ ...held.action.args[0], store: { location, id } }];
    await onServer(async (client) => {
      const handle = await client.schedule.create({ ...held, action: { ...held.action, args } });
      // A night that comes between the upgrade and the update waits for a worker, and would hold back all later ones.
      await handle.trigger('SKIP');
      await until('it has fired', async () => (await handle.describe()).info.runningActions.length > 0);
    });
    const fix = '`spellsweep schedule update nightly`';
    await until('it is listed', async () => (await cli(['schedule', 'list'], { env })).stdout.includes(fix));
    const refused = await cli(['schedule', 'trigger', 'nightly'], { env });
    expect(refused).toMatchObject({ code: 2, stderr: expect.stringContaining(fix) });
    const shards = shardNames(location);
    await json('gc', '--grace', '0', '--store', location);

    const before = await json('schedule', 'show', 'nightly');
    await json('schedule', 'update', 'nightly');
    const after = await json('schedule', 'show', 'nightly');
    expect({ ...after, last: null, outdated: true }).toEqual({ ...before, last: null });
    expect(after).toMatchObject({ cron: '0 3 1 1 *', timezone: 'Europe/Paris' });
    expect(after).not.toHaveProperty('outdated');

    const { run, started } = await json('schedule', 'trigger', 'nightly');
    expect(started).toBe(true);
    const file = path.join(location, 'v1/nights/nightly', `${run}.json`);
    await until('the night has ended', () => existsSync(file) && readJson(file).outcome !== 'running');
    expect(readJson(file)).toMatchObject({ outcome: 'passed', base });
    expect(readJson(file)).not.toHaveProperty('configChanged');
    expect(shardNames(location)).toEqual(shards);
    if (held.action.args[0].keep)
      expectFields('second/schedule-show', await json('schedule', 'show', 'nightly'));
    await json('schedule', 'delete', 'nightly');
  },
);

test('a detached run with other gold labels has the same figures, and three rows leave its fall inconclusive', async () => {
  const swap = (label) => (label === 'bug' ? 'billing' : 'bug');
  writeFiles(cwd, {
    'tickets.csv': readFileSync(example('tickets.csv'), 'utf8').replace(/bug|billing/g, swap),
  });
  const started = await json('run', 'sweep.yaml', '--detach');
  expectFields('run-detached', started);
  await until('the run has ended', async () => {
    const record = path.join(store, 'v1/runs', started.run, 'summary.json');
    return existsSync(record) && (await status(started.run, { store })).state === 'completed';
  });
  const { code, stdout } = await cli(['compare', RUNS.sweep, started.run, '--store', store, '--json']);
  expect(code).toBe(4);
  const { verdict, results } = promised(JSON.parse(stdout));
  // That release's rule took no account of chance.
  const then = released('regression', { verdict, results }).results.map((own) => ({
    ...own,
    regression: false,
  }));
  expectSame({ verdict, results }, { verdict: 'inconclusive', results: then });
});

test('expand keeps its JSON fields', async () => {
  const reply = { choices: [{ message: { content: 'Which team should get this?' }, finish_reason: 'stop' }] };
  const server = createServer((_request, response) =>
    response.setHeader('content-type', 'application/json').end(JSON.stringify(reply)),
  );
  const port = await freePort();
  await once(server.listen(port, '127.0.0.1'), 'listening');
  onTestFinished(() => void server.close());
  const flags = ['--endpoint', `http://127.0.0.1:${port}/v1`, '--paraphraser', 'stand-in', '--no-translator'];
  expectFields('expand', await inStore('expand', 'select/prompts.yaml', ...flags));
});

test('fetch keeps its JSON fields', async () => {
  expectFields('fetch', await json('fetch', 'few-shot.yaml'));
});

test('doctor keeps its JSON fields, and exits with 1 where a check fails', async () => {
  const { code, stdout } = await cli(['doctor', '--pool', 'unserved', '--store', store, '--json'], { env });
  expect([code, JSON.parse(stdout).ok]).toEqual([1, false]);
  expectFields('doctor', JSON.parse(stdout));
});
