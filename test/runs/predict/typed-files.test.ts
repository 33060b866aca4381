import { cpSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { beforeAll, expect, test } from 'vitest';
import { Store } from '../../../lib/store/store.js';
import { resultsOf } from '../../lib/datasets/support.js';
import { measuredOf } from '../../lib/selection/measured.js';
import { typedFiles } from '../../support/typed-files.js';
import { workspace } from '../../support/workspace.js';
import { labelWith } from './support.js';

const measured = measuredOf({ inputs: ['one', 'two'], scores: [[[0, -800]], [[-800, 0]]] });
const ADDED = {
  prediction: ['string', 'billing', 'bug'],
  p_billing: ['double', '1.0', '0.0'],
  p_bug: ['double', '0.0', '1.0'],
};
const ENDINGS = {
  'typed.parquet': ['parquet', 'jsonl', 'xlsx'],
  'typed.feather': ['feather', 'parquet', 'jsonl'],
  parquets: ['parquet', 'jsonl'],
  arrows: ['parquet', 'jsonl'],
  'polars.arrow': ['parquet'],
  'union.arrow': ['parquet'],
  'spark.parquet': ['csv'],
  'typed.xlsx': ['xlsx', 'csv', 'parquet'],
  'mac.xlsx': ['csv'],
  'typed.jsonl': ['parquet'],
  partitioned: ['parquet', 'jsonl'],
  'noted.parquet': ['parquet'],
};

const folder = workspace({
  'typed.jsonl':
    '{"text":"one","id":9007199254740993,"exact":12345678901234567.89,"ratio":0.1,"mixed":1e400}\n' +
    '{"text":"two","id":null,"exact":-1,"ratio":NaN,"mixed":[1, "a b"]}\n',
});
const text = (name) => readFileSync(path.join(folder, name), 'utf8');
let seen;

beforeAll(async () => {
  await typedFiles(folder, 'write');
  const store = await Store.openOrCreate(workspace());
  const names = ['typed.parquet', 'typed.feather', 'typed.xlsx'];
  for (const [input, endings] of Object.entries(ENDINGS)) {
    for (const ending of endings) {
      const files = {
        data: { file: path.join(folder, input) },
        out: path.join(folder, `${input}.${ending}`),
      };
      await labelWith(store, measured, files);
      names.push(`${input}.${ending}`);
    }
  }
  seen = await typedFiles(folder, 'read', ...names.filter((name) => !/\.(csv|jsonl)$/.test(name)));
}, 120_000);

test.each([
  ['typed.parquet.parquet', 'typed.parquet'],
  ['parquets.parquet', 'typed.parquet'],
  ['typed.feather.feather', 'typed.feather'],
])('%s has every value, type and note of %s', (out, input) => {
  const { columns, metadata } = seen[input];
  expect(Object.entries(seen[out].columns)).toEqual(Object.entries({ ...columns, ...ADDED }));
  expect(seen[out].metadata).toBe(metadata);
});

test.each(['typed.feather.parquet', 'arrows.parquet'])('%s keeps the types of Arrow', (out) => {
  const grade = ['dictionary<values=string, indices=int8, ordered=0>', 'high', 'low'];
  const { parts, tags, ...plain } = seen['typed.parquet'].columns;
  expect(seen[out].columns).toMatchObject({ ...plain, grade, ...ADDED });
  expect(seen[out].columns.parts).toEqual([expect.stringMatching(/^large_list/), ...parts.slice(1)]);
  expect(seen[out].columns.tags).toEqual([expect.stringMatching(/^map/), ...tags.slice(1)]);
});

test.each(['typed.parquet', 'typed.feather', 'parquets', 'arrows'])('%s is exact as JSON Lines', (input) => {
  expect(text(`${input}.jsonl`).split('\n')).toEqual([
    '{"text":"one","id":9876543210987654321,"price":-0.05,"count":18446744073709551615,"ratio":"NaN",' +
      '"sent":"2023-11-14T22:13:20.123456789Z","seen":"1969-05-06T07:08:09","day":"2024-02-29",' +
      '"clock":"13:14:15","wait":"30:00:00","blob":"/wA=","key":"00000000-0000-0000-0000-0000000000ff",' +
      '"grade":"high","note":"\uFEFFa\\r\\n<&\uFFFD","parts":[{"n":9223372036854775807}],' +
      '"tags":{"2":1.5,"1":null},"prediction":"billing","p_billing":1,"p_bug":0}',
    '{"text":"two","id":9876543210987654322,"price":null,"count":7,"ratio":"-Infinity",' +
      '"sent":"1969-12-31T23:59:59.999999999Z","seen":null,"day":null,"clock":null,"wait":null,"blob":"",' +
      '"key":null,"grade":"low","note":"=1+1","parts":[],"tags":null,"prediction":"bug","p_billing":0,"p_bug":1}',
    '',
  ]);
});

test('an Arrow type that Parquet lacks keeps its values', () => {
  expect(seen['polars.arrow.parquet'].columns.odd).toEqual([expect.stringMatching(/^dictionary/), 'b', 'a']);
  expect(seen['union.arrow.parquet'].columns.odd).toEqual(['string', '5', 'y']);
});

test("Spark's last day of time does not overflow", () => {
  expect(text('spark.parquet.csv')).toContain('one,9999-12-31T00:00:00,billing');
});

test('in a new workbook, what Excel would round or run is text', () => {
  const [header, ...rows] = seen['typed.parquet.xlsx'].Sheet1;
  const column = (name) => rows.map((cells) => cells[header.indexOf(`s ${name}`)]);
  expect(column('id')).toEqual(['s 9876543210987654321', 's 9876543210987654322']);
  expect(column('count')).toEqual(['s 18446744073709551615', 'n 7']);
  expect(column('sent')[0]).toBe('s 2023-11-14T22:13:20.123456789Z');
  expect(column('seen')[0]).toBe('d 1969-05-06 07:08:09 yyyy-mm-dd hh:mm:ss');
  expect(column('clock')[0]).toBe('d 13:14:15 hh:mm:ss');
  expect(column('wait')[0]).toBe('d 1 day, 6:00:00 [h]:mm:ss');
  expect(column('note')).toEqual(['s \uFEFFa\r\n<&\uFFFD', 's =1+1']);
});

test('a workbook keeps its cells, formats, formulas and other sheets', () => {
  const expected = structuredClone(seen['typed.xlsx']);
  expected.Tickets[1].splice(10, 3, 's prediction', 's p_billing', 's p_bug');
  expected.Tickets[2].splice(10, 3, 's billing', 'n 1', 'n 0');
  expected.Tickets[4].splice(10, 3, 's bug', 'n 0', 'n 1');
  expect(seen['typed.xlsx.xlsx']).toEqual(expected);
});

test.each(['typed.xlsx', 'mac.xlsx'])('%s is exact as CSV', (input) => {
  expect(text(`${input}.csv`).split('\n')).toEqual([
    '\uFEFF,zip,text,share,sent,clock,wait,error,sum,done,prediction,p_billing,p_bug',
    ",00042,one,0.256,2024-02-29T13:14:15,09:05:00,30:00:00,#N/A,'=1+1,true,billing,1,0",
    ',007,two,2,1999-01-01,,,,,false,bug,0,1',
    '',
  ]);
});

test('a column of Excel or JSON gets the Parquet type that holds all its values', () => {
  expect(seen['typed.xlsx.parquet'].columns).toMatchObject({
    zip: ['string', '00042', '007'],
    share: ['double', '0.256', '2.0'],
    sent: ['timestamp[us]', '2024-02-29 13:14:15', '1999-01-01 00:00:00'],
    clock: ['time64[us]', '09:05:00', 'None'],
    wait: ['duration[us]', '1 day, 6:00:00', 'None'],
    done: ['bool', 'True', 'False'],
    ...ADDED,
  });
  expect(seen['typed.jsonl.parquet'].columns).toMatchObject({
    id: ['int64', '9007199254740993', 'None'],
    exact: ['decimal128(38, 2)', '12345678901234567.89', '-1.00'],
    ratio: ['double', '0.1', 'nan'],
    mixed: ['string', '1e400', '[1,"a b"]'],
  });
});

test("a copy has the columns that were folders' names", () => {
  const own = { team: ['string', 'None', 'a/b c%'], year: ['string', '2025', '2024'] };
  expect(seen['partitioned.parquet'].columns).toMatchObject({
    ...own,
    prediction: ['string', 'bug', 'billing'],
  });
  expect(text('partitioned.jsonl')).toContain(
    '{"text":"one","team":"a/b c%","year":"2024","prediction":"billing"',
  );
});

test("Spark's note of the schema has the new columns", () => {
  const note = JSON.parse(/row\.metadata': b'(.*)'/.exec(seen['noted.parquet.parquet'].metadata)[1]);
  expect(note.fields.map(({ name, type }) => `${name} ${type}`)).toEqual([
    'text string',
    'prediction string',
    'p_billing double',
    'p_bug double',
  ]);
});

test("a workbook's table, filter and names take in the new columns, and a row of totals is no example", async () => {
  const store = await Store.openOrCreate(workspace());
  const names = ['table', 'filter', 'beside'];
  const warnings = [];
  for (const name of names) {
    const [file, out] = [`${name}.xlsx`, `${name}.out.xlsx`].map((own) => path.join(folder, own));
    warnings.push((await labelWith(store, measured, { data: { file }, out })).warnings);
  }
  const [table, filter] = Object.values<any>(
    await typedFiles(folder, 'ranges', ...names.map((name) => `${name}.out.xlsx`)),
  );
  expect(table.tables).toEqual([['A1:E4', 'A1:E4', 'id', 'text', ...Object.keys(ADDED)]]);
  expect(filter).toMatchObject({ filter: 'A1:E3', names: { Rows: '$A$1:$E$3', Ids: '$A$1:$A$3' } });
  expect(warnings).toEqual([[], [], [expect.stringContaining('The table "Rows" could not take in')]]);
});

const inputsOf = async (name) =>
  (await resultsOf({ file: path.join(folder, name) }, { kind: 'word' })).map(([input]) => input);

test('a model gets a number as Excel shows it', async () => {
  expect(await inputsOf('formats.xlsx')).toEqual([
    '25%',
    '1/3',
    '$2.50',
    '(1,234.50)',
    '1.2E+04',
    '0.3',
    '7',
    '1 Mar 2024',
    '2024-03-01',
  ]);
});

test("a Delta table's log is read from its checkpoint on", async () => {
  const inTable = (name) => path.join(folder, 'delta', name);
  mkdirSync(inTable('_delta_log'), { recursive: true });
  for (const [name, row] of [
    ['a', 0],
    ['b', 1],
    ['old', 0],
  ])
    cpSync(path.join(folder, `parquets/${row}.parquet`), inTable(`${name}.parquet`));
  cpSync(
    path.join(folder, 'checkpoint.parquet'),
    inTable(`_delta_log/${'10'.padStart(20, '0')}.checkpoint.parquet`),
  );
  expect(await inputsOf('delta')).toEqual(['one', 'two']);
  writeFileSync(inTable(`_delta_log/${'11'.padStart(20, '0')}.json`), '{"remove":{"path":"a.parquet"}}');
  expect(await inputsOf('delta')).toEqual(['two']);
});
