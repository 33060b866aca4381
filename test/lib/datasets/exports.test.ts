import { readFileSync } from 'node:fs';
import { gzipSync } from 'node:zlib';
import { strToU8, zipSync } from 'fflate';
import { describe, expect, test } from 'vitest';
import { readTable } from '../../../lib/datasets/read-table.js';
import { Moment, NANOS, Numeral, Shown } from '../../../lib/tables/core/values.js';
import { fixture, jsonLines, labelsOf, refusal, resultsOf, save } from './support.js';

const PAIRS = [
  ['Dull.', 'neg'],
  ['A joy.', 'pos'],
];
const RECORDS = PAIRS.map(([text, label]) => ({ text, label }));
const CSV = 'text,label\nDull.,neg\nA joy.,pos\n';

describe("pandas' JSON", () => {
  test.each([
    ['columns, shuffled', '{"text":{"7":"Dull.","2":"A joy."},"label":{"7":"neg","2":"pos"}}'],
    ['columns, by name', '{"Text":{"b":"Dull.","a":"A joy."},"Label":{"b":"neg","a":"pos"}}'],
    ['index, shuffled', '{"7":{"text":"Dull.","label":"neg"},"2":{"text":"A joy.","label":"pos"}}'],
    ['index, by name', JSON.stringify({ b: RECORDS[0], a: RECORDS[1] }, null, 2)],
    ['split', JSON.stringify({ columns: ['text', 'label'], index: [0, 1], data: PAIRS })],
    ['split, with no index', JSON.stringify({ columns: ['text', 'label'], data: PAIRS })],
    ['table', JSON.stringify({ schema: { fields: [{ name: 'text' }] }, data: RECORDS })],
    ['a map of lists', '{"text":["Dull.","A joy."],"label":["neg","pos"],"meta":[{"a":1},{"a":2}]}'],
    ['a wrapper that lists the classes', JSON.stringify({ label: ['pos', 'neg'], data: RECORDS })],
  ])('%s', async (_, json) => {
    expect(await resultsOf({ file: save('a.json', json) })).toEqual(PAIRS);
  });

  test('values need the names of their columns', async () => {
    const file = save('a.json', JSON.stringify(PAIRS));
    expect(await refusal(resultsOf({ file }))).toContain('row 1: a list has no column names');
    expect(await resultsOf({ file, columns: ['text', 'label'] })).toEqual(PAIRS);
  });

  test('one record that holds only objects stays one row', async () => {
    const file = save('a.json', '{"data":{"text":"Dull."},"meta":{"id":1}}');
    const labels = labelsOf('neg', 'pos');
    expect(await resultsOf({ file, text: 'data.text' }, { labels })).toEqual([['Dull.', undefined]]);
  });

  test.each([
    ['{"text":["a","b"],"label":["x"]}', '"text" has 2 items and "label" has 1'],
    ['{"columns":["text","label"],"data":[["a","x"],["b"]]}', 'row 2: expected 2 values'],
    ['{"columns":["text","text"],"data":[["a","b"]]}', 'several columns named "text"'],
    ['{"body":{"0":"a"},"tag":{"0":"x"}}', 'no column "text", only "body", "tag"'],
  ])('%s is refused', async (json, message) => {
    expect(await refusal(resultsOf({ file: save('a.json', json) }))).toContain(message);
  });
});

test("Python's NaN and Infinity are numbers, except inside a text", async () => {
  const line = String.raw`{"text": "a \", NaN, Infinity", "n": [NaN, Infinity, -Infinity], "id": 9007199254740993}`;
  const { rows } = await readTable({ file: save('a.jsonl', `${line}\n${line}\n`) });
  expect(rows[1].cells).toEqual([
    'a ", NaN, Infinity',
    [NaN, Infinity, -Infinity],
    new Numeral('9007199254740993'),
  ]);

  const file = save('a.jsonl', `${jsonLines(RECORDS)}{"text": NaN}\n{"text": "Unseen.", "label": NaN}`);
  expect(await resultsOf({ file })).toEqual([...PAIRS, ['Unseen.', undefined]]);
});

describe('a packed file', () => {
  const doccano = jsonLines(RECORDS.map(({ text, label }) => ({ text, label: [label] })));

  test.each([
    ['a.csv.gz', gzipSync(CSV)],
    ['a.json.gz', gzipSync(JSON.stringify(RECORDS, null, 2))],
    ['a.JSONL.GZ', Buffer.concat(RECORDS.map((record) => gzipSync(jsonLines([record]))))],
    ['a.parquet.gzip', readFileSync(fixture('shard-0.parquet'))],
    ['download', gzipSync(CSV)],
    ['export.zip', zipSync({ 'admin.jsonl': strToU8(doccano), '__MACOSX/._admin.jsonl': strToU8('x') })],
  ])('%s', async (name, bytes) => {
    expect(await resultsOf({ file: save(name, bytes) })).toEqual(PAIRS);
  });

  test.each([
    ['a.csv.gz', gzipSync(CSV).subarray(0, -12), 'a.csv.gz cannot be unpacked'],
    ['a.tar.gz', gzipSync(CSV), 'a.tar.gz is in a format that cannot be read'],
    ['a.zip', zipSync({ 'ann.csv': strToU8(CSV), 'bo.csv': strToU8(CSV) }), 'files: "ann.csv", "bo.csv"'],
  ])('%s is refused', async (name, bytes, message) => {
    expect(await refusal(readTable({ file: save(name, bytes) }))).toContain(message);
  });

  test('is refused where it unpacks past the limit', async () => {
    const file = save('a.csv.gz', Buffer.concat(Array(257).fill(gzipSync(Buffer.alloc(2 ** 20)))));
    expect(await refusal(readTable({ file }))).toContain('more than 268,435,456 bytes');
  });
});

describe('Arrow', () => {
  const stream = fixture('saved/test/data-00000-of-00002.arrow');

  test.each(['lz4.feather', 'zstd.feather', 'polars.arrow'])('%s gives exact values', async (name) => {
    const { rows, format } = await readTable({ file: fixture(name) });
    expect(format).toBe('arrow');
    expect(rows.map(({ cells }) => cells)).toStrictEqual([
      [
        ...PAIRS[0],
        new Numeral(String(2n ** 62n + 1n)),
        new Moment('date', 19_783n * NANOS.day),
        new Shown(new Numeral('-1.50'), -1.5),
        new Map<string, any>([
          ['tags', ['a', null]],
          ['stars', new Numeral('1')],
        ]),
        'again and '.repeat(20_000),
      ],
      [
        ...PAIRS[1],
        new Numeral('2'),
        null,
        null,
        new Map([
          ['tags', []],
          ['stars', null],
        ]),
        '',
      ],
    ]);
  });

  test('a stream is known by its content, and has its class names', async () => {
    expect(await resultsOf({ file: save('download', readFileSync(stream)) })).toEqual(PAIRS);
  });

  test.each([0, 8, 100])('a stream without its last %i bytes, or with none, is refused', async (cut) => {
    const file = save('a.arrow', readFileSync(stream).subarray(0, -cut));
    expect(await refusal(readTable({ file }))).toContain('a.arrow is not a whole Arrow');
  });
});

test.each(['saved/test', 'votes.parquet'])('%s names the classes of a nested list', async (name) => {
  expect(await resultsOf({ file: fixture(name), label: 'votes.labels' })).toEqual([
    ...PAIRS,
    ['Unseen.', undefined],
  ]);
});
