import { expect, test } from 'vitest';
import { AnswerTally } from '../../../lib/summary/labelling.js';

test('either of two options with the right text is a right answer', () => {
  const tally = new AnswerTally(['A', 'B', 'C']);
  const row = { row: 1, input: 'How was it?', options: ['good', 'bad', 'good'], gold: 2 };
  for (const answer of [0, 1, 2]) tally.add(row, answer, 0.5, false);
  expect(tally.result().accuracy).toBeCloseTo(2 / 3);
});
