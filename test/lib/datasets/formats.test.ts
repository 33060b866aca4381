import { readFileSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { readTable } from '../../../lib/datasets/read-table.js';
import { fixture, jsonLines, labelsOf, pairsIn, refusal, resultsOf, sampleOf, save } from './support.js';

const labels = labelsOf('neg', 'pos');
const PAIRS = [
  ['Dull.', 'neg'],
  ['A joy.', 'pos'],
];
const RECORDS = PAIRS.map(([text, label]) => ({ text, label }));

describe('JSON', () => {
  test.each([
    ['lines', 'a.jsonl', jsonLines(RECORDS)],
    ['lines named .json', 'a.json', jsonLines(RECORDS)],
    ['lines named .txt', 'a.txt', jsonLines(RECORDS)],
    ['a list', 'a.json', JSON.stringify(RECORDS, null, 2)],
    ['a wrapped list', 'a.json', JSON.stringify({ version: 1, data: RECORDS })],
    [
      'keys in mixed case',
      'a.jsonl',
      `{"Text":"Dull.","label":"neg"}\r\n\r\n\ufeff${jsonLines(RECORDS.slice(1))}`,
    ],
  ])('%s', async (_, name, content) => {
    expect(await resultsOf({ file: save(name, content) })).toEqual(PAIRS);
  });

  test('Unicode line breaks stay inside a text and go from its ends', async () => {
    const file = save('a.jsonl', jsonLines([{ text: ' a\x85b\u2028c \x85' }, { text: 'cut \ud83d' }]));
    expect(await resultsOf({ file }, { labels })).toEqual([
      ['a\x85b\u2028c', undefined],
      ['cut \ufffd', undefined],
    ]);
  });

  test('long integers keep every digit', async () => {
    const file = save(
      'a.jsonl',
      '{"text":"a","label":9007199254740993}\n{"text":"b","label":9007199254740992}',
    );
    expect((await sampleOf({ file })).labels).toEqual(['9007199254740992', '9007199254740993']);
  });

  test('nested values are kept, and refused only where the task reads them', async () => {
    const file = save('a.jsonl', jsonLines(RECORDS.map((record) => ({ ...record, tags: ['x'] }))));
    expect((await readTable({ file })).rows[1]).toEqual({ row: 2, cells: ['A joy.', 'pos', ['x']] });
    expect(await refusal(sampleOf({ file, text: 'tags' }))).toMatch(/row 1: "tags" holds a list/);
  });

  test.each([
    ['{"text":"a"}\n\n{"text":"b"\n', /a\.json, row 3: not valid JSON/],
    ['[\n{"text":"a"},\n{"text" "b"}\n]', /a\.json, line 3: not valid JSON/],
    ['{"text":"a","n":1.0}\n{"n":01.5}', /row 2: not valid JSON/],
    ['[{"text":"a"}, 7]', /row 2: expected an object/],
  ])('%j is refused', async (content, message) => {
    expect(await refusal(readTable({ file: save('a.json', content) }))).toMatch(message);
  });
});

test.each([
  ['a.jsonl', '{"text":"a"}\n{"text":DEEP}'],
  ['a.json', '[{"text":"a"},{"text":DEEP}]'],
])('%s that is nested without end is refused by its row', async (name, content) => {
  const file = save(name, content.replace('DEEP', '['.repeat(100_000) + ']'.repeat(100_000)));
  expect(await refusal(sampleOf({ file }))).toContain(`${name}, row 2: its lists or objects are nested`);
});

describe('Parquet', () => {
  test("the Hub's class names stand for the numbers, and -1 for none", async () => {
    expect(await resultsOf({ file: fixture('shard-1.parquet') })).toEqual([
      ['Unseen.', undefined],
      ['Superb.', 'pos'],
    ]);
  });

  test('zstd, row groups, float labels, NaN and null', async () => {
    const sample = await sampleOf({ file: fixture('pandas.parquet'), firstClass: 0 }, { labels });
    expect(pairsIn(sample)).toEqual([...PAIRS, ['Unseen.', undefined]]);
    expect(sample.skipped).toBe(1);
  });

  test('is known by its content, and refused when cut short', async () => {
    const bytes = readFileSync(fixture('shard-0.parquet'));
    expect(await resultsOf({ file: save('download', bytes) })).toEqual(PAIRS);
    const file = save('a.parquet', bytes.subarray(0, 500));
    expect(await refusal(readTable({ file }))).toContain('a.parquet is not a whole Parquet file');
  });
});

describe('Excel', () => {
  test('finds the sheet and the header, and numbers rows as Excel does', async () => {
    const sample = await sampleOf({ file: fixture('titled.xlsx') }, { labels });
    expect(pairsIn(sample)).toEqual(PAIRS);
    expect(sample.rows.map(({ row }) => row).sort()).toEqual([5, 7]);
  });

  test('asks which of two fitting sheets to read', async () => {
    const file = fixture('two-sheets.xlsx');
    expect(await refusal(readTable({ file }))).toContain('data.sheet to one of "March", "April"');
    expect(await refusal(readTable({ file, sheet: 'May' }))).toContain('no sheet "May"');
    expect(await resultsOf({ file, sheet: 'april' }, { labels })).toEqual(PAIRS.slice(1));
  });

  test('numbers, dates, booleans and errors', async () => {
    expect(await resultsOf({ file: fixture('typed.xlsx') })).toEqual([
      ['1984', 'true'],
      ['2024-03-01', 'false'],
      ['One\r\ntwo', 'true'],
      ['Failed lookup', undefined],
    ]);
  });

  test('a damaged, old or boundless workbook is refused', async () => {
    expect(await refusal(readTable({ file: save('a.xlsx', 'no zip') }))).toContain('as an Excel workbook');
    expect(await refusal(readTable({ file: save('a.xls', 'old') }))).toContain('save it as CSV');
    expect(await refusal(readTable({ file: fixture('stray-cell.xlsx') }))).toContain('50,000,000 cells');
  });
});

test.each([
  ['row 3: "text" has more than 1,000,000 characters', 'a.csv', `text\nShort\n${'a'.repeat(1_000_001)}`],
  ['more than 2,000,000 rows', 'a.jsonl', '"a"\n'.repeat(2_000_001)],
  ['more than 10,000 columns', 'a.csv', `text${',c'.repeat(10_000)}\na${','.repeat(10_000)}`],
  [
    'more than 1,000 distinct labels',
    'a.jsonl',
    jsonLines([...Array(1001).keys()].map((label) => ({ text: 'a', label }))),
  ],
])('refuses past a limit: %s', async (message, name, content) => {
  expect(await refusal(sampleOf({ file: save(name, content) }))).toContain(message);
});
