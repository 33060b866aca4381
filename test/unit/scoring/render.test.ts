import { expect, test } from 'vitest';
import { layOut } from '../../../lib/scoring/layout.js';
import { renderContext } from '../../../lib/scoring/render.js';

test('a classification context has the input, the prompt and the choices, filled in one pass', () => {
  const frame = { kind: 'classification' as const, labels: ['a', '{input}'] };
  expect(renderContext(frame, 'Why {choices} $&?', '{prompt} $1 {constructor}')).toBe(
    '{prompt} $1 {constructor}\nWhy {choices} $&? Choices: a, {input}. Answer:',
  );
});

test('a word prompt gets its word, in either case, and its language', () => {
  const frame = { kind: 'word' as const, language: 'French' };
  expect(renderContext(frame, '{Word}, or {word}, in {language} is \n', 'éa {word}')).toBe(
    'Éa {word}, or éa {word}, in French is',
  );
});

test.each([
  ...['“', '‘', '«', '(', '[', '{', '"', "'", '("', '\n"'].map((end) => [`x is ${end}`, '']),
  ...['is', 'is:', '”', 'said"', "dogs'", ')', '“"'].map((end) => [`x ${end}`, ' ']),
  ['"', ''],
])('after %j the label follows %j', (context, separator) => {
  const { labelled } = layOut({ kind: 'word' }, '{word}', { input: context, target: 'y' });
  expect(labelled).toEqual([`${context}${separator}y`]);
});

test("a task's own separator replaces the rule", () => {
  expect(layOut({ kind: 'word', separator: '\n' }, '{word} “', { input: 'x', target: 'y' }).labelled).toEqual(
    ['x “\ny'],
  );
});
