import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { renderPage } from '../../../lib/report/page/page.js';
import { summaryTables } from '../../../lib/report/tables/all.js';
import { correlationCell } from '../../../lib/report/tables/columns.js';
import { tableRecords, withoutBlankColumns } from '../../../lib/report/tables/table.js';
import { sweepReport } from '../../../runs/sweep/report.js';
import { inventTask, summaryOf } from '../../fixtures/analysis/invented-run.js';
import { fullSummary } from '../../fixtures/report/runs.js';

const summary = fullSummary();
const tables = summaryTables(summary);
const records = (id: string) => tableRecords(tables.find((table) => table.id === id)!);

test('docs/report.md lists exactly the tables that there are, and their columns have distinct keys', () => {
  const docs = readFileSync(new URL('../../../docs/report.md', import.meta.url), 'utf8');
  const listed = [
    ...docs
      .split('## Tables')[1]
      .split('\n#')[0]
      .matchAll(/^\| `([\w-]+)`/gm),
  ].map(([, id]) => id);
  const seeded = summaryOf([0, 1].map((seed) => ({ ...inventTask({}), seed })));
  const results = summary.results.map((result, trainingStep) => ({ ...result, series: 'all', trainingStep }));
  const [first] = summary.results;
  results.push({
    ...first,
    task: 'one',
    prompts: first.prompts.slice(0, 1),
    byGroup: [{ ...first, group: 'a' }],
  });
  const groups = [{ ...first, name: 'all', children: [], tasks: [] }];
  const provenance = {
    spellsweep: ['1'],
    torch: [],
    transformers: [],
    python: [],
    devices: [],
    seeds: [],
    data: [],
  };
  const all = summaryTables({ ...summary, results, groups, provenance, seedSpreads: seeded.seedSpreads });
  expect(all.map(({ id }) => id)).toEqual(listed);
  for (const { columns } of all) expect(new Set(columns.map(({ key }) => key)).size).toBe(columns.length);
});

test.each([
  [-0.63, 0.001, '**-0.63', 'strong-negative'],
  [-0.2, 0.00625, '*-0.20', 'weak-negative'],
  [-0.001, 0.99, '0.00', 'weak-negative'],
  [0.19, 0.05, '0.19', 'weak-positive'],
  [0.21, 0.049, '*0.21', 'strong-positive'],
])('r = %d with p = %d reads %s, shaded %s', (r, p, text, shade) => {
  expect(correlationCell({ r, p }, 0.00625)).toMatchObject({ value: r, text, shade });
});

test('Table 5 holds the tasks other than translation, unrounded', () => {
  const [news] = summary.results;
  expect(records('correlations').map(({ task }) => task)).toEqual(['news', 'antonyms', 'news', 'antonyms']);
  expect(records('correlations')[0]).toEqual({
    model: 'lab/small',
    task: 'news',
    score_pearson: news.correlations.score.pearson.r,
    score_spearman: news.correlations.score.spearman.r,
    accuracy_pearson: news.correlations.accuracy?.pearson.r,
    accuracy_spearman: news.correlations.accuracy?.spearman.r,
    average_accuracy: news.averageAccuracy,
    best_half_accuracy: news.bestHalfAccuracy,
  });
});

test('the paper’s numbers are for the same model where it has one, else for its largest', () => {
  expect(records('paper-correlations').filter(({ measure }) => measure === 'accuracy')).toMatchObject([
    { paper_model: 'OPT 175B', paper_pearson: -0.77, paper_spearman: -0.81, paper_average_accuracy: 0.575 },
    { paper_model: 'OPT 1.3B', paper_pearson: -0.56, paper_spearman: -0.49, paper_best_half_accuracy: 0.376 },
  ]);
  expect(records('translation').slice(0, 2)).toMatchObject([
    { language: 'fra', paper_model: 'OPT 175B', paper_pearson: -0.48 },
    { language: 'jpn', paper_model: 'BLOOM 176B', paper_spearman: -0.26 },
  ]);
  expect(records('spell')[0]).toMatchObject({ paper_selected: 0.684, paper_seeds: 0.619, paper_gain: 0.065 });
  expect(records('noisy')[0]).toMatchObject({
    after_prompts: 11,
    paper_before_spearman: -0.68,
    paper_after_spearman: -0.54,
  });
  expect(records('pools')[0]).toMatchObject({ step_0: 4, step_1: 12, paper_step_1: 23, paper_step_2: 108 });
  expect(records('paper-prompts')[1]).toMatchObject({
    prompt: 'What is this article about?',
    run_accuracy: summary.results[0].prompts[3].accuracy,
    paper_accuracy: 0.524,
  });
});

test('seeds stand beside what was made from them', () => {
  expect(records('seeds').slice(1, 3)).toMatchObject([
    { paraphrases: 4, example: 'Prompt 5 on {word} is “' },
    { paraphrases: 0, example: null },
  ]);
});

test('a user’s own word task has no column of the paper’s or for accuracy, whatever its name', () => {
  const own = summaryTables(summaryOf([inventTask({ task: 'antonyms', labels: [] })])).map(
    withoutBlankColumns,
  );
  const keys = own.flatMap(({ columns }) => columns.map(({ key }) => key));
  expect(keys.filter((key) => /paper_|accuracy/.test(key))).toEqual([]);
  expect(keys).toContain('score_spearman');
});

test('a stored summary of format 1 still gives its report', async () => {
  const stored = JSON.parse(
    readFileSync(new URL('../../fixtures/report/summary-v1.json', import.meta.url), 'utf8'),
  );
  expect(stored.formatVersion).toBe(1);
  const html = renderPage(sweepReport(stored));
  for (const { prompt, perplexity } of stored.results[0].prompts) {
    expect(html).toContain(`${prompt}\nperplexity ${perplexity.toFixed(2)}`);
  }
});
