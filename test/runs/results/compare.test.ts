import { expect, test } from 'vitest';
import { comparisonRules } from '../../../lib/comparison/comparison.js';
import { matchResults } from '../../../runs/results/compare.js';

/** Each letter is a model or a task. */
function side(models, tasks = 't', unfinished = []): any {
  const spec = { models: [...models].map((id) => ({ id })), tasks: [...tasks].map((name) => ({ name })) };
  return { spec, unfinished };
}

function match(base, run, pairs?) {
  const { matches, missing, added } = matchResults(base, run, pairs);
  const name = ({ spec }, { model, task }) => spec.models[model].id + spec.tasks[task].name;
  return {
    matches: matches.map((pair) => `${name(base, pair.base)}>${name(run, pair.run)}`).join(' '),
    missing: missing.map(({ model, task }) => model + task).join(' '),
    added: added.map(({ model, task }) => model + task).join(' '),
  };
}

test.each([
  ['AB', 'BA', 'At>At Bt>Bt', '', ''],
  ['A', 'B', 'At>Bt', '', ''],
  ['AB', 'CA', 'At>At Bt>Ct', '', ''],
  ['A', 'BC', 'At>Bt At>Ct', '', ''],
  ['A', 'AB', 'At>At', '', 'Bt'],
  ['AB', 'A', 'At>At', 'Bt', ''],
])('the models %s against %s', (base, run, matches, missing, added) => {
  expect(match(side(base), side(run))).toEqual({ matches, missing, added });
});

test('an unclear pairing is asked for, and then only the named pairs count', () => {
  expect(() => match(side('AB'), side('CD'))).toThrow('--pair A=C');
  expect(match(side('AB'), side('CD'), [['B', 'C']])).toEqual({ matches: 'Bt>Ct', missing: '', added: '' });
  expect(() => match(side('AB'), side('CD'), [['A', 'B']])).toThrow('the run has no model "B"');
});

test('tasks are matched by name, and one that the run lacks is missing', () => {
  expect(match(side('A', 'tu'), side('A', 'vt'))).toEqual({ matches: 'At>At', missing: 'Au', added: 'Av' });
});

test('each language is a result of its own', () => {
  const [base, run] = [['fra', 'deu'], ['deu']].map((codes) => {
    const own = side('A');
    own.spec.tasks = codes.map((code) => ({ name: 't', language: { code } }));
    return own;
  });
  expect(matchResults(base, run)).toMatchObject({
    matches: [{ base: { task: 1 }, run: { task: 0 } }],
    missing: [{ language: 'fra' }],
  });
});

test('a result that failed is missing in the run, and no base for one', () => {
  const failed = side('A', 'tu', [{ model: 'A', task: 'u', reason: 'Out of memory.' }]);
  expect(matchResults(side('A', 'tu'), failed).missing).toEqual([
    { model: 'A', task: 'u', reason: 'Out of memory.' },
  ]);
  expect(match(failed, side('A', 'tu'))).toEqual({ matches: 'At>At', missing: '', added: 'Au' });
});

test.each([2, -0.02, NaN])('a limit of %f is refused', (maxDrop) => {
  expect(() => comparisonRules({ maxDrop })).toThrow('write 0.02');
});
