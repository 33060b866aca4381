import { expect, test } from 'vitest';
import { render } from '../../../lib/prompts/render.js';
import { layOut } from '../../../lib/scoring/layout.js';

test('a classification context has the input, the prompt and the choices, filled in one pass', () => {
  const frame = { kind: 'classification' as const, labels: ['a', '{input}'] };
  expect(render(frame, 'Why {choices} $&?', { input: '{prompt} $1 {constructor}' }).context).toBe(
    '{prompt} $1 {constructor}\nWhy {choices} $&? Choices: a, {input}. Answer:',
  );
});

test('a word prompt gets its word, in either case, and its language', () => {
  const frame = { kind: 'word' as const, language: 'French' };
  expect(render(frame, '{Word}, or {word}, in {language} is \n', { input: 'éa {word}' }).context).toBe(
    'Éa {word}, or éa {word}, in French is',
  );
});

test.each([
  ...['“', '‘', '«', '(', '[', '{', '"', "'", '("', '\n"'].map((end) => [`x is ${end}`, '']),
  ...['is', 'is:', '”', 'said"', "dogs'", ')', '“"'].map((end) => [`x ${end}`, ' ']),
  ...[...'「『（【《〈„‚‹⟨¿：。、，？！」）'].map((end) => [`x${end}`, '']),
  ...['「"', '："'].map((end) => [`x${end}`, '']),
  ...[...'»›⟩は字Ａ１'].map((end) => [`x${end}`, ' ']),
  ['"', ''],
])('after %j the label follows %j', (context, separator) => {
  const { labelled } = layOut(render({ kind: 'word' }, '{word}', { input: context, target: 'y' }), undefined);
  expect(labelled).toEqual([`${context}${separator}y`]);
});

test("a task's own separator replaces the rule", () => {
  expect(layOut(render({ kind: 'word' }, '{word} “', { input: 'x', target: 'y' }), '\n').labelled).toEqual([
    'x “\ny',
  ]);
});
