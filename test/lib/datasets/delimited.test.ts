import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { readTable } from '../../../lib/datasets/read-table.js';
import { labelsOf, refusal, resultsOf, sampleOf, save } from './support.js';

const labels = labelsOf('bug', 'sales');
const read = (content: string | Buffer, options = {}, name = 'a.csv') =>
  resultsOf({ file: save(name, content), ...options }, { labels });

const CLEAN = 'text,label\n"It’s down, again",bug\nCafé prices,sales\n';
const PAIRS = [
  ['It’s down, again', 'bug'],
  ['Café prices', 'sales'],
];

describe('a file as people save it', () => {
  test.each<[string, string | Buffer]>([
    ['clean', CLEAN],
    ['byte order mark', `\ufeff${CLEAN}`],
    ['UTF-16', Buffer.from(`\ufeff${CLEAN}`, 'utf16le')],
    ['mixed line ends', 'text,label\r\n"It’s down, again",bug\rCafé prices,sales\n'],
    ['semicolons', 'text;label\nIt’s down, again;bug\nCafé prices;sales'],
    ['tabs', 'text\tlabel\nIt’s down, again\tbug\nCafé prices\tsales'],
    ['a sep= line', 'sep=^\r\ntext^label\r\nIt’s down, again^bug\r\nCafé prices^sales'],
    ['a title', `Tickets, March\n\n${CLEAN}`],
    ['a title with another delimiter', 'a, b, c\ntext;label\nIt’s down, again;bug\nCafé prices;sales'],
    ['empty rows', '\ntext,label\n,\n"It’s down, again",bug\n\n  \nCafé prices,sales\n,,\n'],
    ['case and spaces', ' Text , LABEL\n "It’s down, again" , Bug\nCafé prices ,SALES '],
    ['trailing delimiters', 'text,label,\n"It’s down, again",bug\nCafé prices,sales,,'],
    ['a repeated header', 'text,label\n"It’s down, again",bug\ntext,label\nCafé prices,sales'],
  ])('%s', async (_, content) => {
    const sample = await sampleOf({ file: save('a.csv', content) }, { labels });
    expect(sample).toMatchObject({ available: 2, skipped: 0 });
    expect(await read(content)).toEqual(PAIRS);
  });

  test('commas are text in a file of one column', async () => {
    expect(await read('text\nOne, two\n"Three, four"\n')).toEqual([
      ['One, two', undefined],
      ['Three, four', undefined],
    ]);
  });

  test('columns names a file without a header', async () => {
    const content = 'It’s down, again;bug\nCafé prices;sales';
    expect(await refusal(read(content, {}, 'a.txt'))).toMatch(/no column "text".*"bug".*data\.columns/);
    expect(await read(content, { columns: ['text', 'label'] }, 'a.txt')).toEqual(PAIRS);
  });

  test('a row that happens to say "text" is not taken for the header', async () => {
    expect(await refusal(read('body,type\nHello,image\nHi,text\nBye,image'))).toMatch(
      /row 3.*data\.headerRow/,
    );
  });

  test('headerRow settles which row is the header', async () => {
    const content = 'My export\ntext\nHello';
    expect(await refusal(read(content))).toContain('data.headerRow');
    expect(await read(content, { headerRow: 2 })).toEqual([['Hello', undefined]]);
  });
});

describe('quotes', () => {
  test('a quote inside a field is text', async () => {
    expect(await read('text,label\nA 5" nail,bug\n"""Hi"" I said",sales')).toEqual([
      ['A 5" nail', 'bug'],
      ['"Hi" I said', 'sales'],
    ]);
  });

  test.each([
    ['Spark', String.raw`"The \"quiet\" one, twice"`, 'The "quiet" one, twice'],
    ['Spark, at the end', String.raw`"A nail of 5\""`, 'A nail of 5"'],
    ['Spark, before a comma', String.raw`"\"Hi\", I said"`, '"Hi", I said'],
    ['Spark, with backslashes', String.raw`"\"C:\temp\\"`, '"C:\\temp\\'],
    ['Python, with no quotes around', String.raw`The \"quiet\" one`, 'The "quiet" one'],
    ['a path that ends a field', String.raw`"In C:\temp\"`, 'In C:\\temp\\'],
    ['a backslash that is text', String.raw`"A \""b\"" \\ c"`, String.raw`A \"b\" \\ c`],
  ])('a backslash as in %s', async (_, field, text) => {
    expect(await read(`text,label\n${field},bug\nNext,sales\n`)).toEqual([
      [text, 'bug'],
      ['Next', 'sales'],
    ]);
  });

  test('backslashes escape in a TSV file only where its fields are quoted', async () => {
    expect(await read('text\tlabel\n"A \\"b\\""\tbug')).toEqual([['A "b"', 'bug']]);
    expect(await read('text\tlabel\nA \\"b\\"\tbug')).toEqual([['A \\"b\\"', 'bug']]);
  });

  test('a TSV file with bare quotes keeps them', async () => {
    expect(
      await read('text\tlabel\n"Shut up" she said\tbug\n"Unclosed\tsales\nLast\tbug', {}, 'a.tsv'),
    ).toEqual([
      ['"Shut up" she said', 'bug'],
      ['"Unclosed', 'sales'],
      ['Last', 'bug'],
    ]);
  });

  test('a TSV file whose bare quotes happen to pair up asks', async () => {
    const content = 'text\tlabel\n"One\tbug\nTwo"\tsales\n';
    expect(await refusal(read(content))).toMatch(/row 2.*data\.quoted/);
    expect(await read(content, { quoted: false })).toEqual([
      ['"One', 'bug'],
      ['Two"', 'sales'],
    ]);
    expect(await read(content, { quoted: true })).toEqual([['One\tbug\nTwo', 'sales']]);
  });

  test('any properly quoted table comes back unchanged', async () => {
    const cell = fc.string({ unit: fc.constantFrom('a', 'é', ' ', '"', ',', ';', '|', '\n', '\r\n', '\\') });
    const rows = fc.array(fc.tuple(fc.constant('x'), cell, cell), { minLength: 1 });
    const property = fc.asyncProperty(rows, fc.constantFrom(',', ';', '\t'), async (grid, delimiter) => {
      const lines = [['id', 'text', 'label'], ...grid].map((cells) =>
        cells.map((text) => `"${text.replaceAll('"', '""')}"`).join(delimiter),
      );
      const table = await readTable({ file: save('a.csv', lines.join('\r\n')) });
      expect(table.rows.map(({ cells }) => cells)).toEqual(grid);
    });
    await fc.assert(property, { seed: 1, numRuns: 100 });
  });
});

test.each([
  ['a quote that never closes', 'text,label\nOk,bug\n"Open,bug\nNext,sales', /a\.csv, row 3: a quoted field/],
  ['a quote that the next row closes', 'text,label\n"Open,bug\n"Next",sales', /row 2: a quoted field/],
  [
    'two kinds of escape',
    'text,label\n"Say \\"hi\\"",bug\n"A ""b"" c",bug',
    /row 2: a quoted field.*backslash/,
  ],
  ['too many fields', 'text,label\nOk,bug\nOne, two,bug', /row 3: 3 fields, but the header has 2/],
  ['too few fields', 'text,label\nBroken\nline,bug', /row 2: 1 field, but the header has 2/],
  ['a repeated column', 'text,label,text\na,bug,b', /2 columns named "text"/],
  ['only a header', 'text,label\n', /has no rows/],
  ['an empty file', '', /is empty/],
  ['no text', 'text,label\n,bug', /no row with text/],
])('%s is refused by name', async (_, content, message) => {
  expect(await refusal(read(content))).toMatch(message);
});

test('readTable keeps every column, its spelling and the row numbers', async () => {
  expect(await readTable({ file: save('a.csv', 'Title\nID,TEXT,Label\n007,"a\nb",bug\n\n8,,\n') })).toEqual({
    source: 'a.csv',
    format: 'csv',
    headerRow: 2,

    columns: ['ID', 'TEXT', 'Label'],
    rows: [
      { row: 3, cells: ['007', 'a\nb', 'bug'] },
      { row: 5, cells: ['8', '', ''] },
    ],
  });
});
