import { expect, test } from 'vitest';
import { documentOf, exampleRow, promptOf } from '../../lib/harness/rows.js';
import { cellPrompt } from '../../lib/prompts/cell-prompt.js';
import { renderCell } from '../../lib/prompts/render.js';
import { layOut } from '../../lib/scoring/layout.js';

const facts: any = { task: 'own', delimiter: ' ' };
const choosing = (contexts, answers, rest) => ({
  contexts,
  requests: answers.map((answer, at) => [contexts.length > 1 ? at : 0, answer]),
  ...rest,
});

test.each([
  [
    'a lead and braces',
    choosing(['Q: {a}\nA: x\n\nQ: {b}\nA:\n'], [' y', ' {z}'], {
      text: 'Q: {b}\nA:\n',
      choices: ['y', '{z}'],
      gold: 1,
    }),
  ],
  [
    'a text that a prefix follows',
    choosing(['Q: b? The answer'], [' y', ' z'], { text: 'Q: b?', choices: ['y', 'z'], gold: 'z' }),
  ],
  [
    'a context for each option',
    choosing(['Shown.\n\nThe cup ', 'Shown.\n\nThe {shelf}'], ['  broke.', '  broke.'], {
      text: null,
      choices: ['The cup ', 'The {shelf}'],
      gold: 0,
    }),
  ],
])('a row with %s gives the same requests again', (_, written) => {
  const frame: any = { kind: 'choice', separator: '', harness: { delimiter: ' ' } };
  const questions = renderCell(frame, cellPrompt(promptOf([written])), exampleRow(facts, written, 0));
  const texts = questions.map((question) => layOut(question, ''));
  expect(texts.flatMap(({ labelled }) => labelled)).toEqual(
    written.requests.map(([at, answer]) => written.contexts[at] + answer),
  );
  for (const { context } of texts) expect(context).toBe(context.trimEnd());
});

test.each([
  [1, { gold: 1 }],
  [true, { gold: 1 }],
  ['b', { gold: 1 }],
  [2, { gold: 2, right: [2] }],
  [[1, 2, 9], { gold: 1, right: [1, 2] }],
  [-1, { right: [] }],
  [null, { right: [] }],
  ['1', { right: [] }],
])('the gold %j is read as the harness reads it', (gold, expected) => {
  const row = exampleRow(
    facts,
    choosing(['Q'], [' a', ' b', ' a'], { text: 'Q', choices: ['a', 'b', 'a'], gold }),
    0,
  );
  expect({ gold: row.gold, right: row.right }).toEqual(expected);
});

test('a target that is no text names its row', () => {
  expect(() => exampleRow(facts, choosing(['Q'], [7], { text: 'Q', choices: null }), 4)).toThrow(
    'The task "own", row 5: the target is 7',
  );
});

test("a rolling task's own Python is taken only where it gives counts", () => {
  const row = (judge) =>
    ({ document: 'text', judged: [-1, -2].map((value) => [value, judge(value)]) }) as any;
  expect(
    documentOf(
      facts,
      row((value) => ({ bits_per_byte: [value, 9] })),
      0,
    ).size,
  ).toEqual({ bytes: 9 });
  for (const judge of [
    (value) => ({ bits_per_byte: [2 * value, 9] }),
    (value) => ({ bits_per_byte: [value, -value] }),
    (value) => ({ loss: value }),
  ])
    expect(() => documentOf(facts, row(judge), 0)).toThrow('judges its rows with its own Python');
});
