import path from 'node:path';
import { gzipSync } from 'node:zlib';
import { parquetWriteBuffer } from 'hyparquet-writer';
import { expect, test } from 'vitest';
import { workspace } from '../../support/workspace.js';
import { jsonLines, refusal, resultsOf } from '../datasets/support.js';

const parquet = (text) =>
  new Uint8Array(parquetWriteBuffer({ columnData: [{ name: 'text', data: [text] }] }));
const commit = (version, ...actions) => ({
  [`_delta_log/${String(version).padStart(20, '0')}.json`]: jsonLines(actions),
});
const add = (file, label, more = {}) => ({ add: { path: file, partitionValues: { label }, ...more } });

function read(files, named: string | string[] = '.', data = {}) {
  const folder = workspace(files);
  const file = Array.isArray(named) ? named.map((name) => path.join(folder, name)) : path.join(folder, named);
  return resultsOf({ file, ...data }, { kind: 'word' });
}

const PARTITIONED = {
  'year=2024/label=a%2Fb%20%C3%A9/part-0.snappy.parquet': parquet('One'),
  'year=2024/label=a%2Fb%20%C3%A9/.part-0.snappy.parquet.crc': 'junk',
  'year=2024/label=100%/part-0.parquet': parquet('Two'),
  'year=2024/label=100%/part-1.parquet': '',
  'year=2025/label=__HIVE_DEFAULT_PARTITION__/part-0.parquet': parquet('Three'),
  'year=2025/_temporary/part-0.parquet': parquet('Failed'),
  '_temporary/0/year=2025/label=x/part-0.parquet': parquet('Failed'),
  _SUCCESS: '',
};

test.each(['.', '*/*/*.parquet', '**/*.parquet', '**', 'year=*', '*'])(
  'partitions are columns, through %s',
  async (named) => {
    expect(await read(PARTITIONED, named)).toEqual([
      ['Two', '100%'],
      ['One', 'a/b é'],
      ['Three', undefined],
    ]);
  },
);

test.each([
  ['year=2024/label=100%'],
  ['year=2024/label=100%/part-0.parquet'],
  [['year=2024/label=100%/part-0.parquet']],
])('a partition above %s gives the column that is asked for', async (named) =>
  expect(await read(PARTITIONED, named)).toEqual([['Two', '100%']]),
);

test("a file's own column comes before its folder's name, and a split may be a partition", async () => {
  expect(await read({ 'label=a/0.csv': 'text,label\nOne,b' })).toEqual([['One', 'b']]);
  const files = { 'split=train/0.csv': 'text\nOne', 'split=test/0.csv': 'text\nTwo' };
  expect(await refusal(read(files))).toContain('holds several splits');
  expect(await read(files, '.', { split: 'test' })).toEqual([['Two', undefined]]);
});

test.each([
  [{ '0.csv': '', '1.csv': 'text,label\n', '2.csv': 'text,label\nOne,a', '3.csv': '\uFEFF\n' }],
  [{ '0.csv.gz': gzipSync(''), '1.csv.gz': gzipSync('text,label\nOne,a') }],
  [{ '0.json': '', '1.json': '[]', '2.json': '{"text":"One","label":"a"}\n' }],
])('parts without rows are passed over: %#', async (files) => {
  expect(await read(files)).toEqual([['One', 'a']]);
});

const DELTA = {
  'label=a/0.parquet': parquet('Removed'),
  'label=a/1.parquet': parquet('One'),
  'label=a/2.parquet': parquet('Never committed'),
  'label=b%20c/0.parquet': parquet('Two'),
  ...commit(
    0,
    { metaData: { configuration: {} } },
    add('label=a/0.parquet', 'a'),
    add('label=b%2520c/0.parquet', 'b c'),
  ),
  ...commit(1, { remove: { path: 'label=a/0.parquet' } }, add('label=a/1.parquet', 'a')),
};

test('a Delta table has the files that its log keeps, however they are named', async () => {
  const rows = [
    ['One', 'a'],
    ['Two', 'b c'],
  ];
  for (const named of ['.', '*/*.parquet', Object.keys(DELTA).slice(0, 4)])
    expect(await read(DELTA, named)).toEqual(rows);
  expect(await read(DELTA, 'label=a')).toEqual(rows.slice(0, 1));
});

test("a stream's folder has the files of its finished batches", async () => {
  const log = 'v1\n{"path":"s3a://lake/t/label=a/1.parquet","action":"add"}';
  const files = {
    'label=a/0.parquet': parquet('Failed'),
    'label=a/1.parquet': parquet('One'),
    '_spark_metadata/0': log,
  };
  expect(await read(files)).toEqual([['One', 'a']]);
});

const ICEBERG = { 'data/0.parquet': parquet('One'), 'metadata/v1.metadata.json': '{}' };

test.each([
  ['an Iceberg table', ICEBERG, '.'],
  ['an Iceberg table', ICEBERG, 'data'],
  ['an Iceberg table', ICEBERG, 'data/*.parquet'],
  ['a Hudi table', { '0.parquet': parquet('One'), '.hoodie/hoodie.properties': '' }, '.'],
  [
    'deletion vectors',
    { ...DELTA, ...commit(2, add('label=a/1.parquet', 'a', { deletionVector: { pathOrInlineDv: 'x' } })) },
    '.',
  ],
  [
    'column mapping',
    {
      ...DELTA,
      ...commit(2, { metaData: { id: 'a', configuration: { 'delta.columnMapping.mode': 'name' } } }),
    },
    '.',
  ],
  ['lacks some versions', { ...DELTA, ...commit(3, { commitInfo: {} }) }, '.'],
  ['no such file', { ...DELTA, ...commit(2, add('gone.parquet', 'a')) }, '.'],
  ['different partition folders', { 'a.csv': 'text\nOne', 'label=a/0.csv': 'text\nTwo' }, '.'],
  ['no rows in any of its files', { '0.csv': '', '1.csv': 'text\n' }, '.'],
  ['0-of-2.csv is empty', { '0-of-2.csv': '', '1-of-2.csv': 'text\nOne' }, '.'],
  ['a format that cannot be read', { '0.csv': 'text\nOne', '1.csv.zst': 'junk' }, '.'],
])('a folder is refused: %s', async (message, files, named) => {
  expect(await refusal(read(files, named))).toContain(message);
});

test('a Delta table may have gained a column', async () => {
  const columnData = [
    { name: 'text', data: ['Two'] },
    { name: 'label', data: ['a'] },
  ];
  const files = {
    '0.parquet': parquet('One'),
    '1.parquet': new Uint8Array(parquetWriteBuffer({ columnData })),
    ...commit(0, { add: { path: '0.parquet' } }, { add: { path: '1.parquet' } }),
  };
  expect(await read(files)).toEqual([
    ['One', undefined],
    ['Two', 'a'],
  ]);
});
