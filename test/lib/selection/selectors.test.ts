import { describe, expect, test } from 'vitest';
import { range } from '../../../lib/lists.js';

import { CALIBRATIONS, SELECTOR_NAMES, selectorNamed } from '../../../lib/selection/choices.js';
import { compareSelectors } from '../../../lib/selection/compare-selectors.js';
import { wholeSelection } from '../../../lib/selection/selection.js';
import { answersBy, measuredOf, reference } from './measured.js';

const measured = measuredOf(reference);
const close = (values) => values.map((value) => expect.closeTo(value, 10));

describe.each(CALIBRATIONS)('with the calibration %s, as in NumPy and SciPy', (calibration) => {
  const expected = reference.expected[calibration];

  test.each(SELECTOR_NAMES)('%s has its values and ranks by them', (by) => {
    const values = expected.merits[by];
    const order = range(values.length).sort((a, b) => values[b] - values[a]);
    const { ranking, selected } = wholeSelection(measured, { k: 2, by, calibration, raced: false }, null);
    expect(ranking.map(({ prompt }) => prompt)).toEqual(order.map((index) => `Prompt ${index}?`));
    const sign = by === 'perplexity' ? -1 : 1;
    expect(ranking.map(({ value }) => value)).toEqual(close(order.map((index) => sign * values[index])));
    expect(selected.map(({ context }) => context)).toEqual(
      order.slice(0, 2).map((index) => `{input}\nPrompt ${index}? Choices: billing, bug, sales. Answer:`),
    );
  });

  test('each choice is judged on the half that did not make it', () => {
    const { contenders, judgedRows } = compareSelectors(measured);
    const own = (name) => contenders.find((row) => row.choice === name && row.calibration === calibration);
    expect(judgedRows).toBe(11);
    for (const name of [...SELECTOR_NAMES, 'best'])
      expect([own(name).accuracy, ...own(name).interval], name).toEqual(close(expected.judged[name]));
    expect([own('average').accuracy, own('seeds').accuracy]).toEqual(
      close([expected.average, expected.seeds]),
    );
  });

  test('prompts together give their mean probabilities', () => {
    const { answers, probabilities } = answersBy(measured, calibration);
    expect([...probabilities]).toEqual(close(expected.joint.flat()));
    expect(answers).toEqual(expected.joint.map((row) => row.indexOf(Math.max(...row))));
  });
});

test('no selector beats hindsight, even where each half has its own best prompt', () => {
  // Each prompt is right on one half only, and has the lower perplexity on the other half, which chooses it.
  const [right, wrong] = [
    [-1, -2],
    [-2, -1],
  ];
  const scores = range(8).map((row) => (row % 2 ? [wrong, right] : [right, wrong]));
  const perplexity = range(8).map((row) => (row % 2 ? [10, 20] : [20, 10]));
  const { contenders } = compareSelectors(measuredOf({ scores, perplexity, gold: range(8).map(() => 0) }));
  const own = (name) =>
    contenders.find(({ choice, calibration }) => choice === name && calibration === 'none');
  expect(own('perplexity')).toMatchObject({ accuracy: 1, prompts: [1, 0] });
  expect(own('best')).toMatchObject({ accuracy: 1, prompts: [1, 0] });
  expect(own('average').accuracy).toBe(0.5);
});

test('a label whose probability underflows on every row is still calibrated', () => {
  const scores = [[[-1, -2000]], [[-1, -1990]]];
  expect(answersBy(measuredOf({ scores }), 'cbm').answers).toEqual([0, 1]);
});

test('nothing is compared without labels, or where all rows have one text', () => {
  expect(compareSelectors(measuredOf({ ...reference, gold: [] }))).toBeNull();
  expect(
    compareSelectors(measuredOf({ ...reference, inputs: reference.scores.map(() => 'same') })),
  ).toBeNull();
});

test('confidence is full for a prompt that wins every row, half for a tie, and absent for the last', () => {
  const perplexity = range(6).map((row) => [20 + row, 10 + row, 20 + row]);
  const tied = measuredOf({ perplexity, scores: perplexity.map((row) => row.map(() => [])) });
  const { selected } = wholeSelection(
    tied,
    { k: 5, by: 'perplexity', calibration: 'none', raced: false },
    null,
  );
  expect(selected.map(({ prompt, confidence }) => [prompt, confidence])).toEqual([
    ['Prompt 1?', 1],
    ['Prompt 0?', 0.5],
    ['Prompt 2?', null],
  ]);
});

test('selectors are named as in the papers too', () => {
  expect(['PPL', 'MI', 'MI_AG', 'ge-m'].map(selectorNamed)).toEqual(['perplexity', 'mi_a', 'mi_ag', 'ge_m']);
  expect(() => selectorNamed('perplexty')).toThrow(/no selector "perplexty".*perplexity/);
});

test('accuracy counts only labelled rows, and follows the calibration', () => {
  // The first prompt always says billing, but leans the right way on every row. The second misses the last label.
  const first = [
    [5, 0],
    [1, 0],
    [5, 0],
    [1, 0],
    [3, 0],
  ];
  const second = [
    [1, 0],
    [0, 1],
    [1, 0],
    [1, 0],
    [0, 1],
  ];
  const scores = first.map((own, row) => [own, second[row]]);
  const task = measuredOf({ scores, gold: [0, 1, 0, 1] });
  const rankBy = (calibration) =>
    wholeSelection(task, { k: 1, by: selectorNamed('accuracy'), calibration, raced: false }, null);
  expect(rankBy('none')).toMatchObject({
    labelledRows: 4,
    ranking: [
      { prompt: 'Prompt 1?', value: 0.75 },
      { prompt: 'Prompt 0?', value: 0.5 },
    ],
  });
  expect(rankBy('cbm').ranking).toMatchObject([{ prompt: 'Prompt 0?', value: 1 }, { value: 0.75 }]);
  expect(compareSelectors(task).contenders.map(({ choice }) => choice)).not.toContain('accuracy');
});
