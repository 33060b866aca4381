import { describe, expect, test } from 'vitest';
import { summariseTask } from '../../../lib/summary/summarise.js';
import { inventTask, numberedPrompts, type Invention } from '../../fixtures/analysis/invented-run.js';

const resultOf = (invention: Invention) => summariseTask(inventTask(invention)).result;

test('without labels there are perplexities and a selection, but no score, accuracy or correlation', () => {
  const result = resultOf({ labelled: false });
  const none = { r: null, p: null, reason: 'no labelled row' };
  expect(result.prompts[0]).toMatchObject({ perplexity: expect.any(Number), score: null, accuracy: null });
  expect(result.correlations).toEqual({
    score: { pearson: none, spearman: none },
    accuracy: { pearson: none, spearman: none },
  });
  expect(result.spell).toEqual({
    selected: result.rankings.lowestPerplexity.slice(0, 3),
    score: null,
    accuracy: null,
  });
  expect(result).toMatchObject({ averageAccuracy: null, bestHalfAccuracy: null, majorityBaseline: null });
});

test('a pool without seeds, steps or noisy flags is compared with its own average', () => {
  const result = resultOf({ prompts: numberedPrompts(8).map(({ text }) => ({ text })) });
  expect(result).toMatchObject({ poolSizes: [], withoutNoisy: null });
  expect(result.spell.accuracy).toMatchObject({ seeds: null, gainOverSeeds: null });
  expect(result.spell.accuracy?.gainOverPool.interval).toHaveLength(2);
});

test('ties in a ranking follow the pool’s order, from either end', () => {
  const task = inventTask({ prompts: numberedPrompts(7) });
  task.grid.contextTokens.fill(10);
  task.grid.contextLogprob.fill(-30);
  const { rankings } = summariseTask(task).result;
  expect(rankings.lowestPerplexity).toEqual([0, 1, 2, 3, 4]);
  expect(rankings.highestPerplexity).toEqual([0, 1, 2, 3, 4]);
});

test('truncation is counted by input, and merged tokens by cell', () => {
  const task = inventTask({ prompts: numberedPrompts(3), examples: 4 });
  task.grid.inputTruncated.fill(1, 3, 9);
  task.grid.labelMerged.set([0, 1, 1, 1, 0, 0, 1, 0]);
  const result = summariseTask(task).result;
  expect(result).toMatchObject({ truncatedInputs: 2, mergedCells: 3 });
  expect(result.warnings).toContain('2 of 4 inputs were cut to 768 tokens.');
  expect(result.warnings.at(-1)).toContain('In 3 of 12 cells');
});

test('a NaN is an error that names the model and the prompt, never a null', () => {
  const task = inventTask();
  task.grid.labelLogprobs[2] = NaN;
  expect(() => summariseTask(task)).toThrow(/lab\/small.*Prompt 1 on/);
});

test.each([
  ['{word} is “', true],
  ['{word} is “ ', true],
  ['{word} is "', true],
  ["{word} ('", true],
  ['“{word}” is', false],
  ['the opposite of "{word}"', false],
  ['{word} (', false],
])('the label of %s is quoted: %s', (text, quoted) => {
  expect(resultOf({ labels: [], prompts: [{ text }] }).prompts[0].quoted).toBe(quoted);
});

describe('collapse', () => {
  function predicting(choose: (row: number, prompt: number) => number, gold = (row: number) => row % 2) {
    const task = inventTask({ prompts: numberedPrompts(4), examples: 20 });
    task.sample.rows.forEach((row, index) => (row.gold = gold(index)));
    task.grid.labelLogprobs.fill(-5);
    for (let cell = 0; cell < 80; cell++)
      task.grid.labelLogprobs[cell * 2 + choose(Math.floor(cell / 4), cell % 4)] = -1;
    return summariseTask(task).result;
  }

  test('is reported where nearly every prediction is one label', () => {
    const result = predicting((row) => (row < 3 ? 0 : 1));
    expect(result).toMatchObject({ collapsed: true, collapsedPrompts: 4 });
    expect(result.warnings[0]).toContain('85% are "no"');
  });

  test('is reported where each prompt has its own favourite', () => {
    const result = predicting((_, prompt) => prompt % 2);
    expect(result).toMatchObject({ collapsed: true, commonestPrediction: { share: 0.5 } });
    expect(result.warnings[1]).toBe('No prompt beats always answering "yes" (50%).');
  });

  test('is not reported for right answers on skewed data', () => {
    const skewed = (row: number) => (row < 2 ? 1 : 0);
    expect(predicting(skewed, skewed)).toMatchObject({ collapsed: false, collapsedPrompts: 0, warnings: [] });
  });
});

test.each([
  [undefined, []],
  [0.04, []],
  [0.5, [expect.stringMatching(/rounding moves a token's log-probability by 0.5 .* float32/)]],
])('a rounding of %s is recorded, and warned of where it matters', (rounding, warnings) => {
  const task = inventTask({});
  task.grid.rounding = rounding;
  const { result } = summariseTask(task);
  expect(result.rounding).toBe(rounding);
  expect(result.warnings.filter((warning) => warning.includes('rounding'))).toEqual(warnings);
});
