import { cpSync, readFileSync, rmSync } from 'node:fs';
import path from 'node:path';
import { parse } from 'csv-parse/sync';
import { expect, test } from 'vitest';
import { compare, readCells, readRows } from '../../../client/results.js';
import { intervalOfMean } from '../../../lib/comparison/compare-result.js';
import { range } from '../../../lib/lists.js';
import { jobOf } from '../../../runs/predict/job.js';
import { copyOfExample, example, readJson, RUNS } from '../../release/released.js';
import { toCsv } from '../../support/tickets.js';
import { workspace, writeFiles } from '../../support/workspace.js';
import { predictIn } from './made-up-run.js';

const LABELS = ['billing', 'bug', 'sales'];
const rowsOf = (count, filler = '') =>
  range(count).map((row) => ({
    text: `${LABELS[row % 3]} ${row % (count - 6)}${filler}`,
    label: LABELS[(row + Number(row % 7 === 0)) % 3],
  }));
const ROWS = rowsOf(60);
const folder = workspace({
  'all.csv': toCsv(ROWS),
  'known.csv': toCsv(ROWS.slice(10, 22)),
  'later.csv': toCsv([...ROWS.slice(20, 50).reverse(), { text: 'A new one.', label: 'bug' }]),
  'bare.csv': toCsv(ROWS.map((row) => ({ ...row, label: '' }))),
  'other.csv': toCsv([{ text: 'Nothing in common.', label: 'bug' }]),
  'long.csv': toCsv(rowsOf(300, ' and so on'.repeat(1450))),
});
const store = path.join(folder, 'store');
const MODEL = { model: 'made/up', labels: LABELS };
const [NONE, CBM] = ['none', 'cbm'].map((calibrate) => ({ ...MODEL, prompt: 'Which?', calibrate }));

let made = 0;
const predict = (file, options) => predictIn(folder, file, { ...options, out: `out-${made++}.csv` });
const compared = async (base, run) => (await compare(base.run, run.run, { store })).results[0];
const accuracyOf = (rows) =>
  rows.filter(({ label, prediction }) => label === prediction).length / rows.length;

/** What the two files say of the rows that both have. */
function byFiles(before: any[], after: any[]) {
  const left = [...before];
  const pairs = after.flatMap((row) => {
    const at = left.findIndex(({ text }) => text === row.text);
    return at < 0 ? [] : [[left.splice(at, 1)[0], row]];
  });
  const cells = pairs.filter(([a, b]) => a.prediction !== b.prediction).length;
  expect(cells).toBeGreaterThan(0);
  const [base, run] = [0, 1].map((side) => accuracyOf(pairs.map((pair) => pair[side])));
  return { examples: pairs.length, changedPredictions: { cells }, accuracy: { base, run } };
}

test.each([
  ['two calibrations of a prompt', ['all.csv', NONE], ['all.csv', CBM]],
  ['a prompt and an ensemble', ['all.csv', NONE], ['all.csv', MODEL]],
  ['files that share some rows', ['all.csv', NONE], ['later.csv', CBM]],
  ['labels in another order', ['all.csv', NONE], ['all.csv', { ...NONE, labels: LABELS.toReversed() }]],
  ['another label', ['all.csv', { ...NONE, labels: ['spam', ...LABELS] }], ['all.csv', CBM]],
  [
    'an input and a field',
    ['all.csv', CBM],
    ['all.csv', { ...MODEL, template: '{body}:', fields: { body: 'text' } }],
  ],
] as any[])('%s compare as their files do', async (_, first, second) => {
  const [base, run] = [await predict(first[0], first[1]), await predict(second[0], second[1])];
  expect(await compared(base, run)).toMatchObject(byFiles(base.table(), run.table()));
});

test('a fit that is used again is compared too, and a fall is a regression', async () => {
  const fits = [await predict('all.csv', MODEL), await predict('all.csv', NONE)];
  const [base, run] = [
    await predict('later.csv', { run: fits[0].run }),
    await predict('later.csv', { run: fits[1].run }),
  ];
  expect(await compare(base.run, run.run, { store })).toMatchObject({
    verdict: 'regression',
    results: [
      { ...byFiles(base.table(), run.table()), accuracy: { base: base.accuracy, run: run.accuracy } },
    ],
  });
});

test('every chunk counts, in the comparison, its pages and the rows of the prompts', async () => {
  const [base, run] = [await predict('long.csv', NONE), await predict('long.csv', CBM)];
  expect((await jobOf(run.stored)).chunks.length).toBeGreaterThan(1);
  const result = await compared(base, run);
  const [before, after] = [base.table(), run.table()];
  expect(result).toMatchObject(byFiles(before, after));

  const shown: unknown[] = [];
  for (let from: number | undefined = 0; from !== undefined;) {
    const page = await readCells(run.run, {
      store,
      result,
      prompt: 0,
      from,
      base: { run: base.run, model: '' },
    });
    shown.push(...page.cells.map((cell) => [cell.base!.prediction, cell.values.prediction]));
    from = page.next;
  }
  const answers = after.map(({ prediction }, row) => [before[row].prediction, prediction]);
  expect(shown).toEqual(answers.filter(([from, to]) => from !== to));
  expect((await readRows(run.run, 'prompts', { store })).rows).toMatchObject([
    { examples: 300, accuracy: null },
  ]);
});

test('rows that either run learnt from count for neither accuracy', async () => {
  const [base, run] = [
    await predict('all.csv', NONE),
    await predict('all.csv', { ...MODEL, train: 'known.csv' }),
  ];
  const unseen = base.table().filter((_, row) => row < 10 || row >= 22);
  expect(await compared(base, run)).toMatchObject({
    examples: 60,
    labelledExamples: 48,
    accuracy: { base: accuracyOf(unseen), run: run.accuracy },
    notes: [expect.stringContaining('leave out 12 labelled rows')],
  });
});

test("one file's labels judge both runs, and without any nothing is judged", async () => {
  const [labelled, bare] = [await predict('all.csv', NONE), await predict('bare.csv', NONE)];
  const { accuracy } = labelled;
  expect((await compared(bare, labelled)).accuracy).toMatchObject({ base: accuracy, run: accuracy });
  expect((await compare(bare.run, bare.run, { store })).verdict).toBe('unlabelled');
});

test("other words for the data's values are no change", async () => {
  const worded = new Map(LABELS.map((value) => [value, `${value} team`]));
  const [base, run] = [await predict('all.csv', NONE), await predict('all.csv', { ...NONE, labels: worded })];
  const cells = base.table().filter((row, at) => row.prediction !== run.table()[at].prediction_value).length;
  expect(cells).toBeLessThan(60);
  expect(await compared(base, run)).toMatchObject({
    changedPredictions: { cells },
    accuracy: { base: base.accuracy, run: run.accuracy },
  });
});

test('files with no row in common are refused', async () => {
  const [base, run] = [await predict('all.csv', NONE), await predict('other.csv', NONE)];
  await expect(compared(base, run)).rejects.toThrow('share no row');
});

test("the first release's runs, which stored no fit and no labels, compare as their files do", async () => {
  const cwd = copyOfExample();
  const options = { store: path.join(cwd, 'store') };
  const [own, twin] = [RUNS.predict, 'predict-tickets-000000'].map((id) =>
    path.join(cwd, 'store/v1/runs', id),
  );
  const file = path.join(cwd, 'select/tickets.csv');
  writeFiles(own, { 'files.json': { format: 1, data: { file }, out: 'unused.csv' } });
  cpSync(own, twin, { recursive: true });
  const spec = readJson(path.join(own, 'spec.json'));
  writeFiles(twin, { 'spec.json': { ...spec, prediction: { calibration: 'none' } } });
  const written: any[] = parse(readFileSync(example('select/tickets.predicted.csv')), { columns: true });
  // Uncalibrated, the prompt calls every row billing.
  const expected = byFiles(
    written.map((row) => ({ ...row, prediction: 'billing' })),
    written,
  );
  expect((await compare(path.basename(twin), RUNS.predict, options)).results).toMatchObject([expected]);

  rmSync(file);
  expect((await compare(path.basename(twin), RUNS.predict, options)).results).toMatchObject([
    { ...expected, accuracy: null },
  ]);
  await expect(compare(RUNS.sweep, RUNS.predict, options)).rejects.toThrow('one answer for each row');
  await expect(compare(RUNS.race, RUNS.race, options)).rejects.toThrow('was a race');
});

test("a very large sample's interval is the one that resampling tends to", () => {
  const [resampled, normal] = [20_000, 20_001].map((rows) =>
    intervalOfMean(range(rows).map((row) => Number(row % 5 === 0))),
  );
  expect(normal).toEqual(resampled!.map((end) => expect.closeTo(end, 3)));
  expect(intervalOfMean(range(30_000).map((row) => Number(row === 0)))![0]).toBe(0);
});
