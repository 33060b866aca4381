import { cpSync, existsSync, readFileSync } from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { exportRuns } from '../../cli/commands/exporting.js';
import { packagePath } from '../../lib/paths.js';
import { typedFiles } from '../support/typed-files.js';
import { workspace } from '../support/workspace.js';

const [folder, store] = [workspace(), workspace()];
cpSync(packagePath('test/fixtures/store/format-1/store'), store, { recursive: true });
const exported = (out, flags = {}) =>
  exportRuns(['few-shot'], { store, out: path.join(folder, out), ...flags });
const records = (name) => JSON.parse(readFileSync(path.join(folder, name), 'utf8'));

test('rows and tables are Parquet or a workbook, by the ending or by --format', async () => {
  const kinds = { cells: { level: 'cells' }, spread: { table: 'spread' } };
  const names = [];
  for (const [name, flags] of Object.entries(kinds)) {
    for (const ending of ['json', 'parquet', 'xlsx']) await exported(`${name}.${ending}`, flags);
    names.push(`${name}.parquet`, `${name}.xlsx`);
  }
  await exported('all.xlsx', { table: 'all' });
  await exported('all', { table: 'all', format: 'parquet' });
  const seen = await typedFiles(folder, 'read', ...names, 'all.xlsx', 'all/spread.parquet');

  for (const name of Object.keys(kinds)) {
    const expected = records(`${name}.json`);
    const [header, ...rows] = Object.values<any>(seen[`${name}.xlsx`])[0];
    expect(header).toEqual(Object.keys(expected[0]).map((key) => `s ${key}`));
    for (const [at, key] of Object.keys(expected[0]).entries()) {
      const values = expected.map((record) => record[key]);
      const [, ...stored] = seen[`${name}.parquet`].columns[key];
      const cells = rows.map((row) => row[at]);
      for (const [row, value] of values.entries()) {
        const read = [stored[row], cells[row] ?? null];
        if (value === null) expect(read).toEqual(['None', null]);
        if (typeof value === 'string') expect(read).toEqual([value, `s ${value}`]);
        if (typeof value === 'number')
          expect(read.map((text) => Number(text.replace('n ', '')))).toEqual([value, value]);
      }
    }
  }
  expect(seen['cells.parquet'].columns.label_logprobs[0]).toMatch(/^list<\w+: double>/);
  expect(Object.keys(seen['all.xlsx']).length).toBeGreaterThan(1);
  expect(seen['all.xlsx'].spread).toEqual(seen['spread.xlsx'].spread);
  expect(seen['all/spread.parquet']).toEqual(seen['spread.parquet']);
});

test.each([
  ['c.xls', {}],
  ['c.csv.gz', {}],
  ['c.md', {}],
  ['t.pdf', { table: 'spread' }],
  ['f.jpg', { figure: 'all' }],
])('%s is refused, and not given another format', async (out, flags) => {
  await expect(exported(out, flags)).rejects.toThrow(/can't be written as \w+\. Choose from/);
  expect(existsSync(path.join(folder, out))).toBe(false);
});
