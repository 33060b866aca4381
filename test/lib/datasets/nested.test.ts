import { describe, expect, test } from 'vitest';
import { cellValue } from '../../../lib/datasets/cells.js';
import { findColumn } from '../../../lib/datasets/columns.js';
import { readTable } from '../../../lib/datasets/read-table.js';
import { fixture, jsonLines, refusal, resultsOf, save } from './support.js';

const fileOf = (rows: unknown[]) => save('rows.jsonl', jsonLines(rows));
const annotated = (text: string, ...choices: string[]) => ({
  data: { text },
  annotations: choices.map((choice) => ({ result: [{ value: { choices: [choice] } }] })),
});
const TASKS = [annotated('Dull.', 'neg'), annotated('A joy.', 'pos', 'pos'), annotated('Unseen.')];
const PAIRS = [
  ['Dull.', 'neg'],
  ['A joy.', 'pos'],
  ['Unseen.', undefined],
];

describe('a nested column', () => {
  test.each(['annotations.result.value.choices', 'Annotations.0.result.0.value.Choices.0'])(
    "reads Label Studio's label at %s",
    async (label) => {
      expect(await resultsOf({ file: fileOf(TASKS), text: 'data.text', label })).toEqual(PAIRS);
    },
  );

  test('gives way to a column of that very name, and may have dots in a key', async () => {
    const file = fileOf([{ 'a.b': 'flat', a: { b: 'nested', 'c.d': { e: 'deep' } } }]);
    const settings = { kind: 'word' } as const;
    expect(await resultsOf({ file, text: 'a.b', label: 'a.c.d.e' }, settings)).toEqual([['flat', 'deep']]);
  });

  test('is named in the message of a column that is missing, or that is an object', async () => {
    const file = fileOf(TASKS);
    expect(await refusal(resultsOf({ file }))).toContain('A nested value is named with dots: "data.text".');
    expect(await refusal(resultsOf({ file, text: 'data.txt' }))).toContain('with dots: "data.text".');
    expect(await refusal(resultsOf({ file, text: 'data' }))).toContain('a value inside it: "data.text".');
  });

  test('gives a list as an array, whether its items or its parent are objects', async () => {
    const table = await readTable({
      file: fileOf([{ choices: { text: ['a', 'b'] } }, { choices: [{ text: 'c' }, { text: 'd' }] }]),
    });
    const column = findColumn(table, 'choices.text', '');
    expect(table.rows.map((row) => cellValue(row, column))).toEqual([
      ['a', 'b'],
      ['c', 'd'],
    ]);
    expect(table.columns).toEqual(['choices']);
  });
});

describe('a label in a list', () => {
  test('is its one item, or no label', async () => {
    expect(await resultsOf({ file: fixture('pandas.parquet'), label: 'tags' }, { kind: 'word' })).toEqual([
      ['Dull.', 'a'],
      ['A joy.', undefined],
      ['Unseen.', undefined],
    ]);
  });

  test('may be written into a CSV file as text', async () => {
    const file = save('a.csv', `text,label\nDull.,['neg']\nA joy.,"[""pos""]"\nUnseen.,[]`);
    expect(await resultsOf({ file })).toEqual(PAIRS);
    const labels = [
      { value: "['neg']", word: 'neg' },
      { value: 'pos', word: 'pos' },
    ];
    expect(await resultsOf({ file }, { labels })).toEqual(PAIRS);
  });

  test('is refused where there are several', async () => {
    const file = fileOf([{ text: 'Mixed.', label: ['neg', 'pos'] }]);
    expect(await refusal(resultsOf({ file }))).toMatch(
      /row 1: "label" holds several labels.*data.unlabelled/,
    );
  });
});
