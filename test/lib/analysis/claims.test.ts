import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { simulate } from '../../../bench/simulated-pools.js';
import { inventTask, numberedPrompts, summaryOf } from '../../fixtures/analysis/invented-run.js';

// Written by test/reference/claims.py, with NumPy and SciPy.
const reference = JSON.parse(
  readFileSync(new URL('../../fixtures/analysis/claims.json', import.meta.url), 'utf8'),
);
const near = (value) =>
  JSON.parse(JSON.stringify(value), (_, own) => (typeof own === 'number' ? expect.closeTo(own, 8) : own));

test('the tests, the means over tasks and their growth equal SciPy’s', () => {
  const tasks = reference.tasks.map(({ model, parameters, task, parents, ...cells }) => {
    const prompts = parents.map((parent, at) => ({
      text: `p${at}`,
      ...(parent !== null && { parent: `p${parent}` }),
    }));
    const invented = inventTask({ model, parameters, task, prompts, labels: [], examples: 24 });
    for (const [name, values] of Object.entries<any>(cells)) invented.grid[name].set(values.flat(2));
    return invented;
  });
  const { results, effects } = summaryOf(tasks);
  expect(results.map((result) => result.test)).toMatchObject(near(reference.tests));
  expect(effects).toMatchObject(near(reference.effects));
  expect([results[0].test.threshold, effects.threshold]).toEqual([0.05 / 2 / 3, 0.05 / 4]);
});

test.each([
  ['families', { families: [8, 8, 8], examples: 20, kinship: 0.8 }],
  ['label bias', { families: [20], examples: 20, bias: 5 }],
  ['label bias and a rare class', { families: [20], examples: 20, bias: 5, share: 0.1 }],
])('with %s and no effect, the paper’s test often finds one, and the report’s seldom', (_, pool) => {
  const found = simulate(pool, 100);
  expect(found.paper).toBeGreaterThan(0.15);
  expect(Math.max(found.test, found.mean)).toBeLessThanOrEqual(0.05);
});

test('a real effect is found, and so is its growth', () => {
  const found = simulate({ families: [8, 8, 8], examples: 40, tasks: 5, effects: [0, -0.9] }, 10);
  expect(Math.min(found.mean, found.growth)).toBeGreaterThanOrEqual(0.8);
});

const testOf = (invention) => summaryOf([inventTask(invention)]).results[0].test;

test('three prompts in perfect order have p = 1/3, however many examples', () => {
  const found = testOf({ prompts: numberedPrompts(3), effect: 30, examples: 200, labels: [] });
  expect(found).toMatchObject({ r: expect.closeTo(-1), p: 1 / 3, significant: false });
  expect(found).not.toHaveProperty('examplesNeeded');
});

test('five examples carry no claim, and the number that it asks for does', () => {
  const few = summaryOf([inventTask({ effect: 3, examples: 5 })]);
  const [{ correlations, test: found }] = few.results;
  expect(correlations.score.spearman.p).toBeLessThan(0.01);
  expect([found.significant, few.effects.models[0].spearman.significant]).toEqual([false, false]);
  expect(testOf({ effect: 3, examples: found.examplesNeeded }).significant).toBe(true);
});

test('parents that name each other or nothing in the pool, and cells that are all alike, give finite numbers', () => {
  const prompts = ['b', 'a', 'gone', 'gone', 'e'].map((parent, at) => ({ text: 'abcde'[at], parent }));
  const alike = inventTask({ task: 'alike', labels: [], examples: 20 });
  for (const values of [alike.grid.contextLogprob, alike.grid.labelLogprobs])
    values.forEach((_, cell) => (values[cell] = values[cell % 20]));
  const { results, effects } = summaryOf([
    inventTask({ prompts }),
    alike,
    inventTask({ task: 'one', examples: 1 }),
  ]);
  const numbers = [...results.map((result) => result.test), effects.models[0].spearman];
  expect(numbers.flatMap(({ p, interval }) => [p, ...interval]).every(Number.isFinite)).toBe(true);
});
