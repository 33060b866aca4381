import { spawnSync } from 'node:child_process';
import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { hostname } from 'node:os';
import path from 'node:path';
import { parquetWriteBuffer } from 'hyparquet-writer';
import { beforeAll, expect, test } from 'vitest';
import { readTable } from '../../../lib/datasets/read-table.js';
import { textOf } from '../../../lib/tables/core/values.js';
import { hashBytes } from '../../../lib/hash.js';
import { range } from '../../../lib/lists.js';
import { jobOf } from '../../../runs/predict/job.js';
import { toCsv } from '../../support/tickets.js';
import { workspace, writeFiles } from '../../support/workspace.js';
import { complete, predictIn } from './made-up-run.js';

const LABELS = ['billing', 'bug', 'sales'];
// Few rows, and long ones, are the quickest way to several chunks.
const ROWS = range(300).map((row) => ({
  text: `${LABELS[row % 3]} ${row}${' and so on'.repeat(1450)}`,
  label: LABELS[row % 3],
}));
const jsonLines = (rows) => rows.map((row) => JSON.stringify(row)).join('\n');
const OPTIONS = { model: 'made/up', labels: LABELS, prompt: 'Which?', calibrate: 'cc' };
const folder = workspace({ 'a.jsonl': jsonLines(ROWS) });
const addedIn = async (file) =>
  (await readTable({ file })).rows.map(({ cells }) => cells.slice(-4).map(textOf));

let first, added;
beforeAll(async () => {
  first = await predictIn(folder, 'a.jsonl', OPTIONS);
  added = await addedIn(first.out);
});

test('a file of several chunks is labelled and counted as one', async () => {
  expect((await jobOf(first.stored)).chunks.length).toBeGreaterThan(1);
  const table = readFileSync(first.out, 'utf8')
    .split('\n')
    .map((line) => JSON.parse(line));
  expect(table.map(({ text, label }) => ({ text, label }))).toEqual(ROWS);
  expect(first.accuracy).toBe(table.filter(({ label, prediction }) => label === prediction).length / 300);
  expect(first.accuracy).toBeGreaterThan(0.8);
  expect(first.cells).toEqual({ total: 300, computed: 300, reused: 0 });
});

test('new rows at the top and a changed one cost only their own cells', async () => {
  const rows = [
    { text: 'bug 1', label: '' },
    { text: 'bug 2', label: '' },
    ...ROWS.with(298, { text: 'sales', label: '' }),
  ];
  writeFiles(folder, { 'b.jsonl': jsonLines(rows) });
  expect((await predictIn(folder, 'b.jsonl', OPTIONS)).cells).toMatchObject({ total: 302, computed: 3 });
});

test("a chunk's damaged shard is computed again, and a killed command's draft is removed", async () => {
  const [key] = await first.stored.store.objects.list('v1/chunks/');
  await first.stored.store.objects.put(key, Buffer.from('damaged'));
  const draft = `.${hashBytes(`${hostname()}/a.predicted.jsonl`)}.${spawnSync('true').pid}.x.tmp`;
  writeFileSync(path.join(folder, draft), 'half');
  const { cells, out } = await complete(first.stored);
  expect(Math.min(cells.computed, cells.reused)).toBeGreaterThan(0);
  expect(await addedIn(out)).toEqual(added);
  expect(readdirSync(folder)).not.toContain(draft);
});

test('a row that changes during the run leaves the earlier output as it was', async () => {
  const before = readFileSync(first.out);
  writeFiles(folder, { 'a.jsonl': jsonLines(ROWS.with(299, { text: 'new', label: '' })) });
  await expect(complete(first.stored)).rejects.toThrow(/a.jsonl, row 300: its text has changed/);
  expect(readFileSync(first.out).equals(before)).toBe(true);
});

test('Parquet is copied and converted across its row groups', async () => {
  const rows = ROWS.map(({ text }) => ({ text: text.slice(0, 12) }));
  writeFiles(folder, { 'c.jsonl': jsonLines(rows) });
  const expected = await addedIn((await predictIn(folder, 'c.jsonl', OPTIONS)).out);
  const columnData = [
    { name: 'id', data: range(300) },
    { name: 'text', data: rows.map(({ text }) => text) },
  ];
  writeFiles(folder, { 'c.parquet': new Uint8Array(parquetWriteBuffer({ columnData, rowGroupSize: 70 })) });
  for (const out of ['out.parquet', 'out.csv']) {
    const { out: file } = await predictIn(folder, 'c.parquet', { ...OPTIONS, out });
    expect(await addedIn(file)).toEqual(expected);
    expect((await readTable({ file })).rows.map(({ cells }) => Number(textOf(cells[0])))).toEqual(range(300));
  }
});

test('keys and types that come only in the last line of JSON Lines count for all of it', async () => {
  const rows = ROWS.slice(0, 80).map(({ text }, id) =>
    id < 79 ? { id, text } : { id: 0.5, text, prediction: 'mine', label: 'sales' },
  );
  writeFiles(folder, { 'd.jsonl': jsonLines(rows) });
  const { out, evaluation } = await predictIn(folder, 'd.jsonl', { ...OPTIONS, out: 'd.parquet' });
  const table = await readTable({ file: out });
  expect(table.columns.slice(0, 5)).toEqual(['id', 'text', 'prediction', 'label', 'prediction_2']);
  expect(table.rows.map(({ cells }) => Number(textOf(cells[0])))).toEqual(rows.map(({ id }) => id));
  expect([await addedIn(out), evaluation.rows]).toEqual([added.slice(0, 80), 1]);
});

test('blank fields that end a late row of a CSV file go after the new ones', async () => {
  writeFiles(folder, { 'e.csv': `${toCsv(ROWS.slice(0, 80))}bug 1,bug,, \n` });
  const { out } = await predictIn(folder, 'e.csv', OPTIONS);
  expect(readFileSync(out, 'utf8').split('\n').at(-2)).toMatch(/^bug 1,bug,bug(,[\d.]+){3},, $/);
});
