import { get } from 'node:http';
import path from 'node:path';
import { afterAll, beforeAll, expect, test, vi } from 'vitest';
import { readRows } from '../../client/results.js';
import { FolderObjects } from '../../lib/store/objects.js';
import { startDashboard } from '../../ui/server.js';
import { copyOfExample, RUNS } from '../release/released.js';
import { begin, finish, score, storedSweep } from '../runs/cleanup/stored-sweep.js';
import { launchBrowser } from '../support/browser.js';
import { LABELS, PROMPTS, tickets, ticketSweep, toCsv } from '../support/tickets.js';
import { workspace } from '../support/workspace.js';

const MARKUP = '<img src=x onerror="document.title=1"> &amp;';
const ROWS = tickets(260).map(({ text, label }) => ({ text: `${MARKUP} ${text}`, label }));
const store = path.join(copyOfExample(), 'store');
const problems: string[] = [];
let dashboard, browser, page, base, run;

function config(name, models) {
  const files = ticketSweep(models, { name, store, task: { prompts: [MARKUP, ...PROMPTS] } });
  return path.join(workspace({ ...files, 'tickets.csv': toCsv(ROWS) }), 'sweep.yaml');
}
const open = (address) => page.goto(dashboard.address + address);
const follow = async (name) => {
  await page.getByRole('link', { name }).first().focus();
  await Promise.all([page.waitForEvent('load'), page.keyboard.press('Enter')]);
};
async function cellsOf({ id }) {
  const cells: any[] = [];
  for await (const row of (await readRows(id, 'cells', { store })).rows)
    if (row.prompt === MARKUP) cells.push(row);
  return cells;
}
async function shownRows() {
  const headings: string[] = [];
  for (;;) {
    headings.push(...(await page.locator('article h3').allTextContents()));
    if ((await page.getByRole('link', { name: 'Next rows' }).count()) === 0) return headings;
    await follow('Next rows');
  }
}

beforeAll(async () => {
  vi.stubEnv('TEMPORAL_ADDRESS', undefined);
  [base, run] = [
    await storedSweep(config('before', ['a/one'])),
    await storedSweep(config('after', ['a/two'])),
  ];
  [dashboard, browser] = await Promise.all([startDashboard(0, '--port', store), launchBrowser()]);
  page = await browser.newPage({ viewport: { width: 380, height: 800 } });
  await page.goto(dashboard.link);
  page.on('pageerror', (error) => problems.push(error.message));
  page.on('console', (message) => message.type() === 'error' && problems.push(message.text()));
  page.on(
    'request',
    (request) => request.url().startsWith(dashboard.address) || problems.push(request.url()),
  );
});
afterAll(() => Promise.all([browser?.close(), dashboard?.stop()]));

test('the keyboard leads from the runs to the rows that a prompt got wrong, whose text stays text', async () => {
  await open('/');
  expect(await page.locator('#table-runs tbody tr').first().textContent()).toMatch(
    /^after-\w+completedsweep.*1,300/,
  );
  await follow(run.id);
  await follow('Results of a/two on routing');
  expect(await page.locator('figure svg').count()).toBe(2);
  await page.getByRole('button', { name: 'Accuracy' }).press('Enter');
  const accuracies = (await page.locator('.sortable tbody td:nth-child(5)').allTextContents()).map(Number);
  expect(accuracies).toHaveLength(5);
  expect(accuracies).toEqual(accuracies.toSorted((a, b) => a - b));

  await follow(MARKUP);
  const wrong = (await cellsOf(run)).filter(({ label, prediction }) => label !== prediction);
  expect(await page.locator('article pre').first().textContent()).toBe(
    `${wrong[0].input}\n${MARKUP} Choices: ${LABELS.join(', ')}. Answer:`,
  );
  expect(await page.locator('img').count()).toBe(0);
  expect(await shownRows()).toEqual(
    wrong.map(
      ({ row, label, prediction }) =>
        `Row ${row}: the label is “${label}”, the model answered “${prediction}”`,
    ),
  );
});

test('two runs are compared down to the rows that changed', async () => {
  await open(`/runs/${run.id}`);
  await page.getByLabel('Base').fill('before');
  await Promise.all([page.waitForEvent('load'), page.keyboard.press('Enter')]);
  expect(await page.locator('#table-compared-accuracy').textContent()).toContain('a/one → a/two');
  await follow(MARKUP);
  const before = await cellsOf(base);
  const changed = (await cellsOf(run)).filter(({ prediction }, at) => prediction !== before[at].prediction);
  expect((await shownRows()).map((heading) => heading.split(':')[0])).toEqual(
    changed.map(({ row }) => `Row ${row}`),
  );
});

test("a running sweep's grid fills in by itself, and keeps the focus", async () => {
  const going = await begin(config('going', ['a/three', 'a/four']));
  await open(`/runs/${going.id}`);
  await page.getByLabel('Base').fill('half typed');
  await score(going, [{ model: 0, task: 0 }]);
  const results = page.getByRole('link', { name: 'Results of' });
  await results.waitFor();
  expect(await page.locator('#state').textContent()).toMatch(/^running, 1,300 of 2,600 cells, \d+ s elapsed/);
  expect(await page.locator(':focus').inputValue()).toBe('half typed');
  const early = await page.request.get(dashboard.address + (await results.getAttribute('href')));
  expect(await early.text()).toContain('5 prompts on 260 examples');
  await finish(going);
  await page.locator('#state', { hasText: /^completed/ }).waitFor();
  await page.getByRole('link', { name: 'The report' }).waitFor();
  expect(await results.count()).toBe(2);
});

test("every page of the first release's runs and schedule opens in a narrow window, and writes nothing", async () => {
  const files = await new FolderObjects(store).inventory('v1/');
  const addresses = new Set([
    '/',
    '/schedules/nightly',
    `/compare?base=${RUNS.firstNight}&run=${RUNS.secondNight}`,
    `/compare?base=${RUNS.predict}&run=${RUNS.predict}`,
  ]);
  const kinds = new Set<string>();
  for (const address of addresses) {
    expect((await open(address)).status(), address).toBe(200);
    expect(await page.evaluate('document.documentElement.scrollWidth'), address).toBeLessThanOrEqual(380);
    for (const link of await page.locator('main a[href^="/"]').all()) {
      const href = await link.getAttribute('href');
      const kind = href.split('?')[0];
      if (!kinds.has(kind) && Object.values(RUNS).some((id) => href.includes(id))) addresses.add(href);
      kinds.add(kind);
    }
  }
  expect(addresses.size).toBeGreaterThan(25);
  expect(await new FolderObjects(store).inventory('v1/')).toEqual(files);
  expect(problems).toEqual([]);
});

test('no page opens without the token', async () => {
  const token = new URL(dashboard.link).searchParams.get('token');
  const [{ name }] = await page.context().cookies();
  const ask = async (query, headers = {}) => {
    const answer = await fetch(`${dashboard.address}/runs/${run.id}${query}`, { headers });
    return [answer.status, (await answer.text()).includes('a/two')];
  };
  const refused = [ask(''), ask('?token='), ask(`?token=${token}0`), ask('', { cookie: `${name}=0` })];
  expect(await Promise.all(refused)).toEqual(Array(4).fill([403, false]));
  const admitted = [ask(`?token=${token}`), ask('', { authorization: `token ${token}` })];
  expect(await Promise.all(admitted)).toEqual(Array(2).fill([200, true]));
});

test('another Host, a write and an unknown run are refused', async () => {
  const statusFor = (host) =>
    new Promise((resolve) =>
      get(dashboard.link, { headers: { host } }, (answer) => resolve(answer.resume().statusCode)),
    );
  const hosts = ['localhost:9', 'example.com', 'localhost.example.com'];
  expect(await Promise.all(hosts.map(statusFor))).toEqual([200, 403, 403]);
  expect((await fetch(dashboard.link, { method: 'POST' })).status).toBe(405);
  const unknown = await page.request.get(`${dashboard.address}/runs/absent`);
  expect([unknown.status(), await unknown.text()]).toEqual([404, expect.stringContaining('has no run')]);
});
