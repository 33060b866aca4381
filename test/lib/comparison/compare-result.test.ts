import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { compareResult } from '../../../lib/comparison/compare-result.js';
import { judge } from '../../../lib/comparison/verdict.js';
import { describeFalls } from '../../../lib/report/tables/falls.js';
import { emptyGrid } from '../../../lib/scoring/grid.js';
import { inventTask, numberedPrompts } from '../../fixtures/analysis/invented-run.js';

/** A task whose label scores are `scores(input, prompt)`. A row is [input, gold]; no labels make a word task. */
function task(rows, scores, { prompts = ['p'], labels = ['yes', 'no'], tokens = 10, logprob = -20 } = {}) {
  const grid = emptyGrid(rows.length, prompts.length, labels.length || 1);
  grid.contextTokens.fill(tokens);
  grid.contextLogprob.fill(logprob);
  grid.labelLogprobs.set(rows.flatMap(([input]) => prompts.flatMap((prompt) => scores(input, prompt))));
  const invented = inventTask({ labels, prompts: prompts.map((text) => ({ text })), examples: 1 });
  const gold = labels.length > 0 ? 'gold' : 'target';
  const sample = {
    ...invented.sample,
    rows: rows.map(([input, label], row) => ({ input, [gold]: label, row })),
  };
  return { ...invented, sample, grid };
}

function compare(base, run, maxDrop = 0.02): any {
  const result = compareResult(base, run);
  return 'reason' in result ? result : judge([result], { maxDrop, errorRate: 0.01 }).results[0];
}
const YES = [-1, -2];
const NO = [-3, -1];
const allYes = (count) => Array.from({ length: count }, (_, row) => [String(row), 0]);
/** Wrong on the first `count` rows of `allYes`. */
const wrongOn = (count) => (input) => (Number(input) < count ? NO : YES);

test('only shared examples and prompts count, wherever they stand', () => {
  const base = task(
    [
      ['a', 0],
      ['b', 0],
      ['gone', 1],
      ['c', 1],
    ],
    () => YES,
    { prompts: ['old', 'p', 'q'] },
  );
  const run = task(
    [
      ['c', 1],
      ['new', 0],
      ['b', 0],
      ['a', 0],
    ],
    (input, prompt) => (prompt === 'q' || input === 'new' ? NO : YES),
    { prompts: ['q', 'p'], logprob: -30 },
  );
  const result = compare(base, run);
  // The base is right on a and b with both prompts. The run is with p, and with q on c alone.
  expect(result.accuracy).toMatchObject({
    base: expect.closeTo(4 / 6),
    run: 3 / 6,
    difference: expect.closeTo(-1 / 6),
  });
  expect(result.score).toMatchObject({ base: expect.closeTo(-8 / 6), run: expect.closeTo(-11 / 6) });
  expect(result.perplexity.difference).toBeCloseTo(Math.exp(3) - Math.exp(2), 9);
  expect(result.changedPredictions).toMatchObject({
    cells: 3,
    share: 0.5,
    examples: 3,
    moves: [{ from: 'yes', to: 'no', cells: 3 }],
  });
  expect(result.prompts).toEqual([
    { prompt: 'q', index: 0, accuracy: -1 / 3, score: -1, changed: 1 },
    { prompt: 'p', index: 1, accuracy: 0, score: 0, changed: 0 },
  ]);
  expect(result).toMatchObject({ examples: 3, judgedBy: 'accuracy', verdict: 'inconclusive' });
  expect(result.notes).toEqual([
    'Compared on 3 shared examples: the base has 4, the run 4.',
    'Compared on 2 shared prompts: the base has 3, the run 2.',
  ]);
});

test('a repeated input counts as often as both runs have it', () => {
  const base = task(
    [
      ['0', 0],
      ['0', 0],
      ['0', 0],
      ['1', 0],
    ],
    () => YES,
  );
  const run = task(
    [
      ['0', 0],
      ['1', 0],
      ['0', 0],
      ['1', 0],
    ],
    wrongOn(1),
  );
  expect(compare(base, run)).toMatchObject({ examples: 3, accuracy: { base: 1, run: 1 / 3 } });
});

test('the means agree with plain sums over random grids', () => {
  const accuracyOf = ({ grid, sample }, rows, prompts) => {
    let right = 0;
    for (let row = 0; row < rows; row++) {
      for (let prompt = 0; prompt < prompts; prompt++) {
        const scores = [...grid.labelLogprobs.subarray((row * grid.prompts + prompt) * 3).subarray(0, 3)];
        if (scores.indexOf(Math.max(...scores)) === sample.rows[row].gold) right++;
      }
    }
    return right / rows / prompts;
  };
  const size = fc.record({
    examples: fc.integer({ min: 1, max: 12 }),
    prompts: fc.integer({ min: 1, max: 5 }),
    seed: fc.nat(1e6),
  });
  const property = fc.property(size, size, (a, b) => {
    const [base, run] = [a, b].map((own) =>
      inventTask({ ...own, prompts: numberedPrompts(own.prompts), labels: ['x', 'y', 'z'] }),
    );
    const [before, after] = [base, run].map((own) =>
      accuracyOf(own, Math.min(a.examples, b.examples), Math.min(a.prompts, b.prompts)),
    );
    const { accuracy } = compare(base, run);
    expect([accuracy.base, accuracy.run, accuracy.difference]).toEqual(
      [before, after, after - before].map((value) => expect.closeTo(value, 12)),
    );
  });
  fc.assert(property, { seed: 1, numRuns: 40 });
});

describe('intervals', () => {
  test("follow the binomial's quantiles, however many prompts repeat the evidence", () => {
    const intervalWith = (prompts) =>
      compare(task(allYes(400), wrongOn(100), { prompts }), task(allYes(400), wrongOn(140), { prompts }))
        .accuracy.interval;
    // scipy.stats.binom.ppf([0.975, 0.025], 400, 0.1) is 52 and 29. Unpaired, the interval would be twice as wide.
    const [low, high] = intervalWith(['p']);
    expect(Math.abs(low + 52 / 400)).toBeLessThan(0.006);
    expect(Math.abs(high + 29 / 400)).toBeLessThan(0.006);
    expect(intervalWith(['p', 'q', 'r', 's'])).toEqual([low, high]);
  });

  test('are absent with one example', () => {
    expect(
      compare(task(allYes(1), wrongOn(0)), task(allYes(1), wrongOn(1))).accuracy.interval,
    ).toBeUndefined();
  });
});

describe('a regression', () => {
  test('is never a gain', () => {
    expect(compare(task(allYes(10), wrongOn(9)), task(allYes(10), wrongOn(0))).regression).toBe(false);
  });

  test("of a word task is a fall in the word's probability by more than that share", () => {
    const words = (probability) =>
      task(
        [
          ['hot', 'cold'],
          ['up', 'down'],
        ],
        () => [Math.log(probability)],
        { labels: [] },
      );
    expect(compare(words(0.01), words(0.0051), 0.5)).toMatchObject({
      judgedBy: 'score',
      regression: false,
      accuracy: null,
      changedPredictions: null,
    });
    expect(compare(words(0.01), words(0.0049), 0.5).regression).toBe(true);
  });
});

test('without labels, changed predictions are reported and nothing is judged', () => {
  const rows = [['0'], ['1'], ['2'], ['3']];
  expect(compare(task(rows, wrongOn(0)), task(rows, wrongOn(3)))).toMatchObject({
    judgedBy: null,
    regression: false,
    accuracy: null,
    score: null,
    changedPredictions: { cells: 3, share: 0.75 },
  });
});

test('unlabelled rows count for changed predictions alone', () => {
  const rows = [['0'], ['1', 0]];
  expect(compare(task(rows, wrongOn(0)), task(rows, wrongOn(1)))).toMatchObject({
    labelledExamples: 1,
    accuracy: { difference: 0 },
    changedPredictions: { share: 0.5 },
  });
});

test('labels are matched by their words, and other words are not compared', () => {
  const base = task([['a', 0]], () => YES);
  const reordered = compare(
    base,
    task([['a', 1]], () => NO, { labels: ['no', 'yes'] }),
  );
  expect(reordered).toMatchObject({
    accuracy: { difference: 0 },
    changedPredictions: { cells: 0 },
    perplexity: null,
  });
  const reworded = compare(
    base,
    task([['a', 0]], () => YES, { labels: ['true', 'false'] }),
  );
  expect(reworded).toMatchObject({
    accuracy: { difference: 0 },
    changedPredictions: null,
    checks: [{ measure: 'accuracy' }],
  });
  expect(
    compare(
      base,
      task([['a', 1]], () => YES),
    ).notes,
  ).toEqual([expect.stringContaining('gold label differs on 1 example')]);
});

test('perplexities of two tokenizers are not compared', () => {
  const result = compare(
    task(allYes(3), () => YES),
    task(allYes(3), () => YES, { tokens: 12 }),
  );
  expect(result).toMatchObject({
    perplexity: null,
    score: { difference: 0 },
    notes: [expect.stringContaining('Perplexities are not compared')],
  });
});

test('results with nothing in common say why', () => {
  const base = task([['a', 0]], () => YES);
  expect(
    compare(
      base,
      task([['b', 0]], () => YES),
    ).reason,
  ).toContain('share no example');
  expect(
    compare(
      base,
      task([['a', 0]], () => YES, { prompts: ['q'] }),
    ).reason,
  ).toContain('share no prompt');
  expect(
    compare(
      base,
      task([['a', 'b']], () => [-1], { labels: [] }),
    ).reason,
  ).toContain('another kind');
});

describe('the other kinds of task', () => {
  function ofKind(kind, scores, tokens, top: number[] = []) {
    const own: any = task(
      scores.map((_, row) => [String(row), `answer ${row}`]),
      (input) => [scores[input]],
      { labels: [] },
    );
    own.grid.labelTokens.set(tokens);
    own.grid.labelTop.set(top);
    return { ...own, kind };
  }

  test("a text is judged by its loss, however unequal its documents' lengths", () => {
    const tokens = Array.from({ length: 12 }, (_, row) => 20 * 2 ** (row / 2));
    const text = (rise) =>
      ofKind(
        'text',
        tokens.map((count, row) => -3 * count * (1 + rise * (row % 2 ? 1.2 : 0.8))),
        tokens,
      );
    expect(compare(text(0), text(0.015))).toMatchObject({
      verdict: 'passed',
      accuracy: null,
      changedPredictions: null,
    });
    const fallen = compare(text(0), text(0.03));
    expect(describeFalls({ verdict: 'regression', results: [fallen] } as any)).toEqual([
      expect.stringMatching(/adds 3\.1% to the loss\.$/),
    ]);
  });

  test('a completion turns wrong, and where a server tells no top tokens only its score counts', () => {
    const completion = (top) =>
      ofKind('completion', Array(20).fill(-2), Array(20).fill(1), Array(20).fill(top));
    expect(compare(completion(1), completion(0))).toMatchObject({
      regression: true,
      changedPredictions: { moves: [{ from: 'right', to: 'wrong', cells: 20 }] },
    });
    expect(compare(completion(1), completion(-1))).toMatchObject({
      verdict: 'passed',
      judgedBy: 'score',
      accuracy: null,
    });
  });
});
