import { copyFileSync, existsSync, readFileSync } from 'node:fs';
import path from 'node:path';
import { beforeAll, expect, test } from 'vitest';
import { planPredict } from '../../../client/plan-predict.js';
import { range } from '../../../lib/lists.js';
import { packagePath } from '../../../lib/paths.js';
import { toCsv } from '../../support/tickets.js';
import { workspace, writeFiles } from '../../support/workspace.js';
import { predictIn } from './made-up-run.js';

const LABELS = ['billing', 'bug', 'sales'];
// Every tenth row has another label than its text suggests.
const ROWS = range(60).map((row) => ({
  text: `${LABELS[row % 3]} case ${row}`,
  label: LABELS[row % 10 ? row % 3 : 1],
}));
const BUGS = ROWS.filter(({ text }) => text.startsWith('bug'));
const folder = workspace({
  'all.csv': toCsv(ROWS),
  'bare.csv': toCsv(ROWS.toReversed().map(({ text }) => ({ text, label: '' }))),
  'partly.csv': toCsv(ROWS.map(({ text, label }, row) => ({ text, label: row < 12 ? label : '' }))),
  'bugs.csv': toCsv(BUGS),
  'one.csv': toCsv(BUGS.slice(0, 1)),
  'coded.csv': toCsv([
    ...ROWS.slice(1).map(({ text, label }) => ({ text, label: `x_${label}` })),
    { text: 'odd', label: 'other' },
  ]),
});
const ENSEMBLE = { model: 'made/up', labels: LABELS };
const CBM = { ...ENSEMBLE, prompt: 'Which?', calibrate: 'cbm' };
const predict = (name, options) => predictIn(folder, name, options);
const answersIn = (result) =>
  Object.fromEntries(result.table().map(({ text, ...answer }) => [text, { ...answer, label: undefined }]));

let fitted, answers;
beforeAll(async () => {
  fitted = await predict('all.csv', ENSEMBLE);
  answers = answersIn(fitted);
});

test('an ensemble undoes the bias, and its accuracy is counted as a reader of the file would', () => {
  expect(fitted.table().map(({ prediction }) => prediction)).toEqual(
    ROWS.map(({ text }) => text.split(' ')[0]),
  );
  expect(fitted).toMatchObject({ accuracy: 56 / 60, fit: { method: 'ensemble', rows: 60, labelledRows: 0 } });
  expect(fitted.evaluation).toMatchObject({
    rows: 60,
    // SciPy's binomtest(56, 60).proportion_ci(method='wilson')
    interval: [expect.closeTo(0.8407, 4), expect.closeTo(0.9738, 4)],
    commonest: { label: 'bug', accuracy: 24 / 60 },
    confusion: [
      [18, 0, 0],
      [2, 20, 2],
      [0, 0, 18],
    ],
  });
  const certainties = fitted.table().map((row) => Number(row[`p_${row.prediction}`]));
  expect(fitted.leastCertain.map(({ probability }) => probability)).toEqual(
    certainties.sort((a, b) => a - b).slice(0, 20),
  );
  expect(fitted.cells.computed).toBe(fitted.cells.total);
});

test("without --train, neither the file's labels nor its order change an answer", async () => {
  const bare = await predict('bare.csv', ENSEMBLE);
  expect(answersIn(bare)).toEqual(answers);
  expect([bare.accuracy, bare.cells.computed]).toEqual([undefined, 0]);
});

test.each([
  ['an ensemble', ENSEMBLE],
  ['CBM', CBM],
])("with the stored fit of %s, a row's probabilities are the same in any file", async (_, options) => {
  const first = await predict('all.csv', options);
  const bugs = await predict('bugs.csv', { run: first.run });
  const one = await predict('one.csv', { run: bugs.run, calibrate: 'cbm' });
  expect(answersIn(first)).toMatchObject(answersIn(one));
  expect(answersIn(first)).toMatchObject(answersIn(bugs));
  expect(bugs.fit).toMatchObject({ rows: 60, run: first.run });
  expect(bugs.accuracy).toBeGreaterThan(0.9);
});

test.each([
  ['an ensemble', ENSEMBLE],
  ['CBM', CBM],
])('%s gives a file of one class that class', async (_, options) => {
  expect((await predict('bugs.csv', options)).counts.map(({ rows }) => rows)).toEqual([0, 20, 0]);
});

test.each([
  ['a new ensemble', () => ENSEMBLE],
  ['a stored one', () => ({ run: fitted.run })],
  ['CBM', () => CBM],
  ['CC', () => ({ ...CBM, calibrate: 'cc' })],
])('with %s, a class whose stated share is 0 is never given', async (_, options) => {
  const { counts, table } = await predict('all.csv', { ...options(), priors: { BILLING: 0, bug: 0.5 } });
  expect(counts.map(({ rows }) => rows > 0)).toEqual([false, true, true]);
  expect(Math.max(...table().map((row) => Number(row.p_billing)))).toBeLessThan(1e-9);
});

test('a row below the least confidence has probabilities but no prediction, in the export too', async () => {
  const minConfidence = fitted.leastCertain[10].probability;
  const { table, rows, evaluation, shares, stored } = await predict('all.csv', {
    run: fitted.run,
    minConfidence,
  });
  const isSure = (row) => LABELS.some((label) => Number(row[`p_${label}`]) >= minConfidence);
  const expected = table().map((row) => (isSure(row) ? answers[row.text].prediction : ''));
  expect(table().map(({ prediction }) => prediction)).toEqual(expected);
  expect([rows, evaluation.rows, shares]).toEqual([
    { labelled: 50, skipped: 0, unsure: 10 },
    50,
    fitted.shares,
  ]);
  const cells: any[] = [];
  for await (const cell of (await stored.kind.rows(stored, await stored.summary(), 'cells')).rows)
    cells.push(cell);
  expect(cells.filter(({ prediction }) => prediction === null)).toHaveLength(10 * fitted.prompts.length);
});

test('shares have an interval where random rows are labelled, whether or not they are learnt from', async () => {
  expect((await predict('bare.csv', ENSEMBLE)).shares).toEqual(
    LABELS.map((label) => ({ label, share: 1 / 3 })),
  );
  for (const train of [undefined, 'partly.csv']) {
    const [, { share, interval }] = (await predict('partly.csv', { ...ENSEMBLE, train })).shares;
    expect([share > 0.35, interval[0] < 0.4, interval[1] > 0.4]).toEqual([true, true, true]);
  }
});

test('a doubtful result names rows to label, and learning from them scores nothing new', async () => {
  const vague = (labelled) =>
    toCsv(range(60).map((row) => ({ text: `case ${row}`, label: labelled.includes(row + 2) ? 'bug' : '' })));
  writeFiles(folder, { 'vague.csv': vague([]) });
  const { run, warnings, toLabel, advice } = await predict('vague.csv', ENSEMBLE);
  expect(warnings).toEqual([expect.stringMatching(/agree only weakly.*--train/)]);
  expect(advice).toContain(`rows ${toLabel.join(', ')}`);
  expect(advice).toContain(`--run ${run} --train ${path.join(folder, 'vague.csv')}`);
  expect([toLabel.length, fitted.toLabel, fitted.advice]).toEqual([20, undefined, undefined]);
  writeFiles(folder, { 'vague.csv': vague(toLabel) });
  const trained = await predict('vague.csv', { run, train: 'vague.csv' });
  expect([trained.cells.computed, trained.counts[1].rows]).toEqual([0, 60]);
});

test('CBM on an uncalibrated run learns from the rows of that run', async () => {
  const plain = await predict('all.csv', { ...CBM, calibrate: 'none' });
  expect(plain.counts[0].rows).toBe(60);
  const one = await predict('one.csv', { run: plain.run, calibrate: 'cbm' });
  expect(answersIn(await predict('all.csv', CBM))).toMatchObject(answersIn(one));
  expect(one.cells).toEqual({ total: 60, computed: 0, reused: 60 });
});

test.each([
  [CBM, /Too few rows to calibrate on: one.csv has 1/],
  [ENSEMBLE, /few rows/i],
])('a single row is calibrated by the content-free inputs, with a warning', async (options, warning) => {
  const one = await predict('one.csv', options);
  expect(one.warnings).toContainEqual(expect.stringMatching(warning));
  expect(one.table()[0].prediction).toBe('bug');
});

test('the exports, the summary and the report have the answers of the file', async () => {
  const { stored, counts, table, accuracy } = await predict('all.csv', CBM);
  const summary = await stored.summary();
  const cells: any[] = [];
  for await (const cell of (await stored.kind.rows(stored, summary, 'cells')).rows) cells.push(cell);
  const shown = ({ prediction, label }) => [prediction, label];
  expect(cells.map(shown)).toEqual(table().map(shown));
  expect(summary).toMatchObject({ results: [], labelling: { counts } });
  const page = readFileSync(stored.reportLocation, 'utf8');
  const texts = [`Accuracy: ${(100 * accuracy).toFixed(1)}%`, 'Confusion matrix', 'Least certain rows'];
  expect(texts.filter((text) => !page.includes(text))).toEqual([]);
});

test('rows that were learnt from are left out of the accuracy, also by later runs', async () => {
  const trained = await predict('all.csv', { ...ENSEMBLE, train: 'partly.csv' });
  expect(trained).toMatchObject({ fit: { rows: 60, labelledRows: 12 }, evaluation: { rows: 48 } });
  expect(answersIn(trained)).not.toEqual(answers);
  expect((await predict('bugs.csv', { run: trained.run })).evaluation.rows).toBe(16);
  const again = await predict('all.csv', { run: trained.run, train: 'one.csv' });
  expect([again.evaluation.rows, (await predict('all.csv', { run: again.run })).evaluation.rows]).toEqual([
    48, 48,
  ]);
  const own = await predict('partly.csv', { ...ENSEMBLE, train: 'partly.csv' });
  expect([own.accuracy, own.warnings]).toEqual([
    undefined,
    expect.arrayContaining([expect.stringMatching(/none is left/)]),
  ]);
});

test("a label's own word adds the data's value, and an identifier is scored as words", async () => {
  const mapped = await predict('coded.csv', {
    ...CBM,
    labels: new Map(LABELS.map((word) => [`x_${word}`, word])),
  });
  expect(mapped.columns).toEqual(['prediction', 'p_billing', 'p_bug', 'p_sales', 'prediction_value']);
  expect(mapped.table()[0]).toMatchObject({ prediction: 'bug', prediction_value: 'x_bug' });
  expect(mapped.evaluation.rows).toBe(59);
  expect(mapped.warnings).toEqual([expect.stringMatching(/leaves out 1 row .* "other"/)]);
  expect((await predict('one.csv', { run: mapped.run })).table()[0].prediction_value).toBe('x_bug');

  const { columns, stored } = await predict('coded.csv', { model: 'made/up' });
  expect(columns).toEqual(['prediction', 'p_other', 'p_x_billing', 'p_x_bug', 'p_x_sales']);
  expect((await stored.store.getBlob(stored.spec.tasks[0].sample)).labels).toContain('x billing');
});

test('a fit that an earlier version stored gives the same probabilities', async () => {
  const { run } = await predict('all.csv', { ...ENSEMBLE, prompts: ['Which?', 'What?'] });
  copyFileSync(
    packagePath('test/fixtures/predict/fit-v1.json'),
    path.join(folder, 'store/v1/runs', run, 'fit.json'),
  );
  const [row] = (await predict('one.csv', { run })).table();
  // Its weights are zero, and its biases the logs of these.
  expect(LABELS.map((label) => Number(row[`p_${label}`]))).toEqual(
    [0.2, 0.3, 0.5].map((p) => expect.closeTo(p, 9)),
  );
});

test('a plan counts what a run then computes, and writes nothing', async () => {
  const cwd = workspace({ 'all.csv': toCsv(ROWS) });
  const plan = () => planPredict(path.join(cwd, 'all.csv'), { ...CBM, store: path.join(cwd, 'store') });
  const before = await plan();
  expect(existsSync(path.join(cwd, 'store'))).toBe(false);
  expect(before.tokens).toBeGreaterThan(60);
  expect(before.cells.missing).toBe((await predictIn(cwd, 'all.csv', CBM)).cells.computed);
  expect(await plan()).toMatchObject({ cells: { stored: 60, missing: 0 }, tokens: 0 });
});

test.each([
  [{ ...ENSEMBLE, train: 'bare.csv' }, /bare.csv has no labelled row/],
  [{ ...ENSEMBLE, train: 'coded.csv' }, /coded.csv, row 2: the label "x_bug" is not one of/],
  [{ ...CBM, prompts: ['Which?'] }, /--prompt takes the place of --prompts/],
  [{ ...ENSEMBLE, run: 'predict-all' }, /--model takes the place of --run/],
  [{ ...ENSEMBLE, priors: { biling: 0.5 } }, /"biling" is not a label. Did you mean "billing"/],
  [{ ...ENSEMBLE, priors: { billing: 0.8, bug: 0.8 } }, /add up to 1.6/],
  [{ ...ENSEMBLE, priors: { billing: 80 } }, /must be from 0 to 1/],
  [{ ...ENSEMBLE, minConfidence: 80 }, /--min-confidence must be from 0 to 1/],
  [{ labels: LABELS }, /--labels goes with --model/],
  [{ run: 'predict-all', k: 2 }, /-k goes with a run of select/],
])('a mistake is named: %#', async (options, message) => {
  await expect(predict('all.csv', options)).rejects.toThrow(message);
});
