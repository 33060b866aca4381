import { readFileSync } from 'node:fs';
import { randomLcg, randomNormal } from 'd3-random';
import { mean } from 'simple-statistics';
import { expect, test } from 'vitest';
import { chanceOf, errorsNeeded, mcNemar, usualMovement } from '../../../lib/comparison/chance.js';
import { accuracyEvidence, pooled, scoreEvidence } from '../../../lib/comparison/evidence.js';
import { range } from '../../../lib/lists.js';

// Written by test/reference/verdicts.py, with NumPy and SciPy.
const reference = JSON.parse(
  readFileSync(new URL('../../fixtures/comparison/reference.json', import.meta.url), 'utf8'),
);

test("accuracy's test is SciPy's exact binomial one, whatever rows stayed the same", () => {
  for (const { lost, gained, p } of reference.mcNemar) {
    const rows = range(lost + gained + 50).map((passage) => ({
      passage,
      base: Number(passage < lost || passage >= lost + gained),
      run: Number(passage >= lost),
    }));
    expect(chanceOf(accuracyEvidence(rows)) / p).toBeCloseTo(1, 7);
  }
});

test('on unequal passages it stays near the exact permutation test, and claims no more', () => {
  for (const { falls, p } of reference.signFlips) {
    expect(mcNemar(falls)).toBeGreaterThanOrEqual(p);
    expect(mcNemar(falls)).toBeLessThan(4 * p);
  }
});

test("a score's test is SciPy's paired t-test on the passages' means", () => {
  for (const { base, run, p } of reference.student) {
    const rows = base.flatMap((scores, passage) =>
      scores.map((score, at) => ({
        passage,
        base: score,
        run: run[passage][at],
        answer: `${passage} ${at}`,
        tokens: 1,
      })),
    );
    expect(chanceOf(scoreEvidence(rows, 'choice')) / p).toBeCloseTo(1, 7);
  }
});

test("pooled scores give Stouffer's p", () => {
  const tasks = reference.stouffer.seeds.map((seed) =>
    range(2000).map((row) => ({
      passage: seed * 1e4 + row,
      base: -9,
      run: -9.05 - seed * Math.sin(seed * row),
      answer: row,
      tokens: 1,
    })),
  );
  const p = chanceOf(pooled(tasks.map((rows) => scoreEvidence(rows, 'word'))));
  expect(p / reference.stouffer.p).toBeCloseTo(1, 1);
});

test("the usual movement is that of SciPy's running median, and estimates a difference's deviation", () => {
  for (const { series, usual } of reference.movement) expect(usualMovement(series)).toBeCloseTo(usual, 12);
  const normal = randomNormal.source(randomLcg(1))(0.5, 0.01);
  const estimate = mean(range(500).map(() => usualMovement(range(12).map(() => normal()))));
  expect(estimate / (0.01 * Math.SQRT2)).toBeGreaterThan(0.85);
  expect(estimate / (0.01 * Math.SQRT2)).toBeLessThan(1);
});

test.each([
  ['a steep rise', [0.1, 0.5, 0.7, 0.75, 0.76]],
  ['a steady decline', [0.8, 0.79, 0.78, 0.77, 0.76]],
  ['one spike', [0.8, 0.8, 0.1, 0.8, 0.8]],
  ['one step', [0.8, 0.8, 0.3, 0.3, 0.3]],
  ['no history', []],
])('%s is no usual movement', (_, series) => {
  expect(usualMovement(series)).toBe(0);
});

test("the errors needed are SciPy's normal quantiles", () => {
  for (const { rate, errors } of reference.errors) expect(errorsNeeded(rate)).toBeCloseTo(errors, 4);
});
