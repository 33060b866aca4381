// What the dashboard says of real runs, as they start, fail and are disturbed.
import { execFile } from 'node:child_process';
import { cpSync, existsSync, readFileSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { promisify } from 'node:util';
import { afterAll, afterEach, beforeAll, expect, test, vi } from 'vitest';
import { localTemporal, withClient } from '../../client/temporal/connection.js';
import { startDevServer } from '../../infra/dev-server.js';
import { enginePython } from '../../lib/backends/engine/python.js';
import { packagePath } from '../../lib/paths.js';
import { startDashboard } from '../../ui/server.js';
import { launchBrowser } from '../support/browser.js';
import { cleanEnvironment, cli, cliJson, until } from '../support/cli.js';
import { background, standing } from '../support/standing.js';
import { LABELS, PROMPTS, tickets, ticketSweep, toCsv } from '../support/tickets.js';
import { log, testEncoderDecoder, testModel } from '../support/tools.js';
import { shardFiles, workspace, writeFiles } from '../support/workspace.js';

const cwd = workspace({ 'many.csv': toCsv(tickets(200)) });
const store = path.join(cwd, "the lab's store");
let tiny, server, fleet, dashboard, browser, page;

beforeAll(async () => {
  [tiny, server, dashboard, browser] = await Promise.all([
    testModel(),
    startDevServer(log),
    startDashboard(0, '--port', store),
    launchBrowser(),
  ]);
  fleet = { TEMPORAL_ADDRESS: server.address };
  await standing(['worker', '--control', '--pool', 'default'], fleet);
  page = await browser.newPage({ viewport: { width: 1000, height: 700 } });
  page.setDefaultTimeout(180_000);
  await page.goto(dashboard.link);
});
afterEach(() => void vi.unstubAllEnvs());
afterAll(() => Promise.all([browser?.close(), dashboard?.stop(), server?.stop()]));

const within = (...args) => [...args, '--store', store];
const json = (env, ...args) => cliJson(within(...args), { cwd, env });
const seesFleet = () => vi.stubEnv('TEMPORAL_ADDRESS', server.address);
const shows = (text) => page.locator('main').getByText(text).first().waitFor();
const statusOf = (run) => JSON.parse(readFileSync(path.join(store, 'v1/runs', run, 'status.json'), 'utf8'));

function config(name, models, settings = {}) {
  writeFiles(cwd, { [`${name}.yaml`]: ticketSweep(models, { name, ...settings })['sweep.yaml'] });
  writeFiles(cwd, { 'tickets.csv': toCsv(tickets((settings as any).rows ?? 12)) });
  return `${name}.yaml`;
}

async function open(run) {
  await until('the run is there', async () => (await page.goto(`${dashboard.address}/runs/${run}`)).ok());
}

async function rowOf(run) {
  await page.goto(dashboard.address);
  return page.locator('#table-runs tr', { hasText: run });
}

/** Keeps a picture of the page, where SCREENSHOTS names a folder. */
async function picture(name) {
  if (process.env.SCREENSHOTS)
    await page.screenshot({ path: path.join(process.env.SCREENSHOTS, `${name}.png`) });
}

/** Gives the page's last command to a shell in another folder. */
async function pasteAdvice(env = {}) {
  const command = await page.locator('.alert code').last().textContent();
  const script = `spellsweep() { '${process.execPath}' '${packagePath('dist/cli/main.js')}' "$@"; }\n${command}`;
  return promisify(execFile)('sh', ['-c', script], { cwd: workspace(), env: cleanEnvironment(env) });
}

test('a local run says that it starts and loads, is cancelled from elsewhere, and keeps its failure', async () => {
  // This "Python" never hears the request to load.
  const script = `#!/bin/sh\nwhile IFS= read -r line; do case "$line" in *'"load"'*) continue;; esac; printf '%s\\n' "$line"; done | '${await enginePython(log)}' "$@"\n`;
  const python = path.join(workspace(), 'python');
  writeFileSync(python, script, { mode: 0o755 });
  const file = config('slow', [{ id: tiny, name: 'tiny' }, './misspelt']);
  const running = background(within('run', file), { cwd, env: { SPELLSWEEP_PYTHON: python } });
  await until('it has begun', () => running.output.stderr.includes('stored in'));
  await open('slow');
  await shows(/^starting, 0 of 96 cells/);
  await shows(`loading ${tiny}`);
  await shows('Failed, ./misspelt');
  await picture('loading');

  expect(await json({}, 'cancel', 'slow')).toMatchObject({
    state: 'cancelled',
    failures: [{ model: './misspelt' }],
  });
  expect(await running.ended).toMatchObject({ code: 1, stderr: expect.stringContaining('was stopped') });
  await shows('cancelled, 0 of 96 cells');
  await shows('Failed, ./misspelt');
  expect(await page.locator('main').textContent()).not.toMatch(/resume|`/);
  await picture('cancelled');
  config('slow', [tiny]);
  expect((await pasteAdvice(fleet)).stdout).toContain('48 cells, 48 computed');
});

test('a run whose Python fails to start shows the cause', async () => {
  const failed = await cli(within('run', config('broken', [tiny])), {
    cwd,
    env: { SPELLSWEEP_PYTHON: '/no/python' },
  });
  expect(failed.code).toBe(2);
  await open('broken');
  await shows('Failed: SPELLSWEEP_PYTHON names /no/python');
  expect(await (await rowOf('broken')).locator('.flag').textContent()).toBe('failed');
});

test('a local run that wakes to find its lease taken stops, and writes no status', async () => {
  const running = background(within('run', config('frozen', [tiny], { rows: 200, shard: { examples: 1 } })), {
    cwd,
  });
  const before = shardFiles(store).length;
  await until('it scores', () => shardFiles(store).length > before);
  running.child.kill('SIGSTOP');
  const { run } = await json({}, 'status', 'frozen');
  const lease = path.join(store, 'v1/runs', run, 'lease.json');
  const expired = { id: 'theirs', host: 'node17', renewedAt: new Date(Date.now() - 121_000).toISOString() };
  writeFileSync(lease, JSON.stringify({ ...JSON.parse(readFileSync(lease, 'utf8')), ...expired }));
  await open(run);
  await shows(/^interrupted/);
  const record = statusOf(run);
  running.child.kill('SIGCONT');
  expect(await running.ended).toMatchObject({
    code: 1,
    stderr: expect.stringContaining('has taken it over'),
  });
  expect(statusOf(run)).toEqual(record);
  await pasteAdvice(fleet);
  await shows('completed, 800 of 800 cells');
});

test('a predict that nobody waited for says that its file is not written, and what writes it', async () => {
  seesFleet();
  const args = [
    'predict',
    'many.csv',
    '--model',
    tiny,
    '--labels',
    LABELS.join(),
    '--prompt',
    'Which?',
    '--pool',
    'late',
  ];
  const predicting = background(within(...args), { cwd, env: fleet });
  await until('it waits for a worker', () => predicting.output.stderr.includes('has no worker'));
  expect((await predicting.kill('SIGINT')).stderr).toContain('Its file is written only by');
  await standing(['worker', '--pool', 'late'], fleet);
  await open('predict-many');
  const out = path.join(cwd, 'many.predicted.csv');
  await shows(`Every row is scored, but ${out} is not written.`);
  await shows(`It reads ${path.join(cwd, 'many.csv')}`);
  await shows(/^interrupted/);
  await picture('unwritten');
  await pasteAdvice(fleet);
  await shows(/^completed/);
  expect(existsSync(out)).toBe(true);
});

test('a finished race is done, and one that fails as a whole gives its cause', async () => {
  const prompts = PROMPTS.flatMap((prompt) => ['', 'Now: ', 'Xq zzv: '].map((start) => start + prompt));
  writeFiles(cwd, { 'prompts.txt': prompts.join('\n') });
  const select = ['select', 'many.csv', '--prompts', 'prompts.txt', '-k', '1', '--model'];
  const { run, cells } = await json(fleet, ...select, tiny);
  expect(cells.computed + cells.reused).toBeLessThan(cells.total);
  await open(run);
  expect(await page.locator('main > progress').evaluate((bar) => bar.position)).toBe(1);
  expect(await page.locator('.grid td').textContent()).toBe('Done');

  expect((await cli(within(...select, await testEncoderDecoder('t5')), { cwd, env: fleet })).code).toBe(2);
  await open('select-many');
  await shows('gives no perplexity');
  expect(await page.getByRole('link', { name: 'The report' }).count()).toBe(0);
  await page.goto(`${page.url()}/report`);
  await shows('gives no perplexity');
});

test("a fleet's run has one state everywhere, and a copy of its store never acts on it", async () => {
  const file = config('idle', [tiny, './misspelt', { id: './elsewhere', pool: 'nobody' }]);
  const { run } = await json(fleet, 'run', file, '--detach');
  await open(run);
  await shows(`began on a fleet at ${server.address}`);
  seesFleet();
  await shows('Failed, ./misspelt');
  await until('the list shows its progress', async () =>
    /running.*48 of 144/.test(await (await rowOf(run)).textContent()),
  );
  await picture('list');

  const copy = ['--store', path.join(cwd, 'copy')];
  cpSync(store, copy[1], { recursive: true });
  const inCopy = (...args) => cliJson([...args, ...copy], { cwd, env: fleet });
  expect(await inCopy('cancel', run)).toMatchObject({ state: 'cancelled' });
  await inCopy('resume', run, '--detach');
  expect(await inCopy('cancel', run)).toMatchObject({ state: 'cancelled' });
  expect(await json(fleet, 'status', run)).toMatchObject({ state: 'running', pools: expect.any(Array) });

  await withClient(localTemporal(server.address), ({ workflow }) =>
    workflow.getHandle(statusOf(run).workflow).terminate(),
  );
  await until('the list has it', async () => /interrupted/.test(await (await rowOf(run)).textContent()));
  await open(run);
  await shows(/^interrupted/);
  expect(await json(fleet, 'gc', '--dry-run')).toMatchObject({ running: [] });

  await json(fleet, 'resume', run, '--detach');
  await shows(/^running/);
  await shows('Failed, ./misspelt');
  expect(await json(fleet, 'cancel', run)).toMatchObject({
    state: 'cancelled',
    failures: [{ model: './misspelt' }],
  });
});

test('a killed worker shows as lost, and with none left there is no rate', async () => {
  seesFleet();
  const worker = await standing(['worker', '--pool', 'doomed'], fleet);
  const file = config('lost', [{ id: await testModel('other'), pool: 'doomed' }], {
    rows: 400,
    shard: { examples: 1 },
  });
  const { run } = await json(fleet, 'run', file, '--detach');
  await until('it has stored shards', () => worker.lines('shard').length >= 5);
  await worker.kill();
  await open(run);
  await shows(/tokens\/s/);
  await shows(new RegExp(`The worker ${worker.child.pid}@.* is lost`));
  expect(await page.locator('#state').textContent()).toMatch(/^running, .* elapsed$/);
  await picture('lost');
});
