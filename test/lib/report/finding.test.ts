import { expect, test } from 'vitest';
import { findingOf } from '../../../lib/report/page/finding.js';
import { inventTask, summaryOf, type Invention } from '../../fixtures/analysis/invented-run.js';

const [HELPS, HURTS, ABSENT] = [{ effect: 3 }, { effect: -3 }, { effect: 0 }];
const finding = (inventions: Invention[], facts = {}) =>
  findingOf(
    summaryOf(
      inventions.map((invention, index) => inventTask({ task: `task${index}`, ...invention })),
      facts,
    ),
  );

test.each([
  [
    [HELPS],
    /^Prompts of lower perplexity did significantly better on task0 with lab\/small \(Spearman -0\.9/,
  ],
  [[HURTS], /did significantly worse on task0/],
  [[ABSENT], /did neither significantly better nor worse on task0/],
  [
    [HELPS, HELPS, ABSENT],
    /^Over 3 tasks, prompts of lower perplexity did significantly better with lab\/small\.$/,
  ],
  [[HELPS, HURTS], /^Over 2 tasks, .* neither significantly better nor worse with lab\/small\.$/],
  [[{ labelled: false }], /could not be tested \(no labelled row\)\.$/],
])('%j reads %s', (inventions, headline) => {
  expect(finding(inventions).headline).toMatch(headline);
});

test('results that differ are named, and so is an effect that grows with size', () => {
  const sized = [ABSENT, HELPS].flatMap((effect, size) =>
    ['a', 'b', 'c'].map((task, at) => ({
      ...effect,
      task,
      seed: 9 * at + 2,
      model: `m${size}`,
      parameters: 10 ** (8 + size),
    })),
  );
  const { headline, details } = finding(sized);
  expect(headline).toBe(
    'Over 3 tasks, prompts of lower perplexity did significantly better with m1, but not clearly so with m0. ' +
      'Low perplexity paid off more in larger models.',
  );
  expect(details).toContain(
    'Taken one by one, 3 of 6 results are significant: better on a, b and c with m1.',
  );
});

test('an incomplete run says so first', () => {
  const missing = [{ model: 'lab/small', task: 'other', cells: 5, reason: 'failed' }];
  expect(finding([HELPS], { missing }).headline).toMatch(
    /^This run is incomplete \(1 of 2 results finished\): prompts/,
  );
  expect(finding([], { missing }).headline).toBe(
    'This run is incomplete (0 of 1 result finished): there is nothing to report.',
  );
});

test('a task’s languages count as one task, and a collapse is named', () => {
  const languages = ['fra', 'deu'].map((language) => ({ ...HELPS, task: 'words', language, labels: [] }));
  const { headline, details } = finding([{ ...ABSENT, bias: 9 }, ...languages]);
  expect(headline).toMatch(/^Over 2 tasks/);
  expect(details).toContain('Predictions collapse onto one class with lab/small: on task0.');
});
