import { parseHTML } from 'linkedom';
import { expect, test } from 'vitest';
import { summaryFigures } from '../../../lib/report/figures/all.js';
import { renderPage } from '../../../lib/report/page/page.js';
import { summaryTables } from '../../../lib/report/tables/all.js';
import { tableRecords } from '../../../lib/report/tables/table.js';
import { sweepReport } from '../../../runs/sweep/report.js';
import { inventTask, numberedPrompts, summaryOf } from '../../fixtures/analysis/invented-run.js';

const SMALL = { examples: 6, prompts: numberedPrompts(6) };

function named(model, invention = {}) {
  const task = inventTask({ ...SMALL, ...invention, model: model.name });
  return { ...task, model: { ...task.model, ...model } };
}

const checkpoints = (steps, invention = {}) =>
  steps.map((step, seed) =>
    named(
      { name: `<m>@${step ?? 'main'}`, series: '<m>@*', trainingStep: step },
      { seed: seed + 1, ...invention },
    ),
  );

function figure(summary, id) {
  const { document } = parseHTML(summaryFigures(summary).find((own) => own.id === id)!.svg);
  const dots = [...document.querySelectorAll('circle')].map((dot) => ({
    model: dot.textContent.split(/[\n,]/)[0],
    x: Number(dot.getAttribute('cx')),
    y: Number(dot.getAttribute('cy')),
  }));
  return { dots, line: document.querySelector('[aria-label="line"] path')?.getAttribute('d') };
}

test('checkpoints stand at their steps with the numbers of the table, and main stands apart', () => {
  const summary = summaryOf(checkpoints([undefined, 400, 100, 200]));
  const [main, last, first, second] = summary.results;
  const rows = tableRecords(summaryTables(summary).find(({ id }) => id === 'training')!);
  expect(rows).toMatchObject(
    [first, second, last, main].map((result) => ({
      model: result.model,
      step: result.trainingStep ?? null,
      accuracy_mean: result.averageAccuracy,
      accuracy_worst: result.accuracySpread!.worst,
      correlation_spearman: result.correlations.score.spearman.r,
    })),
  );
  for (const [name, key] of [
    ['accuracy', 'accuracy_mean'],
    ['correlation', 'correlation_spearman'],
  ]) {
    const { dots, line } = figure(summary, `m-topics-${name}-by-step`);
    expect(dots.map(({ model }) => model)).toEqual(rows.map(({ model }) => model));
    expect(dots[2].x - dots[1].x).toBeCloseTo(2 * (dots[1].x - dots[0].x));
    const values = rows.map((row) => Number(row[key]));
    const slope = (at) => (dots[at].y - dots[0].y) / (values[at] - values[0]);
    expect(slope(3)).toBeCloseTo(slope(2));
    expect(slope(3)).toBeLessThan(0);
    expect(line!.match(/[ML]/g)).toHaveLength(3);
  }
});

test('the figure against size has only the last checkpoint, unless a glob matched several sizes', () => {
  const modelsIn = (tasks) => new Set(figure(summaryOf(tasks), 'model-size').dots.map(({ model }) => model));
  const large = named({ name: 'large' }, { parameters: 1e9 });
  expect(modelsIn([...checkpoints([200, 100]), large])).toEqual(new Set(['<m>@200', 'large']));
  expect(modelsIn([...checkpoints([1]), ...checkpoints([2], { parameters: 1e9 })]).size).toBe(2);
});

test.each([
  [{ labels: [] }, 2],
  [{ labelled: false }, 0],
  [{ prompts: numberedPrompts(1) }, 2],
])('a series on %j has %d figures and no NaN', (invention, figures) => {
  const html = renderPage(sweepReport(summaryOf(checkpoints([0, 1, 1000, undefined], invention))));
  expect(html.split('<script>')[0]).not.toMatch(/NaN|undefined|Infinity|null|<m>/);
  expect(parseHTML(html).document.querySelectorAll('#training svg')).toHaveLength(figures);
});

test("a named model is set beside the paper's numbers for its id", () => {
  const summary = summaryOf([named({ id: 'facebook/opt-1.3b', name: 'half' }, { builtIn: 'ag_news' })]);
  const table = summaryTables(summary).find(({ id }) => id === 'paper-correlations')!;
  expect(tableRecords(table)[0]).toMatchObject({ model: 'half', paper_model: 'OPT 1.3B' });
});
