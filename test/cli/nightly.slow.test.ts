import { cpSync, existsSync, readdirSync, readFileSync, rmSync } from 'node:fs';
import path from 'node:path';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { localTemporal, withClient } from '../../client/temporal/connection.js';
import { cli, cliJson, startCli, until } from '../support/cli.js';
import { allHistories, unsealed } from '../support/histories.js';
import { freePort } from '../support/standing.js';
import { PROMPTS, tickets, ticketSweep, toCsv } from '../support/tickets.js';
import { testModel } from '../support/tools.js';
import { readEvents } from '../support/tensorboard.js';
import { startWebhook } from '../support/webhook.js';
import { shardFiles, workspace, writeFiles } from '../support/workspace.js';

// The tests are steps of one story, and share a server.
const cwd = workspace();
const store = path.join(cwd, '.spellsweep');
const EVERY_FIVE_SECONDS = '*/5 * * * * * *';
const task = { prompts: PROMPTS.slice(0, 1) };
const logs: { stderr: string }[] = [];
let answer: () => any = () => 200;
let hook, server, ports, env, good, worse, rows, firstNight;

const run = (...args) => cli(args, { cwd, env });
const json = (...args) => cliJson(args, { cwd, env });
const create = (config, name, ...flags) =>
  json('schedule', 'create', config, '--name', name, '--cron', '0 3 1 1 *', ...flags);
const stored = (key) => JSON.parse(readFileSync(path.join(store, 'v1', key), 'utf8'));
const filesIn = (folder) =>
  readdirSync(folder, { recursive: true, withFileTypes: true })
    .filter((entry) => entry.isFile())
    .map((entry) => path.join(entry.parentPath, entry.name));

/** The record of a night, once it has ended. */
function ended(name, id) {
  const file = path.join(store, 'v1/nights', name, `${id}.json`);
  return until(`${id} has ended`, () => {
    const night = existsSync(file) && JSON.parse(readFileSync(file, 'utf8'));
    return night.outcome !== 'running' && night;
  });
}

/** A firing ends a moment after its record is written, and until then a trigger is skipped. */
async function fire(name) {
  const started = await until(`${name} fires`, async () => {
    const triggered = await json('schedule', 'trigger', name);
    return triggered.started && triggered;
  });
  return started.run;
}

async function serve() {
  const flags = ['--port', ports[0], '--ui-port', ports[1], '--dir', 'temporal'].map(String);
  server = startCli(['serve', ...flags], { cwd, env: { SPELLSWEEP_WEBHOOK_URL: hook.address } });
  logs.push(server.output);
  await until('the server is up', () => server.output.stdout || server.child.exitCode !== null);
  expect(server.output.stdout, server.output.stderr).toContain('TEMPORAL_ADDRESS');
}

function saveCheckpoint(model) {
  rmSync(path.join(cwd, 'checkpoint'), { recursive: true, force: true });
  cpSync(model, path.join(cwd, 'checkpoint'), { recursive: true });
}

beforeAll(async () => {
  [good, worse] = [await testModel('tiny'), await testModel('other')];
  hook = await startWebhook(() => answer());
  ports = [await freePort(), await freePort()];
  env = { TEMPORAL_ADDRESS: `127.0.0.1:${ports[0]}` };
  await serve();
});

afterAll(async () => {
  await server?.kill('SIGTERM');
  await hook?.stop();
});

test('without labels, compare gives the predictions on which two models differ', async () => {
  writeFiles(cwd, {
    ...ticketSweep([good, worse], { task, name: 'probe' }),
    'tickets.csv': toCsv(tickets(36).map(({ text }) => ({ text, label: '' }))),
  });
  await json('run', 'sweep.yaml');
  const exported = await run('export', 'probe', '--level', 'cells', '--format', 'jsonl');
  const cells = exported.stdout
    .trim()
    .split('\n')
    .map((line) => JSON.parse(line));
  const [ofGood, ofWorse] = [good, worse].map((id) => cells.filter(({ model }) => model === id));
  // Labelled with the good model's answers, these rows make it always right and the other always wrong.
  rows = ofGood
    .filter(({ prediction }, row) => prediction !== ofWorse[row].prediction)
    .map(({ input, prediction }) => ({ text: input, label: prediction }));
  expect(rows.length).toBeGreaterThan(10);
  expect(await json('compare', 'probe', 'probe', '--pair', `${good}=${worse}`)).toMatchObject({
    verdict: 'unlabelled',
    results: [{ baseModel: good, model: worse, changedPredictions: { cells: rows.length } }],
  });
});

test('a schedule fires by the clock, and each fresh night scores its frozen data again', async () => {
  saveCheckpoint(good);
  writeFiles(cwd, { ...ticketSweep(['./checkpoint'], { task, fresh: true }), 'tickets.csv': toCsv(rows) });
  const created = await create(
    'sweep.yaml',
    'nightly',
    '--cron',
    EVERY_FIVE_SECONDS,
    '--timezone',
    'Asia/Tokyo',
  );
  expect(created).toMatchObject({
    cron: EVERY_FIVE_SECONDS,
    timezone: 'Asia/Tokyo',
    next: expect.any(String),
    detects: [{ task: 'routing', examples: rows.length, measure: 'accuracy', examplesNeeded: 4000 }],
  });
  writeFiles(cwd, { 'tickets.csv': toCsv(tickets(3)) });
  await until('the clock has fired', () => filesIn(store).some((file) => file.includes('/v1/nights/')));
  expect(await json('schedule', 'pause', 'nightly')).toMatchObject({ paused: true, next: null });

  const id = await fire('nightly');
  const night = await ended('nightly', id);
  const nights = (await json('runs')).filter(({ name }) => name === 'nightly').map((entry) => entry.run);
  [firstNight] = nights;
  expect((await ended('nightly', firstNight)).outcome).toBe('first');
  expect(night).toMatchObject({ outcome: 'passed', base: nights.at(-2), webhook: { posted: false } });
  expect(stored(`runs/${id}/summary.json`)).toMatchObject({
    cells: { computed: rows.length, reused: 0 },
    results: [{ averageAccuracy: 1 }],
  });
  expect(hook.posts).toEqual([]);
});

test('after a restart, a worse checkpoint is rescored and reported', async () => {
  await server.kill('SIGTERM');
  saveCheckpoint(worse);
  await serve();
  let refuse;
  const held = new Promise((resolve) => (refuse = () => resolve(503)));
  answer = () => held;
  const shards = shardFiles(store).length;
  await json('schedule', 'resume', 'nightly');
  const [alert] = await until('the webhook is called', () => hook.posts.length > 0 && hook.posts);
  // The night waits for the webhook's answer, so it is still running.
  const [skipped] = await Promise.all([
    json('schedule', 'trigger', 'nightly'),
    json('schedule', 'pause', 'nightly'),
  ]);
  expect(skipped).toMatchObject({ started: false, run: alert.run });
  answer = () => 200;
  refuse();
  await ended('nightly', alert.run);
  expect(hook.posts.slice(-2)).toEqual([alert, alert]);
  expect(alert).toMatchObject({
    event: 'regression',
    text: expect.stringContaining('fell from 100.0% to 0.0%'),
  });
  expect(shardFiles(store).length).toBeGreaterThan(shards);

  const [compared, tolerant, listed, { report }] = await Promise.all([
    run('compare', alert.base, alert.run, '--json'),
    run('compare', firstNight, 'nightly', '--max-drop', '1'),
    json('schedule', 'list'),
    json('report', 'nightly'),
  ]);
  expect(compared.code).toBe(3);
  expect(stored(`runs/${alert.run}/comparison.json`)).toEqual({ format: 1, ...JSON.parse(compared.stdout) });
  expect(tolerant).toMatchObject({
    code: 0,
    stdout: expect.stringMatching(/routing +100\.0 +0\.0 +-100\.0/),
  });
  expect(listed).toMatchObject([
    { name: 'nightly', last: { outcome: 'regression', webhook: { posted: true } } },
  ]);
  const page = readFileSync(report, 'utf8');
  expect(page).toContain(`${firstNight}\nMean accuracy (%): 100.00`);
  expect(page).toContain(`${alert.run}\nMean accuracy (%): 0.00`);
  await until('the stored report has the outcome', () => readFileSync(alert.report, 'utf8') === page, 30);
});

test('an alert outlasts an outage and a restart, a fall alerts once, and accept ends it', async () => {
  writeFiles(cwd, { 'tickets.csv': toCsv(rows) });
  const created = await run(
    'schedule',
    'create',
    'sweep.yaml',
    '--name',
    'lost',
    '--cron',
    '0 3 1 1 *',
    '--tensorboard',
    'logs',
  );
  expect(created.stdout).toMatch(
    /Smallest fall it can detect +Examples needed for 0\.02\nrouting +\d+ .* 4,000/,
  );
  const night = async () => ended('lost', await fire('lost'));
  saveCheckpoint(good);
  await night();
  saveCheckpoint(worse);
  answer = () => 503;
  const fallen = await night();
  expect(fallen).toMatchObject({ outcome: 'regression', webhook: { posted: false, waiting: true } });
  const [[, first], [step, second]] = (await readEvents(path.join(cwd, 'logs'))).checkpoint['routing/acc'];
  expect([step, second < first]).toEqual([1, true]);
  expect((await run('schedule', 'list')).stdout).toMatch(
    new RegExp(`lost: Alerts are not being delivered.*503.*\nlost: The alert of ${fallen.run}`),
  );
  await server.kill('SIGTERM');
  [answer, hook.posts.length] = [() => 200, 0];
  await serve();
  // No night has to fire for it.
  await until('the alert is delivered', async () => (await ended('lost', fallen.run)).webhook.posted);
  expect(await night()).toMatchObject({
    outcome: 'regression',
    repeats: fallen.run,
    webhook: { posted: false },
  });
  expect((await run('schedule', 'accept', 'lost')).stdout).toContain('is now the level of lost');
  expect((await night()).outcome).toBe('passed');
  expect(hook.posts).toMatchObject([{ run: fallen.run, rows: `/runs/${fallen.run}/comparison` }]);
  expect(await json('schedule', 'show', 'lost')).toMatchObject({ waitingAlerts: [], errorRate: 0.01 });
  await json('schedule', 'delete', 'lost');
});

test('a failed comparison, a failed model and a stuck night are posted; a cancelled one is not', async () => {
  hook.posts.length = 0;
  writeFiles(cwd, {
    'tickets.csv': toCsv(rows),
    'stuck.yaml': ticketSweep([{ id: './checkpoint', pool: 'unmanned' }], { task })['sweep.yaml'],
    'broken.yaml': ticketSweep(['./temporal'], { task })['sweep.yaml'],
    'reworded.yaml': ticketSweep(['./checkpoint'], { task: { prompts: PROMPTS.slice(1, 2) } })['sweep.yaml'],
  });
  const night = async (config, name, flags, meanwhile?) => {
    await create(config, name, ...flags);
    const id = await fire(name);
    await meanwhile?.(id);
    return ended(name, id);
  };
  const cancel = async (id) => expect(await json('cancel', id)).toMatchObject({ state: 'cancelled' });
  const [, , , cancelled] = await Promise.all([
    night('reworded.yaml', 'reworded', ['--baseline', firstNight]),
    night('broken.yaml', 'broken', []),
    night('stuck.yaml', 'stuck', ['--max-hours', '0.0005']),
    night('stuck.yaml', 'unheard', ['--webhook', 'SPELLSWEEP_WEBHOOK_UNSET'], cancel),
  ]);
  expect(
    Object.fromEntries(hook.posts.map(({ schedule, event, text }) => [schedule, `${event}: ${text}`])),
  ).toEqual({
    reworded: expect.stringMatching(/^failed: .*The comparison failed.*share no prompt/s),
    broken: expect.stringMatching(/^failed: .*no config\.json/s),
    stuck: expect.stringMatching(/^failed: .*stopped after 0\.0005 hours/s),
  });
  expect(cancelled.outcome).toBe('cancelled');
  expect((await run('schedule', 'list')).stdout).toMatch(/unheard: .* SPELLSWEEP_WEBHOOK_UNSET is not set/);
});

test('an update keeps what it does not name, and a resumed night is judged', async () => {
  hook.posts.length = 0;
  await create('sweep.yaml', 'changing', '--timezone', 'Asia/Tokyo', '--max-drop', '0.5', '--examples', '2');
  const first = await ended('changing', await fire('changing'));
  await json('schedule', 'pause', 'changing');
  await json('schedule', 'update', 'changing', 'reworded.yaml', '--keep', '1', '--cron', '0 4 1 1 *');
  for (const [flag, value, fix] of [
    ['--cron', '0 3 30 2 *', 'no time in the future'],
    ['--timezone', 'Paris', 'such as Europe/Paris'],
    ['--store', 'other', 'delete the schedule'],
  ]) {
    const refused = await run('schedule', 'update', 'changing', flag, value);
    expect(refused).toMatchObject({ code: 2, stderr: expect.stringContaining(fix) });
  }
  expect(await json('schedule', 'show', 'changing')).toMatchObject({
    ...{ cron: '0 4 1 1 *', timezone: 'Asia/Tokyo', paused: true, maxDrop: 0.5, keep: 1, fresh: false },
    tasks: [{ task: 'routing', examples: 2, prompts: 1 }],
    last: { run: first.run },
  });
  const second = await ended('changing', await fire('changing'));
  expect(second).toMatchObject({ outcome: 'first', configChanged: true });
  await until('the first night is forgotten', () => !existsSync(path.join(store, 'v1/runs', first.run)));
  expect((await json('gc', '--grace', '0')).bytes).toBeGreaterThan(0);

  await json('schedule', 'update', 'changing', 'stuck.yaml', '--baseline', firstNight, '--max-drop', '1');
  expect(await run('rm', firstNight)).toMatchObject({ code: 2, stderr: expect.stringContaining('baseline') });
  const stuck = await fire('changing');
  await json('cancel', stuck);
  await ended('changing', stuck);
  await cliJson(['resume', stuck], { cwd });
  expect((await json('schedule', 'show', 'changing')).last).toMatchObject({ run: stuck, outcome: 'passed' });
  expect(hook.posts).toEqual([]);
  await json('schedule', 'delete', 'changing');
});

test('a mistake exits with 2 and its fix, and creates nothing', async () => {
  const creating = ['create', 'sweep.yaml', '--name', 'other', '--cron', '0 3 * * *'];
  const mistakes = [
    [[...creating, '--cron', '3am daily'], 'as in --cron "0 3 * * *"'],
    [[...creating, '--cron', '0 3 30 2 *'], 'no time in the future'],
    [[...creating, '--timezone', 'Paris'], 'such as Europe/Paris'],
    [[...creating, '--name', 'nightly'], 'schedule delete nightly'],
    [[...creating, '--webhook', hook.address], 'never an address'],
    [['pause', 'nigthly'], 'Did you mean "nightly"?'],
  ] as const;
  for (const [args, fix] of mistakes) {
    const result = await run('schedule', ...args);
    expect(result).toMatchObject({ code: 2, stderr: expect.stringContaining(fix) });
    logs.push(result);
  }
  await json('schedule', 'delete', 'nightly');
  expect((await json('schedule', 'list')).map(({ name }) => name)).toEqual([
    'broken',
    'reworded',
    'stuck',
    'unheard',
  ]);
  expect(await json('status', firstNight)).toMatchObject({ state: 'completed' });
});

test("the webhook's address is in no history, schedule, log or stored file", async () => {
  // The server's payloads are encrypted, so they are read with its key.
  const key = readFileSync(path.join(cwd, 'temporal/temporal.key'), 'utf8').trim();
  const histories = await withClient(localTemporal(env.TEMPORAL_ADDRESS), allHistories);
  const opened = await unsealed(histories, key);
  expect(opened).toContain('SPELLSWEEP_WEBHOOK_URL answered 503');
  await server.kill('SIGTERM');
  const texts = [
    opened,
    ...filesIn(path.join(cwd, 'temporal')).map((file) => readFileSync(file)),
    ...filesIn(store).map((file) => readFileSync(file)),
    ...logs.map(({ stderr }) => stderr),
  ];
  expect(texts.filter((text) => text.includes(hook.secret))).toHaveLength(0);
});
