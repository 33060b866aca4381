// A model without perplexity, such as an encoder-decoder, from its stored cells to the report.
import { tableFromIPC } from 'apache-arrow';
import { expect, test } from 'vitest';
import { compareResult } from '../../../lib/comparison/compare-result.js';
import { cellRows, promptRows } from '../../../lib/export/rows.js';
import { summaryFigures } from '../../../lib/report/figures/all.js';
import { findingOf } from '../../../lib/report/page/finding.js';
import { renderPage } from '../../../lib/report/page/page.js';
import { checkModel, SELECTOR_NAMES } from '../../../lib/selection/choices.js';
import { racedSelection } from '../../../lib/selection/raced-selection.js';
import { wholeSelection } from '../../../lib/selection/selection.js';
import { decodeShard, encodeShard } from '../../../lib/store/shards.js';
import { sweepReport } from '../../../runs/sweep/report.js';
import { inventTask, summaryOf, type Invention } from '../../fixtures/analysis/invented-run.js';

function withoutPerplexity(invention: Invention = {}) {
  const task = inventTask({ model: 'lab/t5', ...invention });
  task.model.noPerplexity = true;
  task.grid.contextLogprob.fill(NaN);
  return task;
}

const [causal, t5] = [inventTask({ effect: 3 }), withoutPerplexity({ effect: 3 })];
const mixed = summaryOf([t5, causal]);

test('a shard holds nulls, and keeps which answers were garbled', () => {
  const { grid } = withoutPerplexity();
  grid.answerGarbled[3] = 1;
  const rectangle = { examples: { list: 'e', from: 0, to: 30 }, prompts: { list: 'p', from: 0, to: 20 } };
  const bytes = encodeShard(grid, rectangle, {});
  expect(tableFromIPC(bytes).getChild('context_logprob')?.nullCount).toBe(600);
  expect(decodeShard(bytes, { ...rectangle, key: 'shard' }, 2)).toEqual(grid);
  expect(summaryOf([{ ...t5, grid }]).results[0].warnings.join()).toMatch(/In 1 of 600 cells the tokenizer/);
});

test('all that rests on perplexity is null or empty, and the rest is as for any model', () => {
  const [own, other] = mixed.results;
  expect(own.prompts).toEqual(other.prompts.map((prompt) => ({ ...prompt, perplexity: null })));
  const undefinedFor = { r: null, p: null, reason: 'the model gives no perplexity' };
  expect(own).toMatchObject({
    correlations: { score: { spearman: undefinedFor }, accuracy: { pearson: undefinedFor } },
    correlationsAtFixedLength: { score: { spearman: undefinedFor } },
    perplexityAgainstLength: { pearson: undefinedFor },
    rankings: { lowestPerplexity: [], highestPerplexity: [], highestPerplexityTenth: [] },
    spell: { selected: [], score: null, accuracy: null },
    bonferroni: null,
    accuracySpread: other.accuracySpread,
  });
  expect(own.selectors?.contenders).toEqual(
    other.selectors?.contenders.filter(({ choice }) => choice !== 'perplexity'),
  );
  expect(other).toEqual(summaryOf([causal]).results[0]);
  expect(mixed.spellAverages.map(({ model }) => model)).toEqual(['lab/small']);
  expect(mixed.modelOverlaps).toMatchObject([{ byPerplexity: null, byAccuracy: 10 }]);
});

test('exports have nulls', async () => {
  async function* tasks() {
    yield await Promise.resolve(t5);
  }
  for await (const row of cellRows('run', tasks()).rows)
    expect([row.perplexity, row.context_logprob]).toEqual([null, null]);
  expect(promptRows('run', mixed.results).rows[0].perplexity).toBeNull();
});

test('the report says why, draws no empty plot, and keeps the other model’s finding', () => {
  const { headline, details } = findingOf(mixed);
  expect(headline).toBe(findingOf(summaryOf([causal])).headline);
  expect(details).toContain('There is no perplexity for lab/t5, and so nothing that rests on it.');
  expect(summaryFigures(mixed).filter(({ id }) => id.includes('t5'))).toEqual([]);

  const languages = ['fra', 'deu'].map((language) =>
    withoutPerplexity({ task: 'words', labels: [], language }),
  );
  const alone = summaryOf([t5, ...languages]);
  expect(alone.languageOverlaps).toMatchObject([{ byPerplexity: null, byScore: 10 }]);
  expect(findingOf(alone).details.join()).toMatch(/There is no perplexity for lab\/t5/);
  for (const summary of [mixed, alone]) {
    const page = renderPage(sweepReport(summary)).replace(/<script>.*<\/script>/s, '');
    expect(page).not.toMatch(/NaN|undefined|null|Infinity/);
    expect(page).toContain('Prompt 19 on');
  }
});

test('a comparison is judged by accuracy, and says why it has no perplexities', () => {
  expect(compareResult(t5, withoutPerplexity({ bias: 9 }))).toMatchObject({
    evidence: [{ measure: 'accuracy' }, { measure: 'score' }],
    perplexity: null,
    notes: ['Perplexities are not compared: lab/t5 gives none.'],
  });
});

test('select refuses perplexity and names the other selectors, which choose as for any model', () => {
  const others = SELECTOR_NAMES.filter((by) => by !== 'perplexity');
  expect(() => checkModel(t5, { by: 'perplexity', calibration: 'none' })).toThrow(others.join(', '));
  const race = (task, spec) => {
    const steps = racedSelection(task, spec);
    for (let step = steps.next(); ; step = steps.next()) if (step.done) return step.value;
  };
  for (const by of others) {
    const spec = { k: 1, by, calibration: 'none' as const, raced: by === 'le' || by === 'mdl_m' };
    checkModel(t5, spec);
    const [own, other] = [t5, causal].map((task) =>
      spec.raced ? race(task, spec) : wholeSelection(task, spec, null),
    );
    const without = (figures) => figures && { ...figures, perplexity: null };
    expect(own.ranking).toEqual(
      other.ranking.map((prompt) => ({ ...without(prompt), measured: without(prompt.measured) })),
    );
  }
});
