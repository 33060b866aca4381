import { expect, test } from 'vitest';
import * as library from '../../client/index.js';
import { copyOfExample, RUNS } from '../release/released.js';

const store = `${copyOfExample()}/store`;
const call = (name, ...args) => library[name](...args);

/** The arguments before the options, where that is not one. */
const BEFORE = { compare: 2, readRows: 2, readResult: 2, runs: 0, gc: 0, lastNights: 0 };
const functions = Object.keys(library).filter((name) => !name.endsWith('Error'));

test.each(functions)('%s refuses an option that it does not know, and names the nearest', async (name) => {
  const args = Array(BEFORE[name] ?? 1).fill('unused');
  const refused = call(name, ...args, { stor: store });
  await expect(refused).rejects.toThrow(`${name} has no option "stor". Did you mean "store"?`);
  await expect(refused).rejects.toBeInstanceOf(library.InputError);
  await expect(call(name, ...args, store)).rejects.toThrow('must be an object of options');
});

test.each([
  ['compare', ['a', 'b', { pair: ['A=B'] }], 'Did you mean "pairs"?'],
  ['compare', ['a', 'b', { pairs: ['A=B'] }], "pairs: [['BASE_MODEL', 'RUN_MODEL']]"],
  ['compare', ['a', 'b', { max_drop: 0 }], 'Did you mean "maxDrop"?'],
  ['select', ['a.csv', { expand: true, pivots: ['deu'] }], 'Did you mean "expand: { pivots }"?'],
  ['select', ['a.csv', { expand: { pivot: ['deu'] } }], 'no option "expand.pivot". Did you mean "pivots"?'],
  ['predict', ['a.csv', { calibration: 'cc' }], 'Did you mean "calibrate"?'],
  ['gc', [{ toString: 1 }], 'no option "toString"'],
])('%s refuses %j', async (name, args, message) => {
  await expect(call(name, ...args)).rejects.toThrow(message);
});

test('every function takes the three common options, and an option that is undefined is none', async () => {
  const options = { store, onEvent: () => undefined, signal: new AbortController().signal, pair: undefined };
  expect((await library.status(RUNS.sweep, options)).state).toBe('completed');
});
