import { expect, test } from 'vitest';
import { summaryFigures } from '../../../lib/report/figures/all.js';
import { logTicks } from '../../../lib/report/figures/draw.js';
import { figureToPdf, figureToPng, hasUndrawnLetters } from '../../../lib/report/figures/files.js';
import { renderPage } from '../../../lib/report/page/page.js';
import { sweepReport } from '../../../runs/sweep/report.js';
import { inventTask, numberedPrompts, summaryOf } from '../../fixtures/analysis/invented-run.js';

/** The dots that have a title, in the order drawn. */
function dots(svg: string) {
  return [...svg.matchAll(/<circle([^>]*)><title>(.*)\n/g)].map(([, attributes, prompt]) => {
    const attribute = (name: string) => new RegExp(` ${name}="([^"]*)"`).exec(attributes)?.[1];
    return { prompt, x: Number(attribute('cx')), y: Number(attribute('cy')), fill: attribute('fill') };
  });
}

test('a scatter plot has a logarithmic perplexity axis, and colours a word task by quotation marks', async () => {
  const task = inventTask({ labels: [], prompts: numberedPrompts(3), examples: 1 });
  task.grid.contextTokens.fill(1);
  task.grid.contextLogprob.set([10, 100, 1000].map((perplexity) => -Math.log(perplexity)));
  task.grid.labelLogprobs.set([-1, -2, -4]);
  const [low, middle, high] = dots(summaryFigures(summaryOf([task])).at(-1)!.svg);
  expect(middle.prompt).toBe('Prompt 1 on {word} is “');
  expect(high.x - middle.x).toBeCloseTo(middle.x - low.x);
  expect(high.y - middle.y).toBeCloseTo(2 * (middle.y - low.y));
  expect([high.x > low.x, high.y > low.y, low.fill === high.fill, low.fill === middle.fill]).toEqual([
    true,
    true,
    true,
    false,
  ]);
});

test('ids are distinct file names, whatever the models are called', async () => {
  const tasks = ['../Lab/m', 'lab.m'].map((model, index) =>
    inventTask({ model, labels: [], parameters: 10 ** (8 + index) }),
  );
  expect(summaryFigures(summaryOf(tasks)).map(({ id }) => id)).toEqual([
    'correlations',
    'model-size',
    'lab-m-topics-score',
    'lab-m-topics-score-2',
  ]);
});

test.each([
  [103, 127, [105, 110, 115, 120, 125]],
  [10.01, 10.2, [10.05, 10.1, 10.15, 10.2]],
  [14, 90, [15, 20, 30, 50, 70]],
  [12, 90000, [30, 100, 300, 1000, 3000, 10000, 30000]],
  [7, 7, [7]],
])('an axis from %d to %d has the round ticks %j', (low, high, ticks) => {
  expect(logTicks(low, high)).toEqual(ticks);
});

test('the size figure says where models have finished different numbers of tasks', () => {
  const tasks = [{ task: 'a' }, { task: 'b' }, { task: 'a', model: 'lab/large', parameters: 1e9 }];
  const figures = summaryFigures(summaryOf(tasks.map((own) => inventTask({ ...own, examples: 2 }))));
  expect(figures.find(({ id }) => id === 'model-size').svg).toMatch(/>small, 2 tasks<.*>large, 1 task</);
});

test('a figure is a PDF one column wide with its font inside, and a PNG', async () => {
  const [figure] = summaryFigures(summaryOf([inventTask({ examples: 4, task: 'тема' })]));
  const [pdf, png] = [(await figureToPdf(figure)).toString('latin1'), await figureToPng(figure)];
  expect(pdf).toMatch(/^%PDF.*\/MediaBox \[0 0 237.6 /s);
  expect([...new Set(pdf.match(/(?<=\/BaseFont \/)\S+/g))]).toEqual([
    expect.stringMatching(/\+DejaVuSansCondensed$/),
  ]);
  expect([png.toString('latin1', 1, 4), png.readUInt32BE(16)]).toEqual(['PNG', 1980]);
  expect([figure, { ...figure, svg: figure.svg.replaceAll('тема', '主题') }].map(hasUndrawnLetters)).toEqual([
    false,
    true,
  ]);
});

test.each([
  ['no result', []],
  ['one prompt on one example', [{ prompts: numberedPrompts(1), examples: 1 }]],
  ['no labels', [{ labelled: false }]],
  ['a word task without targets', [{ labels: [], labelled: false, language: 'fra' }]],
  ['constant accuracy', [{ bias: 99 }]],
])('a report with %s shows no NaN', async (_, inventions) => {
  const html = renderPage(sweepReport(summaryOf(inventions.map(inventTask))));
  expect(html.split('<script>')[0]).not.toMatch(/NaN|undefined|Infinity|null/);
  expect(dots(html).length > 0).toBe(inventions.some((own: any) => own.prompts?.length !== 1));
});
