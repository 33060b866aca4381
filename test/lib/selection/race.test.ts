import { randomLcg, randomNormal } from 'd3-random';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { simulate } from '../../../bench/simulated-races.js';
import { measuredPart } from '../../../lib/analysis/measured-task.js';
import { lowest, range } from '../../../lib/lists.js';
import { Race } from '../../../lib/selection/race.js';
import { racedSelection, racingOrder } from '../../../lib/selection/raced-selection.js';
import { wholeSelection } from '../../../lib/selection/selection.js';
import { withoutOverlap } from '../../../runs/select/race.js';
import { selectionFinding, standingOf } from '../../../runs/select/result.js';
import { measuredOf } from './measured.js';

const SPEC = { k: 3, by: 'perplexity', calibration: 'none', raced: true } as const;

/** Rows differ far more than prompts do, and with a heavy tail. */
function perplexities(rows, prompts, seed) {
  const normal = randomNormal.source(randomLcg(seed))();
  const effects = range(prompts).map(() => 0.15 * normal());
  return range(rows).map(() => {
    const level = 4 + 0.6 * normal();
    return effects.map((effect) => Math.exp(level + effect + 0.03 * normal()));
  });
}

function race(table, k, tolerance = 0) {
  const own = new Race(table[0].length, table.length, k, tolerance);
  while (own.active.length > 0)
    own.finishRound((prompt, rows) => table.slice(0, rows).map((row) => row[prompt]));
  return own;
}

const exhaustive = (table, k) =>
  lowest(
    table[0].map((_, prompt) => table.reduce((sum, row) => sum + row[prompt], 0)),
    k,
  );

function task(rows, prompts, labelled, seed = 1) {
  const normal = randomNormal.source(randomLcg(seed + 1))();
  const scores = range(rows).map(() => range(prompts).map((prompt) => [prompt * normal(), normal()]));
  const gold = range(labelled).map((row) => row % 2);
  return measuredOf({ scores, gold, perplexity: perplexities(rows, prompts, seed) });
}

function play(measured, spec: any = SPEC) {
  const steps = racedSelection(measured, spec);
  const asked = [];
  let step = steps.next();
  for (; !step.done; step = steps.next()) asked.push(step.value);
  return { asked, selection: step.value };
}

test.each([
  { shape: 'normal', prompts: 60, rows: 40, k: 1 },
  { shape: 'normal', prompts: 4, rows: 500, k: 3 },
  { shape: 'skewed', prompts: 20, rows: 100, k: 1 },
] as const)('at most 5% of near-tied races end wrong: $shape, $prompts × $rows, k = $k', (pool) => {
  expect(simulate({ ...pool, races: 200 }).wrong).toBeLessThanOrEqual(0.05);
});

test('where prompts differ, a race needs a small part of the grid', () => {
  const { wrong, cells } = simulate({
    shape: 'skewed',
    prompts: 108,
    rows: 1000,
    k: 3,
    races: 40,
    spread: 0.12,
  });
  expect(wrong).toBeLessThanOrEqual(0.05);
  expect(cells).toBeLessThan(0.06);
});

test('a prompt is dropped on either side of the threshold that SciPy gives', () => {
  // On 8 of 12 rows, the only round that tests, the first row's leader of two has 4/5 of the error rate.
  // Its losses span 10, so the unseen row costs 1. After the first row, the gaps are m and m ± 1 three times.
  // So t = (m + 1/11 − 1/7) / √(7/6/7 × 4/11), and t.ppf(0.96, 6) = 2.1043, which m = 0.5700 reaches.
  const gaps = (m) => [1, m, ...range(6).map((row) => m + (-1) ** row)];
  const active = (m) => {
    const own = new Race(2, 12, 1);
    own.finishRound((prompt) => gaps(m).map((gap, row) => 10 * (row % 2) + prompt * gap));
    return own.active;
  };
  expect([active(0.569), active(0.571)]).toEqual([[0, 1], []]);
});

test('a race states its error rate', () => {
  const { selection } = play(task(20, 4, 0));
  expect(selection.errorRate).toBe(0.05);
  expect(selectionFinding(selection).details[0]).toContain('or another order, is at most 5%');
});

test('garbled rows that no round would reach decide a race as they decide the whole sample', () => {
  // The first prompt leads by 10% on every sound row, and loses all that on two garbled ones.
  const perplexity = range(200).map((row) =>
    row % 100 === 99 ? [9000, 3000, 4000] : [90, 100, 130].map((own, prompt) => own + ((row + prompt) % 3)),
  );
  const measured = measuredOf({ scores: perplexity.map((row) => row.map(() => [0, 0])), perplexity });
  const { selection } = play(measured, { ...SPEC, k: 1 });
  const whole = wholeSelection(measured, { ...SPEC, k: 1 }, null);
  expect(selection.ranking.map(({ prompt }) => prompt)).toEqual(whole.ranking.map(({ prompt }) => prompt));
  expect(selection.selected[0].value / whole.selected[0].value).toBeCloseTo(1, 2);
  expect(selection.ranking.map(({ examples }) => examples)).toEqual([10, 10, 200]);
  expect(selection).toMatchObject({ errorRate: 0.05, tails: { extremeRows: 2, hasSpikes: false } });
});

test('a race that sees spikes scores more, is seldom wrong, and states no error rate', () => {
  const pool = {
    shape: 'rare spikes',
    prompts: 20,
    rows: 300,
    k: 1,
    races: 30,
    spread: 0.05,
    tolerance: 0.01,
  } as const;
  expect(simulate(pool).wrong).toBeLessThanOrEqual(0.05);
  const measured = task(400, 12, 0);
  const cells = ({ ranking }) => ranking.reduce((sum, { examples }) => sum + examples, 0);
  const calm = cells(play(measured).selection);
  measured.grid.contextLogprob[14] *= 1.5;
  const { selection } = play(measured);
  expect([selection.errorRate, cells(selection) > 1.5 * calm]).toEqual([undefined, true]);
  expect(selectionFinding(selection).details[0]).toContain('its chance of error is not known');
  expect(play(task(200, 12, 0), { ...SPEC, by: 'le' }).selection.errorRate).toBeUndefined();
});

test('any race ends with every prompt ranked once, and ties follow the pool', () => {
  const tables = fc.integer({ min: 1, max: 7 }).chain((prompts) =>
    fc.array(fc.array(fc.integer({ min: 1, max: 3 }), { minLength: prompts, maxLength: prompts }), {
      minLength: 1,
      maxLength: 40,
      size: 'max',
    }),
  );
  const property = fc.property(tables, fc.integer({ min: 1, max: 9 }), (table, k) => {
    const { ranking, reached } = race(table, k);
    expect(ranking.toSorted()).toEqual(range(table[0].length));
    if (reached.every((rows) => rows === table.length)) expect(ranking).toEqual(exhaustive(table, Infinity));
  });
  fc.assert(property, { seed: 1 });
  expect(
    race(
      range(50).map((row) => [row, row, row]),
      2,
    ),
  ).toMatchObject({ ranking: [0, 1, 2], reached: [50, 50, 50] });
});

test('only the prompts that tie for a selected rank are scored on every row', () => {
  const table = range(1000).map((row) => [-9 - (row % 3), row % 2, (row + 1) % 2, 9 + (row % 3)]);
  expect([1, 2, 4].map((k) => race(table, k).reached)).toEqual([
    [8, 8, 8, 8],
    [8, 1000, 1000, 8],
    [8, 1000, 1000, 8],
  ]);
});

test('a tolerance ends a tie early, and never covers a gap beyond it', () => {
  const table = range(1000).map((row) => [
    90 + (row % 3),
    100 + (row % 2),
    100 + ((row + 1) % 2),
    110 + (row % 5),
  ]);
  expect(race(table, 2).reached).toEqual([8, 1000, 1000, 8]);
  expect(Math.max(...race(table, 2, 0.01).reached)).toBeLessThan(30);
  const pool = {
    shape: 'normal',
    prompts: 6,
    rows: 300,
    k: 2,
    races: 200,
    tolerance: 0.01,
    gap: 0.0101,
  } as const;
  expect(simulate(pool).wrong).toBeLessThanOrEqual(0.05);
});

test('the tolerance means the same for losses below zero', () => {
  const table = range(1000).map((row) => [-100 - (row % 2), -100 - ((row + 1) % 2)]);
  expect(race(table, 1, 0.01).reached[0]).toBeLessThan(30);
});

/** The first 8 rows are three times as hard. The first prompt wins clearly, and the next two all but tie. */
function hardStart() {
  const perplexity = range(200).map((row) =>
    [80, 100 + (-1) ** row, 100.1, 160, 130].map(
      (own, prompt) => (own + (prompt === 0 ? row % 2 : 0)) * (row < 8 ? 3 : 1),
    ),
  );
  return measuredOf({ scores: perplexity.map((row) => row.map(() => [0, 0])), perplexity });
}

test('a prompt that stopped on hard rows shows what all rows would give it', () => {
  const measured = hardStart();
  const { selection } = play(measured, { ...SPEC, k: 2 });
  const { ranking, selected } = selection;
  expect(ranking.map(({ examples }) => examples)).toEqual([200, 200, 200, 8, 8]);
  expect(ranking[3].measured.value).toBeCloseTo(390);
  // Over all rows, each prompt's mean is 1.08 times that on the easy ones.
  const expected = [80.5, 100, 100.1, 130, 160].map((mean) => expect.closeTo(1.08 * mean, 3));
  expect(ranking.map(({ value }) => value)).toEqual(expected);
  expect(ranking.map(({ perplexity }) => perplexity)).toEqual(expected);
  expect(ranking[3].gap).toBeCloseTo(1.08 * 49.5);
  expect(standingOf(selection, selected[0])).toMatch(/^perplexity 86.94 on 200 rows, ahead/);
  expect(standingOf(selection, selected[1])).toMatch(/^perplexity 108.00 on 200 rows, ahead/);
});

test('prompts within the tolerance are called tied', () => {
  const { selection } = play(hardStart(), { ...SPEC, k: 2, tolerance: 0.02 });
  expect(selection.selected.map(({ tiedWithNext }) => tiedWithNext)).toEqual([false, true]);
  expect(standingOf(selection, selection.selected[1])).toContain('tied with the next prompt within 2%');
  expect(selectionFinding(selection).details[0]).toContain(
    'over 2% worse than one ranked below it is at most 5%',
  );
});

test('any race ranks by the values that it shows, and reads no more than it said it might', () => {
  const races = fc.record({
    seed: fc.integer({ min: 1, max: 1e6 }),
    k: fc.integer({ min: 1, max: 4 }),
    by: fc.constantFrom('perplexity', 'le', 'mdl_m'),
    tolerance: fc.constantFrom(0, 0.01, 0.2),
  });
  const cellsOf = (parts) =>
    new Set(
      parts.flatMap(({ rows, prompts }) =>
        rows.flatMap((row) => prompts.map((prompt) => `${row} ${prompt}`)),
      ),
    );
  const property = fc.property(races, ({ seed, ...spec }) => {
    const measured = task(70, 8, 70, seed);
    const { asked, selection } = play(measured, { ...SPEC, ...spec });
    const values = selection.ranking.map(({ value }) => (spec.by === 'perplexity' ? value : -value));
    expect(values.every(Number.isFinite)).toBe(true);
    expect(values).toEqual(values.toSorted((a, b) => a - b));
    const longest = Math.max(...selection.ranking.map(({ examples }) => examples));
    for (const own of selection.ranking.filter(({ examples }) => examples === longest))
      expect(own.value).toBeCloseTo(own.measured.value, 9);
    const read = cellsOf(asked);
    asked.forEach(({ atMost }, round) => {
      const bound = cellsOf([...asked.slice(0, round), ...atMost]);
      expect([...read].filter((cell) => !bound.has(cell))).toEqual([]);
    });
  });
  fc.assert(property, { seed: 1, numRuns: 20 });
});

test('labelled rows are spread through the race', () => {
  const rows = range(8).map((row) => ({ input: 'x', row, gold: row < 2 ? 0 : undefined }));
  expect(racingOrder(rows)).toEqual([2, 0, 3, 4, 5, 1, 6, 7]);
  expect(racingOrder(rows.slice(2))).toEqual(range(6));
});

test.each(['perplexity', 'le', 'mdl_m'] as const)(
  'a race by %s reads only the cells that it asked for',
  (by) => {
    const whole = task(200, 12, 120);
    const { asked, selection } = play(whole, { ...SPEC, by });
    const names = ({ selected }) => selected.map(({ prompt }) => prompt);
    expect(names(selection)).toEqual(names(wholeSelection(whole, { ...SPEC, by }, null)));

    const cells = withoutOverlap(asked).flatMap(({ rows, prompts }) =>
      rows.flatMap((row) => prompts.map((prompt) => row * 12 + prompt)),
    );
    const read = new Set(cells);
    expect(read.size).toBe(cells.length);
    expect(read.size).toBeLessThan(200 * 12);
    const partial = measuredPart(whole, { rows: range(200), prompts: range(12) });
    for (const cell of range(200 * 12).filter((cell) => !read.has(cell))) {
      partial.grid.contextLogprob[cell] = NaN;
      partial.grid.labelLogprobs.fill(NaN, cell * 2, cell * 2 + 2);
    }
    expect(play(partial, { ...SPEC, by }).selection).toEqual(selection);
  },
);

test('after a race, selectors are judged on labelled texts that they did not see', () => {
  const measured = task(200, 12, 200);
  measured.sample.rows[199].input = measured.sample.rows[0].input;
  const { asked, selection } = play(measured);
  expect(asked.at(-1).rows).toEqual(range(40).map((row) => row + 159));
  const { accuracy, prompts } = selection.comparison.contenders.find(({ choice }) => choice === 'mi_a');
  const right = asked.at(-1).rows.filter((row) => {
    const [first, second] = measured.grid.labelLogprobs.slice((row * 12 + prompts[0]) * 2);
    return Number(second > first) === row % 2;
  });
  expect(accuracy).toBe(right.length / 40);
});

test('the winner of a race is judged only on rows that its race did not reach', () => {
  const choices = (measured) => play(measured).selection.comparison.contenders.map(({ choice }) => choice);
  const measured = task(200, 12, 200);
  expect(choices(measured)).toContain('raced');
  // Two prompts that tie for first place race to the last row.
  for (const row of range(200)) measured.grid.contextLogprob.fill(-1, row * 12, row * 12 + 2);
  expect(choices(measured)).not.toContain('raced');
});
