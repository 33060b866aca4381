import { readFileSync } from 'node:fs';
import { randomLcg, randomNormal } from 'd3-random';
import { expect, test } from 'vitest';
import { choosePrompts } from '../../../lib/ensemble/choose-prompts.js';
import { fitEnsemble } from '../../../lib/ensemble/fit-ensemble.js';
import { applyFit } from '../../../lib/ensemble/fit.js';
import { builtInPool, labelWords } from '../../../lib/ensemble/pool.js';
import { distinct, range } from '../../../lib/lists.js';
import { packagePath } from '../../../lib/paths.js';
import { gridPart, likeliest } from '../../../lib/scoring/grid.js';
import { compareSelectors } from '../../../lib/selection/compare-selectors.js';
import { gridOf, measuredOf } from '../selection/measured.js';

/** Made by test/reference/ensemble_values.py. */
const reference = JSON.parse(readFileSync(packagePath('test/fixtures/ensemble.json'), 'utf8'));

/** Each prompt has a bias for each label, noise of its own, and its strength on the row's gold label. */
function madeUp(gold, labels, strengths, noise = 1) {
  const normal = randomNormal.source(randomLcg(0.5))();
  const biases = strengths.map(() => range(labels).map(() => 3 * normal() - 20));
  return gold.map((own) =>
    strengths.map((strength, prompt) =>
      biases[prompt].map((bias, label) => bias + strength * Number(label === own) + noise * normal()),
    ),
  );
}

function accuracyOf(grid, gold, known = []) {
  const probabilities = applyFit(fitEnsemble(grid, known), grid);
  return gold.filter((own, row) => likeliest(probabilities, row, grid.labels) === own).length / gold.length;
}

test.each(reference.cases)('the prompts and probabilities are those of NumPy: %#', (expected: any) => {
  const grid = gridOf(reference.scores);
  expect(choosePrompts(grid, expected.known)).toEqual(expected.kept);
  const kept = gridPart(grid, range(grid.examples), expected.kept);
  const neutral = gridPart(gridOf(reference.contentFree), range(3), expected.kept);
  expect([...applyFit(fitEnsemble(kept, expected.known, neutral, expected.priors), kept)]).toEqual(
    expected.probabilities.flat().map((value) => expect.closeTo(value, 6)),
  );
});

test('prompts that say little, and copies of a kept one, are left out', () => {
  const gold = range(60).map((row) => row % 3);
  const scores = madeUp(gold, 3, [0, 0, 4, 3, 3, 0, 3, 3, 3]).map((row) => [...row, row[2], row[2]]);
  expect(choosePrompts(gridOf(scores))).toEqual([2, 3, 4, 6, 7, 8]);
});

test('known labels leave out a prompt that is sure and wrong', () => {
  const gold = range(60).map((row) => row % 3);
  const grid = gridOf(madeUp(gold, 3, [-5, 2, 2, 2, 2, 2, 2]));
  expect(choosePrompts(grid)).toContain(0);
  expect(choosePrompts(grid, gold.slice(0, 20))).not.toContain(0);
});

test.each([
  ['one class of 90%', (row) => [1, 2][row % 20] ?? 0],
  ['two classes of four', (row) => row % 2],
  ['one class alone', () => 2],
])('a file with %s is not made equal, and its rare classes are not given up', (_, goldOf) => {
  const gold = range(1000).map(goldOf);
  const scores = madeUp([...gold, ...range(8).map(() => -1)], 4, [2, 2, 2, 2]);
  const [grid, neutral] = [gridOf(scores.slice(0, 1000)), gridOf(scores.slice(1000))];
  const probabilities = applyFit(fitEnsemble(grid, [], neutral), grid);
  for (const label of distinct(gold)) {
    const rows = range(1000).filter((row) => gold[row] === label);
    expect(
      rows.filter((row) => likeliest(probabilities, row, 4) === label).length / rows.length,
    ).toBeGreaterThanOrEqual(0.85);
  }
});

test('where the scores say nothing, known labels lead to the commonest label', () => {
  const gold = range(200).map((row) => Number(row % 5 === 0));
  const grid = gridOf(madeUp(gold, 2, [0, 0, 0, 0]));
  expect(accuracyOf(grid, gold)).toBeLessThan(0.6);
  expect(accuracyOf(grid, gold, gold.slice(0, 40))).toBeGreaterThan(0.75);
});

test('labels may outnumber the rows', () => {
  const gold = range(40).map((row) => (row * 7) % 50);
  expect(accuracyOf(gridOf(madeUp(gold, 50, [5, 5])), gold)).toBeGreaterThan(0.9);
});

test('with very many labels, one prompt is kept and only its bias is taken out', () => {
  const gold = range(20);
  const grid = gridOf(madeUp(gold, 500, [9, 20]));
  const kept = gridPart(grid, gold, choosePrompts(grid));
  expect(fitEnsemble(kept)).toMatchObject({
    method: 'mean',
    warnings: [expect.stringMatching(/500 labels/)],
  });
  expect([kept.prompts, accuracyOf(kept, gold)]).toEqual([1, 1]);
});

test('scores that never vary divide nothing by zero', () => {
  const grid = gridOf(madeUp(range(30), 4, [0, 0], 0));
  expect(choosePrompts(grid)).toEqual([0, 1]);
  expect(Math.max(...applyFit(fitEnsemble(grid), grid))).toBeLessThan(0.5);
});

test("in a sweep, the ensemble is fitted on one half without its labels, and judged on the other's", () => {
  const gold = range(120).map((row) => Math.floor(row / 2) % 3);
  const scores = madeUp(
    gold,
    3,
    range(8).map(() => 1.2),
  );
  const figures = (own, labels, name) =>
    compareSelectors(
      measuredOf({ scores: own, perplexity: own.map((row) => row.map(() => 9)), gold: labels }),
    )
      .contenders.filter(({ choice }) => choice === name)
      .map(({ accuracy }) => accuracy);
  const [plain, calibrated] = figures(scores, gold, 'ensemble');
  expect(plain).toBe(calibrated);
  expect(plain).toBeGreaterThan(Math.max(...figures(scores, gold, 'best')) + 0.1);
  expect(
    figures(
      scores,
      gold.map((label) => (label + 1) % 3),
      'ensemble',
    )[0],
  ).toBeLessThan(0.1);
  // Only a fit that saw the odd rows could take out a bias that they alone have.
  const shifted = scores.map((row, at) => row.map(([first, ...rest]) => [first + 30 * (at % 2), ...rest]));
  expect(figures(shifted, gold, 'ensemble')[0]).toBeLessThan(0.6);
});

test('the built-in pools suit the model and the labels', async () => {
  const labelled = (words) => words.map((word) => ({ value: word, word }));
  const wordsFor = async (words, chat = false) =>
    (await builtInPool({ labels: labelled(words), chat }))[0].words;
  expect(await wordsFor(['Sports', 'HR', 'iPhone'])).toEqual(['sports', 'HR', 'iPhone']);
  expect(await wordsFor(['sports', 'HR', 'iPhone'], true)).toEqual(['Sports', 'HR', 'iPhone']);
  expect(await wordsFor(['Apple', 'apple'])).toBeUndefined();
  const lists = async (count) =>
    (await builtInPool({ labels: labelled(range(count).map(String)), chat: true })).some(({ text }) =>
      text.includes('{choices}'),
    );
  expect([await lists(4), await lists(77)]).toEqual([true, false]);
  expect(labelWords(['card_not_working', 'MeanOfTransportation', 'iPhone', 'a_b', 'a b'])).toEqual([
    'card not working',
    'mean of transportation',
    'iPhone',
    'a_b',
    'a b',
  ]);
});
