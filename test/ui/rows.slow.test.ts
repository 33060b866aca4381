// A real run's results and rows in a real browser, and the same run handed over.
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { createServer } from 'node:http';
import path from 'node:path';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { resultAddress, rowsAddress } from '../../ui/addresses.js';
import { startDashboard } from '../../ui/server.js';
import { launchBrowser } from '../support/browser.js';
import { cli, cliJson } from '../support/cli.js';
import { tickets, toCsv } from '../support/tickets.js';
import { testModel } from '../support/tools.js';
import { workspace } from '../support/workspace.js';

const [YES, NO] = ['כן', 'לא'];
const lines = (rows) => rows.map((row) => JSON.stringify(row)).join('\n');
const BOOK = 'It was a long night, and the lamp burnt low. '.repeat(200);
let cwd, summary, dashboard, browser, page, paraphraser;

beforeAll(async () => {
  const reply = { choices: [{ message: { content: 'Which team should get this?' }, finish_reason: 'stop' }] };
  paraphraser = createServer((_, response) =>
    response.setHeader('content-type', 'application/json').end(JSON.stringify(reply)),
  );
  await once(paraphraser.listen(0, '127.0.0.1'), 'listening');
  const expand = {
    endpoint: `http://127.0.0.1:${paraphraser.address().port}/v1`,
    paraphraser: 'stand-in',
    translator: false,
  };
  const tasks = [
    { name: 'routing', data: { file: 'tickets.csv' }, prompts: ['Which team is this for?'], expand },
    {
      name: 'hebrew',
      data: { file: 'hebrew.jsonl' },
      labels: [YES, NO],
      template: '{input} {prompt} Answer:',
      prompts: ['a b', 'a\nb'],
    },
    { name: 'cut', data: { file: 'long.jsonl' }, maxInputTokens: 4, shots: 1, prompts: ['Well?'] },
    {
      name: 'words',
      kind: 'word',
      data: { file: 'long.jsonl', text: 'label', label: 'label' },
      prompts: ['{word} is'],
    },
    { name: 'bare', data: { file: 'long.jsonl', unlabelled: true }, labels: ['a', 'b'], prompts: ['Well?'] },
    {
      name: 'sums',
      kind: 'completion',
      data: { file: 'long.jsonl', group: 'label' },
      prompts: [{ template: '{input} =' }],
    },
    { name: 'books', kind: 'text', data: { file: 'books.jsonl' } },
  ];
  cwd = workspace({
    'sweep.json': JSON.stringify({
      name: 'mixed',
      store: 'store',
      models: [{ id: await testModel(), name: 'tiny' }],
      tasks,
    }),
    'tickets.csv': toCsv(tickets(120)),
    'hebrew.jsonl': lines([
      { text: 'זה מבחן קטן', label: YES },
      { text: 'abc \u202Edef', label: NO },
    ]),
    'long.jsonl': lines(
      ['a', 'b', 'a'].map((label, at) => ({ text: `${at} two three four five six seven eight END`, label })),
    ),
    'books.jsonl': lines([{ text: BOOK }]),
  });
  summary = await cliJson(['run', 'sweep.json'], { cwd });
  [dashboard, browser] = await Promise.all([
    startDashboard(0, '--port', path.join(cwd, 'store')),
    launchBrowser(),
  ]);
  page = await browser.newPage();
  await page.goto(dashboard.link);
});
afterAll(() => Promise.all([browser?.close(), dashboard?.stop(), paraphraser?.close()]));

const openRows = (task, query = {}) =>
  page.goto(dashboard.address + rowsAddress(summary.run, { model: 'tiny', task }, query));
const openResult = (task) =>
  page.goto(dashboard.address + resultAddress(summary.run, { model: 'tiny', task }));
const link = (name) => page.getByRole('link', { name });
const follow = (name) => Promise.all([page.waitForEvent('load'), link(name).first().click()]);

/** Where each of these texts starts on the screen, from the left. */
const leftEdges = (locator, texts) =>
  locator.evaluate((element, wanted) => {
    const nodes = [];
    for (const walker = document.createTreeWalker(element, NodeFilter.SHOW_TEXT); walker.nextNode();)
      nodes.push(walker.currentNode);
    return wanted.map((text) => {
      const [node, range] = [nodes.find(({ data }) => data.includes(text)), document.createRange()];
      range.setStart(node, node.data.indexOf(text));
      range.setEnd(node, node.data.indexOf(text) + text.length);
      return range.getBoundingClientRect().left;
    });
  }, texts);
const isRising = (values) => values.every((value, at) => at === 0 || value > values[at - 1]);

test('Hebrew keeps to its own place, and an override reverses nothing', async () => {
  await openRows('hebrew');
  const first = page.locator('article', { hasText: 'מבחן' });
  expect(isRising(await leftEdges(first.locator('h3'), ['label is', YES, 'answered']))).toBe(true);
  expect(isRising(await leftEdges(first.locator('tbody tr').first(), [YES, '−', '.']))).toBe(true);
  const overridden = page.locator('article pre', { hasText: 'abc' });
  expect(isRising(await leftEdges(overridden, ['abc', 'd', 'f', 'Answer']))).toBe(true);
  expect(await overridden.textContent()).toContain('\u202E');
});

test('a row that was cut shows the text that was scored', async () => {
  await openRows('cut');
  const text = await page.locator('article pre').first().textContent();
  expect(text).toMatch(/^\d two three four\nWell\?.*\n\n\d two three four\nWell\?/s);
});

test.each([
  ['words', 0],
  ['bare', 0],
  ['books', 0],
  ['sums', 1],
])('%s has %d link to wrong rows', async (task, links) => {
  for (const open of [openResult, openRows]) {
    await open(task);
    expect(await link('got wrong').count()).toBe(links);
  }
});

test('line breaks show, and an order survives Back', async () => {
  await openResult('hebrew');
  const cells = page.locator('.sortable tbody td:nth-child(2)');
  const heights = await cells.evaluateAll((all) =>
    all.map((own) => own.firstChild.getBoundingClientRect().height).sort((a, b) => a - b),
  );
  expect(heights[1]).toBeGreaterThan(1.5 * heights[0]);
  const before = await cells.allTextContents();
  await page.getByRole('button', { name: 'Rank' }).dblclick();
  expect(page.url()).toContain('sort=-rank');
  await follow('a b');
  await page.goBack();
  await page.reload();
  expect(await cells.allTextContents()).toEqual(before.toReversed());
});

test('a page of rows has a count, both neighbours, headings, the right label and its run', async () => {
  await openRows('routing');
  expect(await page.title()).toContain(summary.run);
  expect([await page.textContent('#count'), await link('Previous rows').count()]).toEqual([
    'Rows 1 to 50 of 120.',
    0,
  ]);
  const first = page.locator('article').first();
  const [, label] = /label is “(\w+)”/.exec(await first.locator('h3').textContent());
  expect(await first.locator('th').allTextContents()).toEqual(['Answer', 'Log-probability']);
  expect(await first.locator('tr', { hasText: '✓' }).locator('code').textContent()).toBe(`" ${label}"`);
  await follow('Next rows');
  await follow('Next rows');
  await follow('Previous rows');
  expect(await page.textContent('#count')).toBe('Rows 51 to 100 of 120.');
  await follow('got wrong');
  expect(await page.textContent('#count')).toContain(
    `of ${Math.round(120 * (1 - summary.results[0].prompts[0].accuracy))}.`,
  );
  expect((await openRows('routing', { prompt: -1 })).status()).toBe(404);
});

test('a book shows its start and its numbers, and a result its metrics for each group', async () => {
  await openRows('books');
  const text = await page.textContent('article');
  expect(text.length).toBeLessThan(1300);
  expect(text).toContain(`${summary.results.at(-1).metrics.bits_per_byte.toFixed(3)} bits per byte`);
  await openResult('sums');
  expect(await page.textContent('#table-by-group')).toMatch(/sums: a.*sums: b/);
});

test('the config grew its seed, and the report names what made the cells', async () => {
  expect(summary.results[0].prompts).toMatchObject([
    { step: 0 },
    { prompt: 'Which team should get this?', step: 1 },
  ]);
  const version = [expect.stringMatching(/^\d+\.\d+/)];
  expect(summary.provenance).toMatchObject({
    spellsweep: version,
    torch: version,
    transformers: version,
    seeds: [0],
  });
  await page.goto(`${dashboard.address}/runs/${summary.run}/report`);
  expect(await page.textContent('footer')).toContain(`torch ${summary.provenance.torch[0]}`);
  expect(await page.textContent('#table-provenance')).toContain(summary.provenance.data[0].sha256);
});

test('the exported config gives the same numbers on an empty store', async () => {
  const folder = workspace();
  const { code, stderr } = await cli(['export', 'mixed', '--config', folder, '--store', 'store'], { cwd });
  expect([code, stderr]).toEqual([0, expect.stringContaining('tiny is a folder')]);
  expect(readFileSync(path.join(folder, 'sweep.yaml'), 'utf8')).toContain('dtype: float32');
  const again = await cliJson(['run', 'sweep.yaml'], { cwd: folder });
  const near = JSON.parse(JSON.stringify(summary.results), (_, own) =>
    typeof own === 'number' ? expect.closeTo(own, 4 - Math.log10(Math.abs(own) + 1)) : own,
  );
  expect([again.cells, again.results]).toEqual([summary.cells, near]);
});
