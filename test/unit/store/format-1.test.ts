// Never write these fixtures again: they stand for what users have stored.
import { cpSync, readFileSync } from 'node:fs';
import path from 'node:path';
import { parse } from 'csv-parse/sync';
import { expect, test } from 'vitest';
import { plan } from '../../../client/plan.js';
import { openRun, readSummary } from '../../../client/results.js';
import { readRows } from '../../../client/rows.js';
import { status } from '../../../client/status.js';
import { packagePath } from '../../../lib/paths.js';
import { writePredictions } from '../../../lib/prediction/write-predictions.js';
import { renderReport } from '../../../lib/report/html.js';
import { workspace } from '../../support/workspace.js';

const fixture = (name) => packagePath('test/fixtures/store/format-1', name);
const options = { store: fixture('store') };

async function cellsOf(run, where) {
  const rows: unknown[] = [];
  for await (const row of (await readRows(run, 'cells', where)).rows) rows.push(row);
  return rows;
}

test("today's hashes find every stored cell", async () => {
  expect((await plan(fixture('sweep.yaml'))).cells).toEqual({ total: 16, stored: 16, missing: 0 });
});

test('its cells read back as they were exported then', async () => {
  expect(await cellsOf('fixture', options)).toMatchObject(
    JSON.parse(readFileSync(fixture('cells.json'), 'utf8')),
  );
});

test('its run has a status, a summary and a report', async () => {
  expect(await status('fixture', options)).toMatchObject({
    state: 'completed',
    cells: { total: 16, done: 16 },
  });
  expect(await renderReport(await readSummary('fixture', options))).toContain('Which team is this for?');
});

const selected = (name) => packagePath('test/fixtures/store/format-1-select', name);

test("a race's cells read back as they were exported then", async () => {
  expect(await cellsOf('select-tickets', { store: selected('store') })).toMatchObject(
    JSON.parse(readFileSync(selected('cells.json'), 'utf8')),
  );
});

test('a run of predict labels its file as it did then', async () => {
  const cwd = workspace();
  cpSync(selected('store'), cwd, { recursive: true });
  const run = await openRun('predict-tickets', { store: cwd });
  const { data } = (await run.read('files'))!;
  const out = path.join(cwd, 'out.csv');
  await run.write('files', { data: { ...data, file: selected('tickets.csv') }, out });
  await writePredictions(run);
  const rowsIn = (file) =>
    parse(readFileSync(file), { cast: (text) => (Number(text) ? Number(text).toFixed(9) : text) });
  expect(rowsIn(out)).toEqual(rowsIn(selected('tickets.predicted.csv')));
});
