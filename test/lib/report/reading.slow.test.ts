// What a reader finds in a report and in its figures, in a real browser.
import { writeFileSync } from 'node:fs';
import path from 'node:path';
import { pathToFileURL } from 'node:url';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { summaryFigures } from '../../../lib/report/figures/all.js';
import { renderPage } from '../../../lib/report/page/page.js';
import { sweepReport } from '../../../runs/sweep/report.js';
import { inventTask, numberedPrompts, summaryOf } from '../../fixtures/analysis/invented-run.js';
import { fullSummary, letteredTask, suiteSummary } from '../../fixtures/report/runs.js';
import { launchBrowser } from '../../support/browser.js';
import { workspace } from '../../support/workspace.js';

const folder = workspace();
let browser, page;
let opened = 0;

beforeAll(async () => {
  browser = await launchBrowser();
  page = await browser.newPage();
});
afterAll(() => browser?.close());

async function open(content, ending = 'html') {
  const file = path.join(folder, `${opened++}.${ending}`);
  writeFileSync(file, content);
  await page.goto(pathToFileURL(file).href);
}
const openReport = (summary) => open(renderPage(sweepReport(summary)));
const openFigure = (summary, id) => open(summaryFigures(summary).find((own) => own.id === id).svg, 'svg');
const text = (selector) => page.locator(selector).first().innerText();
const all = (selector) => page.locator(selector).allTextContents();
const boxes = (selector) =>
  page
    .locator(selector)
    .evaluateAll((found) =>
      found.map((own) => ({ ...own.getBoundingClientRect().toJSON(), text: own.textContent })),
    );
const overlap = (a, b) => a.left < b.right && b.left < a.right && a.top < b.bottom && b.top < a.bottom;
const overlapping = (found) =>
  found.filter((own, at) => found.slice(0, at).some((other) => overlap(own, other)));

test('nothing rests on scores that don’t compare, and a collapse names its prompts', async () => {
  const summary = summaryOf([letteredTask({ effect: 3 })]);
  const [{ correlations, prompts }] = summary.results;
  const shown = (r) => r.toFixed(2).replace('-', '−');
  await openReport(summary);
  expect(await text('h1')).toContain(`Spearman ${shown(correlations.accuracy.spearman.r)}`);
  for (const method of ['pearson', 'spearman'])
    expect(await page.textContent('main')).not.toContain(shown(correlations.score[method].r));
  expect(await page.locator('#table-spell-score, #plots .score').count()).toBe(0);
  expect(await page.locator('#plots svg:visible').count()).toBe(1);
  expect(summaryFigures(summary).map(({ id }) => id)).not.toContain('lab-small-quiz-score');

  expect(await text('header')).toContain('only the 2 of its 10 prompts that score letters');
  const baselines = await all('#table-baselines td');
  expect(baselines).toEqual(
    expect.arrayContaining([
      'the 2 of 10 prompts that score letters',
      (100 * prompts[0].accuracy).toFixed(1),
    ]),
  );
});

test('such a task changes the test of no other', async () => {
  const summary = summaryOf([inventTask({ effect: 3 }), letteredTask()]);
  expect(summary.results.map((own) => own.test.against)).toEqual(['score', 'accuracy']);
  await openReport(summary);
  expect(await text('header')).toContain(
    'log-probability for the right answer, but a higher accuracy on quiz',
  );
});

test.each([
  [
    'three prompts',
    { prompts: numberedPrompts(3), effect: 30, labels: [] },
    /neither significantly.*Spearman −1.00, p.=.0.33\)/,
  ],
  [
    'five examples',
    { effect: 3, examples: 5 },
    /^5 labelled examples are too few to tell.* About \d+ would do\.$/,
  ],
])('%s carry no claim', async (_, invention, headline) => {
  await openReport(summaryOf([inventTask(invention)]));
  expect(await text('h1')).toMatch(headline);
});

test('a benchmark of two models opens with the winner', async () => {
  const better = letteredTask({ model: 'lab/large', seed: 2 });
  better.sample.rows.forEach(({ gold }, row) => {
    for (let prompt = 2; prompt < 10; prompt++)
      better.grid.labelLogprobs[(row * 10 + prompt) * 2 + gold] += 2;
  });
  await openReport(summaryOf([letteredTask(), better]));
  expect(await text('h1')).toMatch(
    /^On quiz, lab\/large wins with an accuracy of [\d.]+%, against [\d.]+% for lab\/small\.$/,
  );
  expect((await all('h2'))[0]).toBe('Results');
  const headings = await all('#table-wins thead th');
  expect(new Set(headings).size).toBe(headings.length);
});

test('a replication opens with the finding beside the paper’s, then Table 5, and explains nothing that is absent', async () => {
  await openReport(fullSummary());
  expect(await text('h1')).toMatch(/^Over 3 tasks, .* better with facebook\/opt-1.3b/);
  expect(await text('header')).toMatch(/held fixed.*Each tenfold.*Gonen et al. found.*better on news/s);
  expect((await all('h2')).slice(0, 2)).toEqual(['The finding', 'Correlations']);
  expect(await page.textContent('main')).not.toMatch(
    /customary|Norm\.|several seeds|step is not known|meta-prompt|which divisor/i,
  );
  // The paper's gain on AG News alone, and not its 1.8 over seven tasks.
  expect((await all('#table-spell-average tbody tr:first-child td')).at(-1)).toBe('6.5');
});

test('a run with one prompt gives its accuracy, and nothing of SPELL', async () => {
  const summary = summaryOf([inventTask({ builtIn: 'ag_news', prompts: numberedPrompts(1) })]);
  await openReport(summary);
  expect(await text('h1')).toContain(
    `has an accuracy of ${(100 * summary.results[0].averageAccuracy).toFixed(1)}% (`,
  );
  expect(await page.locator('header, nav, main, footer').allTextContents()).not.toContainEqual(
    expect.stringMatching(/SPELL|erplexity|tested|Gonen/),
  );
});

test('a training’s suite comes first, then tasks, groups and every metric by step', async () => {
  const summary = suiteSummary();
  await openReport(summary);
  expect(await text('h1')).toContain(
    `Over 2 tasks, ckpt-400 has an accuracy of ${(100 * summary.suite[2].accuracy).toFixed(1)}% above chance (`,
  );
  expect((await all('#table-metrics tbody td:first-child')).filter(Boolean)).toEqual(['sums', 'mmlu']);
  expect((await all('#table-by-group tbody td:first-child')).filter(Boolean)).toEqual([
    'sums: easy',
    'sums: hard',
  ]);
  expect(await page.locator('details#table-members:not([open]) tbody tr').count()).toBe(120);
  expect(await all('#training .caption b')).toEqual(
    ['suite', 'sums', 'mmlu'].flatMap((name) => [
      `${name}, accuracy${name === 'suite' ? ' above chance' : ''} against training step`,
      `${name}, answer’s bits per byte against training step`,
    ]),
  );
});

test('the size figure names every model, also two of one size', async () => {
  const models = ['lab/one', 'lab/two', 'lab/three'];
  const summary = summaryOf(
    models.map((model, seed) =>
      inventTask({ model, builtIn: 'ag_news', seed: seed + 1, parameters: seed < 2 ? 1e8 : 4e8 }),
    ),
  );
  await openFigure(summary, 'model-size');
  const labels = await boxes('text');
  expect(labels.map((own) => own.text)).toEqual(
    expect.arrayContaining(['one', 'two', 'three', 'OPT 175B', 'BLOOM 176B', 'Gonen et al.']),
  );
  expect(labels.map((own) => own.text).join()).not.toMatch(/this run|the paper/);
  expect(overlapping(labels)).toEqual([]);
  expect(overlapping(await boxes('circle'))).toEqual([]);
});

test('the spread figure shows every prompt, with no line through a name', async () => {
  const summary = summaryOf(
    ['lab/one', 'lab/two'].map((model) => inventTask({ model, prompts: numberedPrompts(14), examples: 3 })),
  );
  await openFigure(summary, 'spread-topics');
  const dots = await boxes('circle:has(title)');
  expect([dots.length, overlapping(dots)]).toEqual([28, []]);
  const [names, lines] = [await boxes('text:text("lab/")'), await boxes('line')];
  expect([names.length, names.filter((name) => lines.some((line) => overlap(name, line)))]).toEqual([2, []]);
});

test('a scatter plot has r, n and a unit, and no title', async () => {
  await openFigure(summaryOf([inventTask()]), 'lab-small-topics-score');
  const labels = (await all('text')).join('\n');
  expect(labels).toMatch(/Spearman r = −0\.\d\d, n = 20 prompts, 30 examples/);
  expect(labels).toContain('(nats)');
  expect(labels).not.toContain('topics');
});

test('after Back, the chooser and its table agree', async () => {
  await openReport(fullSummary());
  await page.selectOption('#pool-choice', { index: 4 });
  await open('<p>Elsewhere');
  await page.goBack();
  const name = 'news · facebook/opt-1.3b';
  expect([
    await page.textContent('#pool-choice option:checked'),
    await page.getAttribute('.pool:visible', 'aria-label'),
  ]).toEqual([name, name]);
});
