import { randomLcg } from 'd3-random';
import { expect, test } from 'vitest';
import { range } from '../../../lib/lists.js';
import { emptyGrid } from '../../../lib/scoring/grid.js';
import { summarise, summariseTask } from '../../../lib/summary/summarise.js';
import { scoredTask } from '../../fixtures/analysis/scored-task.js';

const resultOf = (...args: Parameters<typeof scoredTask>) => summariseTask(scoredTask(...args)).result;
const predicted = (golds, predictions, options = 2) =>
  golds.map((gold, row) => ({
    gold,
    scores: range(options).map((option) => (option === predictions[row] ? -1 : -2)),
  }));
const withHits = (right, rows, options = 2) =>
  predicted(
    range(rows).map(() => 0),
    range(rows).map((row) => Number(row >= right)),
    options,
  );

test("f1 and mcc are scikit-learn's", () => {
  const metrics = ['f1', 'mcc'];
  const binary = resultOf(predicted([1, 1, 1, 0, 0, 0, 0, 1], [1, 0, 1, 0, 1, 1, 0, 1]), { metrics });
  expect(binary.metrics.f1).toBeCloseTo(0.6666666666666666, 12);
  expect(binary.metrics.mcc).toBeCloseTo(0.2581988897471611, 12);
  const three = resultOf(predicted([0, 1, 2, 2, 1, 0, 2], [0, 2, 2, 2, 1, 1, 0], 3), { metrics });
  expect(three.metrics).toEqual({ mcc: expect.closeTo(0.34375, 12) });
  expect(three.warnings).toContain('Left out: f1, since it needs two classes.');
  expect(resultOf(predicted([0, 1], [0, 0]), { metrics }).metrics).toEqual({ f1: 0, mcc: 0 });
});

test('the harness counts a twin of the right option, and a row without one, as wrong', () => {
  const rows = [
    { options: ['same', 'same'], gold: 1, right: [1], scores: [-1, -1] },
    { right: [], scores: [-1, -2] },
    { gold: 0, right: [0, 1], scores: [-2, -1] },
  ];
  expect(resultOf(rows, { metrics: ['acc'] }).metrics.acc).toBeCloseTo(1 / 3, 12);
});

test('acc_norm divides by characters, and acc_bytes by bytes', () => {
  const rows = [{ options: ['abc', '東京'], gold: 1, scores: [-3, -4] }];
  expect(resultOf(rows, { metrics: ['acc', 'acc_norm', 'acc_bytes'] }).metrics).toEqual({
    acc: 0,
    acc_norm: 0,
    acc_bytes: 1,
  });
});

test("bits per byte counts the separator that each row's own text brings", () => {
  const rows = ['He said', 'He said “'].map((input) => ({
    input,
    options: ['né', 'x'],
    gold: 0,
    scores: [-7 * Math.LN2, -1],
  }));
  expect(resultOf(rows).bitsPerByte).toBeCloseTo(14 / (4 + 3), 12);
});

test('an interval holds the true accuracy about 95 times in 100, and is never empty', () => {
  const random = randomLcg(5);
  const covers = range(150).filter(() => {
    const [low, high] = resultOf(withHits(range(60).filter(() => random() < 0.4).length, 60)).metricIntervals
      .acc;
    return low <= 0.4 && 0.4 <= high;
  });
  expect(covers.length).toBeGreaterThan(135);
  // scipy.stats.binomtest(0, 20).proportion_ci()
  expect(resultOf(withHits(0, 20)).metricIntervals.acc).toEqual([0, expect.closeTo(0.1684334709830182, 9)]);
});

function summaryOf(tasks, groups, missing = []) {
  const planned = tasks.map(({ task }) => ({ model: 'model', task }));
  const facts: any = { planned, groups, missing };
  return summarise(facts, tasks.map(summariseTask));
}

test('a group averages as it says, and counts as one task of the suite', () => {
  const of = (task, rows) => scoredTask(rows, { task, metrics: ['acc'] });
  const tasks = [of('a', withHits(9, 10)), of('b', withHits(15, 30)), of('c', withHits(10, 20, 4))];
  const group = (bySize) => ({
    name: 'g',
    children: ['a', 'b'],
    tasks: ['a', 'b'],
    metrics: [{ name: 'acc', bySize }],
  });
  expect(summaryOf(tasks, [group(false)]).groups[0].metrics.acc).toBeCloseTo(0.7, 12);
  const { groups, suite, results } = summaryOf(tasks, [group(true)]);
  expect(groups).toMatchObject([
    { model: 'model', name: 'g', examples: 40, metrics: { acc: expect.closeTo(0.6, 12) } },
  ]);
  expect(suite[0].tasks).toEqual(['g', 'c']);
  expect(suite[0].accuracy).toBeCloseTo(((0.6 - 0.5) / 0.5 + (0.5 - 0.25) / 0.75) / 2, 12);
  expect(suite[0].bitsPerByte).toBeCloseTo((groups[0].bitsPerByte + results[2].bitsPerByte) / 2, 12);
  // From the three tasks' binomial variances.
  const error =
    Math.hypot(
      (0.25 * Math.sqrt(0.09 / 10)) / 0.5,
      (0.75 * Math.sqrt(0.25 / 30)) / 0.5,
      Math.sqrt(0.25 / 20) / 0.75,
    ) / 2;
  const [low, high] = suite[0].accuracyInterval;
  expect((high - low) / (3.92 * error)).toBeCloseTo(1, 0.5);

  const unfinished = summaryOf(tasks.slice(1), [group(true)], [{ model: 'model', task: 'a' }]);
  expect([unfinished.groups, unfinished.suite]).toEqual([[], []]);
});

test("a completion has no accuracy where a server doesn't tell the top tokens", () => {
  const task = scoredTask([{ scores: [-1] }]);
  const grid = emptyGrid(1, 1, 1);
  grid.labelLogprobs[0] = -2;
  const sample = { ...task.sample, rows: [{ input: 'a', target: 'b', row: 1 }] };
  const { result } = summariseTask({
    ...task,
    kind: 'completion',
    frame: { ...task.frame, kind: 'completion' },
    sample,
    grid,
  });
  expect([result.metrics, result.prompts[0].accuracy]).toEqual([{ perplexity: Math.exp(2) }, null]);
  expect(result.warnings[0]).toMatch(/^Left out: acc, since the server/);
});
