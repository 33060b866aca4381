import path from 'node:path';
import { describe, expect, test } from 'vitest';
import * as library from '../../client/index.js';
import {
  copyOfExample,
  expectFields,
  expectSame,
  promised,
  readJson,
  released,
  SECOND_RUNS as RUNS,
  secondExample,
  storedSummary,
  UNFINISHED,
} from './released.js';

const cwd = copyOfExample(secondExample());
const store = path.join(cwd, 'store');
const asJson = (value) => JSON.parse(JSON.stringify(value));

async function rowsOf(run, level) {
  const rows: unknown[] = [];
  for await (const row of (await library.readRows(run, level, { store })).rows) rows.push(row);
  return asJson(rows);
}

describe.each(Object.entries(RUNS))("the second release's %s", (kind, run) => {
  test('has its status, summary and report', async () => {
    const found = asJson(await library.status(run, { store }));
    expectSame(found, released(`second/status-${kind}`, found));
    expectSame(promised(await library.readSummary(run, { store })), storedSummary(run, secondExample));
    expect(await library.readReport(run, { store })).toContain(run);
  });

  test.each(['prompts', 'cells'])('has the same %s', async (level) => {
    // The ensemble has many cells, and its first and last stand for them.
    const rows = (await rowsOf(run, level)).filter((_, at, all) => at < 6 || at >= all.length - 6);
    expectSame(rows, released(`second/rows/${kind}-${level}`, rows));
  });
});

test('runs lists them all, and the unfinished one has its cell', async () => {
  const listed = asJson(await library.runs({ store }));
  expect(listed.map(({ run }) => run)).toEqual([...Object.values(RUNS), UNFINISHED]);
  expectSame(listed.slice(0, -1), released('second/runs', listed.slice(0, -1)));
  expect((await library.status(UNFINISHED, { store })).cells).toEqual({ total: 4, done: 1 });
});

test("today's hashes find the cells of the choice task and of the fit", async () => {
  const planned = await library.plan(path.join(cwd, 'choice.yaml'));
  expect(planned.cells).toEqual({ total: 8, stored: 8, missing: 0 });
  expectFields('second/plan', asJson(planned));
  const labelling = await library.planPredict(path.join(cwd, 'today.csv'), { run: RUNS.ensemble, store });
  expect(labelling.cells).toEqual({ total: 9, stored: 9, missing: 0 });
  expectFields('second/plan-predict', asJson(labelling));
});

test('compare gives what the night stored, and the history has that night', async () => {
  const stored = readJson(secondExample('store/v1/runs', RUNS.night, 'comparison.json'));
  const comparison = await library.compare(RUNS.choice, RUNS.night, { store });
  expectSame(promised(comparison), promised({ ...stored, format: undefined }));
  const history = asJson(await library.readHistory('nightly', { store }));
  expectSame(promised(history), promised(released('second/history', history)));
});

test("a prompt's cells have the same values and texts", async () => {
  const result = { model: 'distilbert/distilgpt2', task: 'quiz' };
  const page = asJson(await library.readCells(RUNS.choice, { result, prompt: 1, store }));
  expectSame(page, released('second/cell-page', page));
});

test('gc finds nothing to delete, and keeps its JSON fields', async () => {
  const collected = await library.gc({ store, grace: 0 });
  expect(collected).toMatchObject({ files: 0, running: [UNFINISHED] });
  expectFields('second/gc', collected);
});
