import path from 'node:path';
import { afterAll, beforeAll, expect, test, vi } from 'vitest';
import { range } from '../../lib/lists.js';
import { Store } from '../../lib/store/store.js';
import { keepAlert } from '../../runs/nightly/alerts.js';
import { measuredTask } from '../../runs/results/measure.js';
import { startDashboard } from '../../ui/server.js';
import { inventNight } from '../fixtures/nightly/invented-nights.js';
import { inventTrainingNight } from '../fixtures/nightly/invented-training.js';
import { storedSweep } from '../runs/cleanup/stored-sweep.js';
import { predictIn } from '../runs/predict/made-up-run.js';
import { launchBrowser } from '../support/browser.js';
import { LABELS, ticketSweep, toCsv } from '../support/tickets.js';
import { workspace } from '../support/workspace.js';

const rows = range(60).map((row) => ({ text: `${LABELS[row % 3]} ${row}`, label: LABELS[row % 3] }));
const mislabelled = rows.map(({ text }, row) => ({ text: `${text}.`, label: LABELS[(row + 1) % 3] }));
const folder = workspace({ 'rows.csv': toCsv(rows), 'wrong.csv': toCsv(mislabelled) });
const problems: string[] = [];
let store, dashboard, browser, page;
let day = 0;

const fire = (schedule, steps, options?) =>
  inventTrainingNight(store, ++day, steps, { schedule, ...options });
const open = (address) => page.goto(dashboard.address + address);
const click = (locator) => Promise.all([page.waitForEvent('load'), locator.first().click()]);
const follow = (name, within = page) => click(within.getByRole('link', { name, exact: true }));
const text = (selector) => page.locator(selector).first().textContent();
const sweep = (name, models) =>
  storedSweep(path.join(workspace(ticketSweep(models, { name, store: store.location })), 'sweep.yaml'));
/** With SCREENSHOTS set to a folder, the pages are saved there to be looked at. */
const save = (name) =>
  process.env.SCREENSHOTS &&
  page.screenshot({ path: path.join(process.env.SCREENSHOTS, `${name}.png`), fullPage: true });

beforeAll(async () => {
  vi.stubEnv('TEMPORAL_ADDRESS', undefined);
  store = await Store.openOrCreate(path.join(folder, 'store'));
  [dashboard, browser] = await Promise.all([startDashboard(0, '--port', store.location), launchBrowser()]);
  page = await browser.newPage({ viewport: { width: 1200, height: 800 } });
  await page.goto(dashboard.link);
  page.on('pageerror', (error) => problems.push(error.message));
});
afterAll(async () => {
  await Promise.all([browser?.close(), dashboard?.stop()]);
  expect(problems).toEqual([]);
});

test.each([
  ['kept', [1, 2, 3]],
  ['replaced', [13, 23]],
])(
  "a training's regressed night leads to its own comparison and rows, with its checkpoints %s",
  async (name, steps) => {
    const [base, night] = [await fire(name, [1, 2]), await fire(name, steps)];
    await open(`/compare?base=${base.run}&run=${night.run}`);
    expect(await text('#verdict')).toBe('Regression, past --max-drop 0.02, at --error-rate 0.01.');
    const pairs = await page.locator('#table-compared-accuracy tbody th').allTextContents();
    expect(pairs).toEqual(night.pairs.map((pair) => pair.replace('>', '→')));
    expect(pairs).toContain(`step-2 → step-${steps.at(-1)}`);
    await save(`night-${name}`);
    await follow('Prompt 0 on {word} is', page.locator('details[open]'));
    const [before, after] = await Promise.all([
      measuredTask(base.stored, { model: 1, task: 0 }),
      measuredTask(night.stored, { model: steps.length - 1, task: 0 }),
    ]);
    const saysYes = ({ grid }, row) => grid.labelLogprobs[8 * row] > grid.labelLogprobs[8 * row + 1];
    const changed = range(40).filter((row) => saysYes(before, row) !== saysYes(after, row));
    const shown = (await page.locator('article h3').allTextContents()).map(
      (heading) => Number(/\d+/.exec(heading)![0]) - 1,
    );
    expect(shown).toEqual(changed);
  },
);

test('where the pairing is unclear, the page has a way to choose', async () => {
  const [base, run] = [await sweep('old', ['a/one', 'a/two']), await sweep('new', ['a/three', 'a/four'])];
  await open(`/compare?base=${base.id}&run=${run.id}`);
  expect(await text('main .alert')).toMatch(/^It is not clear.*Choose a pair below\.$/);
  await page.getByLabel('The base’s model').selectOption('a/two');
  await page.getByLabel('The run’s model').selectOption('a/three');
  await click(page.getByRole('button', { name: 'Compare' }));
  expect(await page.locator('#table-compared-accuracy tbody th').allTextContents()).toEqual([
    'a/two → a/three',
  ]);
  await save('paired');
});

test('a night has one verdict, with its limit, in the history and on every comparison', async () => {
  const nights = [];
  for (const steps of [[1], [2], [3]])
    nights.push(await fire('tolerant', steps, { maxDrop: 0.2, examples: 100, lost: 0.15 }));
  const verdict = 'No regression: nothing fell by more than --max-drop 0.2.';
  await open('/schedules/tolerant');
  expect(await text('#verdict')).toContain(verdict);
  await follow('passed');
  expect(await text('#verdict')).toBe(verdict);
  await open(`/compare?base=${nights[0].run}&run=${nights[2].run}`);
  expect(await text('#verdict')).toBe(verdict);
  await page.getByLabel('Largest drop').fill('0.02');
  await click(page.getByRole('button', { name: 'Compare' }));
  expect(await text('#verdict')).toMatch(/^Regression, past --max-drop 0\.02/);
});

test('a schedule whose checkpoints are all kept is plotted against the step', async () => {
  await open('/schedules/kept');
  expect(await page.locator('[aria-label*="accuracy against training step"] circle').count()).toBe(3);
});

test('the line breaks where the data changed, and the plot against the step has only what compares', async () => {
  for (const [step, examples] of [
    [1, 20],
    [2, 20],
    [4, 30],
    [5, 30],
  ])
    await fire('changed', [step], { examples, fresh: true });
  await open('/schedules/changed');
  const lines = await page.locator('figure').first().locator('[aria-label="line"] path').all();
  expect(
    await Promise.all(lines.map(async (line) => (await line.getAttribute('d')).split('L').length)),
  ).toEqual([2, 2]);
  expect(await page.locator('[aria-label*="accuracy against training step"] circle').count()).toBe(2);
  await save('changed');
  expect(
    await page.locator('#table-nights .scroll').evaluate((box) => box.scrollWidth - box.clientWidth),
  ).toBe(0);
});

test('every night of a history leads on, a failing alert shows, and nothing is cut off or overlaps', async () => {
  const error = 'The webhook in SPELLSWEEP_WEBHOOK_URL answered 503.';
  const nights = [
    await fire('history', [1]),
    await fire('history', [2]),
    await fire('history', [4], { failing: ['step-4'] }),
  ];
  nights.push(await fire('history', [13], { webhook: { posted: false, waiting: true, error } }));
  await keepAlert(store, { ...nights[3], stored: undefined });
  nights.push(await fire('history', [14], { isStuck: true }));
  await open('/schedules/history');
  await save('history');
  expect(await text('main .alert')).toBe(
    `Alerts are not being delivered. ${error} That of ${nights[3].run} waits in the store.`,
  );
  const hrefs = (selector) =>
    page.locator(selector).evaluateAll((links) => links.map((link) => link.getAttribute('href')));
  const pages = nights.map(({ run }, at) => `/runs/${run}${at % 2 ? '/comparison' : ''}`);
  expect((await hrefs('#table-nights td:nth-child(2) a')).reverse()).toEqual(pages);
  expect(await hrefs('#table-nights td:nth-child(4) a')).toEqual(
    [nights[1], nights[0]].map(({ run }) => `/runs/${run}`),
  );
  expect((await hrefs('figure:first-child svg a')).sort()).toEqual(pages);
  for (const address of pages)
    expect((await page.request.get(dashboard.address + address)).status(), address).toBe(200);
  expect(
    await page.locator('#table-nights .scroll').evaluate((box) => box.scrollWidth - box.clientWidth),
  ).toBe(0);
  const ticks = await page
    .locator('figure:first-child [aria-label="x-axis tick label"] text')
    .evaluateAll((labels) => labels.map((label) => label.getBoundingClientRect().toJSON()));
  expect(ticks.length).toBeGreaterThan(1);
  ticks.slice(1).forEach(({ left }, at) => expect(left).toBeGreaterThan(ticks[at].right));
  await click(page.locator(`figure:first-child a[href="${pages[3]}"] circle`));
  expect(await text('#verdict')).toMatch(/^Regression/);
});

test('two ensembles of predict compare by their changed labels and their accuracy', async () => {
  const predict = (out, train?) =>
    predictIn(folder, 'rows.csv', { model: 'made/up', labels: LABELS, out, train });
  const [base, run] = [await predict('a.csv'), await predict('b.csv', 'wrong.csv')];
  const changed = base.table().filter((row, at) => row.prediction !== run.table()[at].prediction);
  expect((await open(`/compare?base=${base.run}&run=${run.run}`)).status()).toBe(200);
  await save('predict');
  expect(await text('#table-compared-accuracy tbody td:nth-child(3)')).toBe((100 * run.accuracy).toFixed(1));
  expect(await page.locator('#table-compared-labels tbody tr').count()).toBeGreaterThan(0);
  await follow('The rows that changed');
  expect(await page.locator('article').count()).toBe(Math.min(50, changed.length));
});

test('two ticked runs are compared with the older as the base, and a blank stands for no run', async () => {
  const [older, newer] = [await sweep('older', ['a/one']), await sweep('newer', ['a/two'])];
  await open('/');
  await page.getByLabel(`Compare ${newer.id}`).check({ timeout: 20_000 });
  const latest = await sweep('latest', ['a/two']);
  await page.getByLabel(`Compare ${latest.id}`).waitFor();
  await page.getByLabel(`Compare ${older.id}`).check();
  await save('runs');
  await click(page.getByRole('button', { name: 'Compare' }));
  expect(await text('h1')).toBe(`${newer.id} against ${older.id}`);
  for (const [query, message] of [
    [`runs=${older.id}`, 'Tick two runs'],
    [`base=${older.id}&run=+`, 'Name both'],
  ]) {
    await open(`/compare?${query}`);
    expect(await text('main .alert')).toContain(message);
  }
});

test("a word task's prompt leads to the rows whose score fell most", async () => {
  const nights = [];
  for (const seed of [1, 2])
    nights.push(
      await inventNight(store, seed, [{ task: 'words', labels: [], examples: 8, seed, lower: 2 * seed }]),
    );
  await open(`/runs/${nights[1].run}/comparison`);
  await save('words');
  await follow('Prompt 2 on {word} is');
  await save('falls');
  const [before, after] = await Promise.all(
    nights.map(({ stored }) => measuredTask(stored, { model: 0, task: 0 })),
  );
  const fallOf = (row) => before.grid.labelLogprobs[4 * row + 2] - after.grid.labelLogprobs[4 * row + 2];
  const fallen = range(8)
    .filter((row) => fallOf(row) > 0)
    .sort((a, b) => fallOf(b) - fallOf(a));
  expect(fallen.length).toBeGreaterThan(2);
  expect(
    (await page.locator('article h3').allTextContents()).map((heading) => heading.split(',')[0]),
  ).toEqual(fallen.map((row) => `Row ${row + 1}: −${fallOf(row).toFixed(2)}`));
});

test("a night's advice is a command that can be copied", async () => {
  for (const steps of [[1, 2], [13], [13]]) await fire('fallen', steps);
  await open('/schedules/fallen');
  await save('fallen');
  expect(await text('#table-nights code')).toBe('spellsweep schedule accept fallen');
  expect(await text('#table-nights')).not.toContain('`');
});
