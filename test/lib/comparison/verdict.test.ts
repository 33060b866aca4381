import { randomLcg, randomNormal } from 'd3-random';
import { describe, expect, test } from 'vitest';
import { compareResult } from '../../../lib/comparison/compare-result.js';
import { comparisonRules } from '../../../lib/comparison/comparison.js';
import { detectable } from '../../../lib/comparison/detectable.js';
import { accuracyEvidence, scoreEvidence } from '../../../lib/comparison/evidence.js';
import { passagesOf } from '../../../lib/comparison/passages.js';
import { judge } from '../../../lib/comparison/verdict.js';
import { range } from '../../../lib/lists.js';
import { inventTask, numberedPrompts } from '../../fixtures/analysis/invented-run.js';

const RULES = comparisonRules({});
const random = randomLcg(1);
const normal = randomNormal.source(random)();

/** Of `rows`, so many turn wrong and so many right. Tasks with other `from`s share no row. */
const flips = (rows, lost, gained = 0, from = 0) =>
  accuracyEvidence(
    range(rows).map((row) => ({
      passage: from + row,
      base: Number(row < lost || row >= lost + gained),
      run: Number(row >= lost),
    })),
  );
const scores = (
  rows,
  fallOf,
  { kind = 'choice', base = -5, from = 0, answerOf = (row) => row, tokens = 1 }: any = {},
) =>
  scoreEvidence(
    range(rows).map((row) => ({
      passage: from + row,
      base,
      run: base - fallOf(row),
      answer: answerOf(row),
      tokens,
    })),
    kind,
  );
const wobble = (row) => (row % 2 ? 1 : -1);
const judged = (tasks, rules = {}) =>
  judge(
    tasks.map((evidence, task) => ({
      model: 'm',
      baseModel: 'm',
      task: `t${task}`,
      evidence: [evidence].flat(),
    })),
    { ...RULES, ...rules },
  );
const verdicts = (tasks, rules?) => judged(tasks, rules).results.map(({ verdict }) => verdict);

test.each([
  [30, 1, {}, 'inconclusive'],
  [100, 6, {}, 'inconclusive'],
  [100, 7, {}, 'regression'],
  [100, 7, { errorRate: 0.001 }, 'inconclusive'],
  [100, 7, { maxDrop: 0.07 }, 'passed'],
  [100, 8, { maxDrop: 0.07 }, 'regression'],
  [10_000, 150, {}, 'passed'],
  [100, 0, { maxDrop: 0 }, 'passed'],
  [100, 100, { maxDrop: 1 }, 'passed'],
])('%i rows of which %i are lost, with %j: %s', (rows, lost, rules, verdict) => {
  expect(verdicts([flips(rows, lost)], rules)).toEqual([verdict]);
});

test('the examples that an inconclusive fall asks for do settle it', () => {
  const [{ examplesNeeded }] = judged([flips(100, 9, 5)]).results;
  const times = Math.ceil(examplesNeeded! / 100);
  expect(verdicts([flips(100 * times, 9 * times, 5 * times)])).toEqual(['regression']);
  expect(verdicts([flips(25 * times, 2.25 * times, 1.25 * times)])).toEqual(['inconclusive']);
});

test('the error rate is shared among the tasks', () => {
  const steady = range(59).map((task) => flips(100, 0, 0, 100 * (task + 1)));
  expect(verdicts([flips(100, 8), ...steady])[0]).toBe('inconclusive');
  expect(verdicts([flips(100, 20), ...steady])[0]).toBe('regression');
});

test.each([1, 6])(
  '%i tasks of heavy-tailed noise raise at most 1 false alarm in 100, even with no limit',
  (tasks) => {
    const noise = () => normal() / Math.max(0.02, Math.abs(normal()));
    const task = (from) => {
      const changed = range(30).filter(() => random() < 0.4);
      const lost = changed.filter(() => random() < 0.5).length;
      return [flips(30, lost, changed.length - lost, from), scores(30, noise, { from })];
    };
    const alarms = range(1000).filter(() =>
      verdicts(
        range(tasks).map((at) => task(30 * at)),
        { maxDrop: 0 },
      ).includes('regression'),
    );
    expect(alarms.length).toBeLessThanOrEqual(10);
  },
);

describe('pooling', () => {
  test.each([
    ['accuracy', (from) => flips(100, 5, 1, from)],
    ['score', (from) => scores(100, (row) => 0.2 + wobble(row), { from })],
  ])('catches a fall in %s that no task shows alone, unless the tasks are the same rows', (measure, task) => {
    expect(verdicts([task(0)])).toEqual(['inconclusive']);
    const { results, pooled } = judged(range(6).map((at) => task(100 * at)));
    expect(pooled).toMatchObject([
      { tasks: 6, verdict: 'regression', checks: [{ measure, fall: expect.closeTo(0.04) }] },
    ]);
    expect(results[0]).toMatchObject({ regression: true, judgedBy: measure, checks: [{ pooled: true }] });
    expect(verdicts(range(6).map(() => task(0)))).not.toContain('regression');
  });

  test('keeps models apart', () => {
    const all = range(6).map((at) => ({
      model: `m${at}`,
      baseModel: 'm',
      task: 't',
      evidence: [flips(100, 5, 1, 100 * at)],
    }));
    expect(judge(all, RULES)).toMatchObject({ pooled: [], results: all.map(() => ({ regression: false })) });
  });
});

describe("the right answers' score", () => {
  const lessSure = (from = 0) => scores(100, (row) => 1 + wobble(row) / 2, { from });

  test.each([
    ['stayed', 0, 0, 'regression'],
    ['clearly rose', 0, 10, 'passed'],
    ['rose by a row', 4, 5, 'inconclusive'],
  ])('falls, and accuracy %s', (_, lost, gained, verdict) => {
    expect(verdicts([[flips(100, lost, gained), lessSure()]])).toEqual([verdict]);
  });

  test("is excused by the model's accuracy on its other tasks, but not where a task has no accuracy", () => {
    const words = scores(100, (row) => 1 + wobble(row) / 2, { kind: 'word', from: 200 });
    expect(verdicts([[flips(100, 0), lessSure()], [flips(100, 0, 20, 100), lessSure(100)], words])).toEqual([
      'passed',
      'passed',
      'regression',
    ]);
  });

  test.each([
    ['choice', -50, 0.9, 'passed'],
    ['choice', -50, 1.1, 'regression'],
    ['choice', -0.001, 0.019, 'passed'],
    ['word', -50, 0.02, 'passed'],
    ['word', -50, 0.021, 'regression'],
  ])('of a %s task at %f falls by %f: %s', (kind, base, fall, verdict) => {
    expect(verdicts([scores(50, (row) => fall + wobble(row) / 1000, { kind, base })])).toEqual([verdict]);
  });

  test.each([
    ['one label gains what the other loses', [1.5, -0.5], 'inconclusive'],
    ['both labels drift', [0.4, 0.3], 'inconclusive'],
    ['both labels collapse', [3, 2.5], 'regression'],
  ])('%s, in a thousand rows', (_, shifts, verdict) => {
    const evidence = scores(1000, (row) => shifts[row % 2] + 0.3 * normal(), { answerOf: (row) => row % 2 });
    const [result] = judged([evidence]).results;
    expect([result.verdict, result.examplesNeeded ?? null]).toEqual([verdict, null]);
  });

  test.each([
    ['two answers that go from sure to absurd', 2, (row) => 8 + wobble(row), {}, 'regression'],
    ['two answers that slip', 2, (row) => 1 + wobble(row) / 2, {}, 'inconclusive'],
    ['one answer that slips', 1, () => 2, {}, 'inconclusive'],
    ['one long document that loses 3%', 1, () => 360, { base: -12_000, tokens: 3000 }, 'regression'],
    ['one short document that loses 3%', 1, () => 12, { base: -400, tokens: 100 }, 'inconclusive'],
  ])('%s', (_, rows, fallOf, options, verdict) => {
    expect(verdicts([scores(rows, fallOf, options)])).toEqual([verdict]);
  });
});

test('a fall of the size that checkpoints usually move by is chance, however many rows show it', () => {
  const history = range(8).map((night) => 0.8 + 0.025 * wobble(night));
  expect(judged([{ ...flips(1000, 50), history }]).results).toMatchObject([
    { verdict: 'inconclusive', examplesNeeded: null },
  ]);
  expect(verdicts([{ ...flips(1000, 200), history }])).toEqual(['regression']);
  expect(verdicts([{ ...flips(1000, 900), history: [1, 0, 1, 0, 1, 0, 1] }])).toEqual(['regression']);
});

describe('rows that are not independent', () => {
  const story = (number) =>
    `Story ${number}. ${`It rained on day ${number}, and the river rose. `.repeat(5)}`;
  const asked = (row) => `What happened at ${row} o'clock?`;

  test.each([
    ['a field', (row) => ({ input: '', fields: { passage: story(row % 4), question: asked(row) } }), 4],
    ['one text', (row) => ({ input: story(row % 4) + asked(row) }), 4],
    ['repeats', (row) => ({ input: `word ${row % 4}`, target: String(row) }), 4],
    ['a shared instruction', (row) => ({ input: story(0) + asked(row), fields: { note: story(1) } }), 40],
    [
      'a stock question',
      (row) => ({ input: `Which is true of ${row % 2}?`, options: [asked(row), 'None.'] }),
      40,
    ],
    [
      'short fields',
      (row) => ({ input: '', fields: { a: String(10 + (row % 4)), b: String(row % 11) } }),
      40,
    ],
  ])('%s', (_, rowOf, passages) => {
    expect(new Set(passagesOf(range(40).map(rowOf))).size).toBe(passages);
  });

  test('count once, as do the prompts of a row', () => {
    const verdictOf = (passageOf, lost, prompts = 1) => {
      const [base, run] = [0, lost].map((wrong) => {
        const task = inventTask({ examples: 200, prompts: numberedPrompts(prompts) });
        task.sample.rows.forEach((row, at) => {
          Object.assign(row, { gold: 0, fields: { passage: story(passageOf(at)) } });
          for (const prompt of range(prompts))
            task.grid.labelLogprobs.set([-1, at < wrong ? 0 : -2], 2 * (at * prompts + prompt));
        });
        return task;
      });
      return judge([compareResult(base, run) as any], RULES).results[0].verdict;
    };
    expect(verdictOf((row) => row, 20)).toBe('regression');
    expect(verdictOf((row) => Math.floor(row / 10), 20)).toBe('inconclusive');
    expect(verdictOf((row) => row, 5, 30)).toBe('inconclusive');
  });
});

test('a fall that a task is said to detect is found about four times in five', () => {
  const sampled = (examples, labels?) => inventTask({ examples, labels, prompts: numberedPrompts(1) });
  const rateOf = (task) =>
    range(300).filter(() => verdicts([task()], { maxDrop: 0 })[0] === 'regression').length / 300;
  const [{ smallestFall, examplesNeeded }] = detectable([sampled(400)], RULES, 1);
  const ofAccuracy = rateOf(() => {
    const draws = range(400).map(() => random());
    const gained = draws.filter((draw) => draw < 0.05).length;
    return [
      flips(400, draws.filter((draw) => draw > 0.95 - smallestFall!).length, gained),
      scores(2, () => 0),
    ];
  });
  const [words] = detectable([sampled(100, [])], RULES, 1);
  const ofWords = rateOf(() =>
    scores(100, () => 0.5 * normal() - Math.log1p(-words.smallestFall!), { kind: 'word' }),
  );
  for (const rate of [ofAccuracy, ofWords]) expect(Math.abs(rate - 0.8)).toBeLessThan(0.08);
  expect(detectable([sampled(examplesNeeded)], RULES, 1)[0].smallestFall).toBeCloseTo(0.02, 3);
  expect(detectable([sampled(3), inventTask({ labelled: false })], RULES, 1)).toMatchObject([
    { measure: 'accuracy', smallestFall: null },
    { measure: null, examples: 0 },
  ]);
});

test.each([0, 1, NaN])('an error rate of %f is refused', (errorRate) => {
  expect(() => comparisonRules({ errorRate })).toThrow('write 0.01');
});

test.each([
  ['a few points, which another label partly gains', 200, 100, 'inconclusive'],
  ['the same points, which no label gains', 100, 0, 'regression'],
  ['all its rows, and another gains its own', 700, 300, 'regression'],
])('of a thousand rows, one label loses %s', (_, lost, gained, verdict) => {
  const rows = range(1000).map((row) => ({
    passage: row,
    answer: Number(row < 700),
    base: Number(row < 700),
    run: Number(row >= lost && row < 700 + gained),
  }));
  expect(verdicts([accuracyEvidence(rows)])).toEqual([verdict]);
});

test("a small shift in one task's rows needs the other tasks' word, where there are any", () => {
  const shifted = (from, nats) => scores(1000, (row) => nats + wobble(row), { kind: 'word', from });
  const steady = [1, 2, 3].map((task) => scores(1000, (row) => wobble(row) / 10, { from: 1000 * task }));
  expect(verdicts([shifted(0, 0.2)])).toEqual(['regression']);
  expect(verdicts([shifted(0, 0.2), shifted(1000, 0.2)])).toEqual(['regression', 'regression']);
  expect(verdicts([shifted(0, 0.12), ...steady])[0]).toBe('inconclusive');
  expect(verdicts([shifted(0, 0.5), ...steady])[0]).toBe('regression');
});

test('a trade between labels in a few rows still says how many examples to add', () => {
  const rows = range(30).map((row) => ({
    passage: row,
    answer: row % 2,
    base: Number(row !== 1),
    run: Number(row !== 0 && row !== 2),
  }));
  expect(judged([accuracyEvidence(rows)]).results[0].examplesNeeded).toBeGreaterThan(300);
});
