import { appendFileSync, readdirSync, readFileSync, symlinkSync } from 'node:fs';
import path from 'node:path';
import { gzipSync } from 'node:zlib';
import { expect, test } from 'vitest';
import { readTable } from '../../../lib/datasets/read-table.js';
import { packagePath } from '../../../lib/paths.js';
import { Store } from '../../../lib/store/store.js';
import { outlineOf } from '../../../runs/predict/output.js';
import { checkOutput, defaultOutput, writeCopy } from '../../../runs/predict/output.js';
import { measuredOf } from '../../lib/selection/measured.js';
import { workspace } from '../../support/workspace.js';
import { labelWith } from './support.js';

const INPUTS = ['pay, "now"', 'two\r\nlines', '=crash'];
const measured = measuredOf({ inputs: INPUTS, scores: [[[0, -800]], [[-1, -1]], [[-800, 0]]] });

const store = await Store.openOrCreate(workspace());

async function labelled(name, content, out = `out${path.extname(name)}`, data = {}) {
  const folder = workspace({ [name]: content });
  const files = { data: { ...data, file: path.join(folder, name) }, out: path.join(folder, out) };
  const result = await labelWith(store, measured, files);
  return { ...result, out: files.out, text: readFileSync(files.out, 'utf8') };
}

test('a CSV file keeps every character, with its title, separator, mark and line ends', async () => {
  const lines = [
    ['\uFEFFExport of May', ''],
    ['id;Text;note', ';prediction;p_billing;p_bug'],
    ['007;"pay, ""now""";  padded ', ';billing;1;0'],
    ['', ''],
    ['8;;no text', ';;;'],
    ['9;"two\r\nlines";"1,50"', ';billing;0.5;0.5'],
    ['10; =crash ;=A1', ';bug;0;1'],
  ];
  const { text, rows, counts } = await labelled('a.csv', lines.map(([own]) => own).join('\r\n'));
  expect(text).toBe(lines.map((line) => line.join('')).join('\r\n'));
  expect(rows).toEqual({ labelled: 3, skipped: 1 });
  expect(counts).toEqual([
    { label: 'billing', rows: 2 },
    { label: 'bug', rows: 1 },
  ]);
});

test('a file of one column, a TSV file without quoting, and ragged rows stay aligned', async () => {
  expect((await labelled('a.csv', 'text\npay, "now"\n\n=crash\n')).text).toBe(
    'text,prediction,p_billing,p_bug\n"pay, ""now""",billing,1,0\n,,,\n=crash,bug,0,1\n',
  );
  expect((await labelled('a.tsv', 'id\ttext\n1\tpay, "now"\n')).text).toBe(
    'id\ttext\tprediction\tp_billing\tp_bug\n1\tpay, "now"\tbilling\t1\t0\n',
  );
  expect((await labelled('a.csv', 'id,text\n1,=crash,\n')).text).toBe(
    'id,text,,prediction,p_billing,p_bug\n1,=crash,,bug,0,1\n',
  );
});

test('JSON keeps its values, and new columns never take an old name', async () => {
  const own = '"id":12345678901234567890,"text":"=crash","Prediction":{"a":[1,null]}';
  const added = '"prediction_2":"bug","p_billing_2":0,"p_bug_2":1';
  expect((await labelled('a.jsonl', `{${own}}\n{"id":2}\n`)).text).toBe(
    `{${own},${added}}\n{"id":2,"prediction_2":null,"p_billing_2":null,"p_bug_2":null}\n`,
  );
  expect((await labelled('a.json', `[{${own}}]`)).text).toBe(`[{${own},${added}}]`);
});

const BUG = '"prediction":"bug","p_billing":0,"p_bug":1';
const BLANK = '"prediction":null,"p_billing":null,"p_bug":null';

/** Each `«…»` is what the output adds to the input. */
test.each([
  [
    'lines',
    `{"text":"=crash", "ID":1.0, "n":{"2":1e400,"1":NaN}«,${BUG}»}\r\n\r\n {«${BLANK}»}\n{"id":-Infinity«,${BLANK}» }`,
  ],
  [
    'a wrapper',
    `{\n "version": 2.10,\n "data": [ {"text": "\\u003dcrash"«,${BUG}»}, null ],\n "x": "NaN"\n}\n`,
  ],
  ['bare texts', `[«{"text":»"=crash"«,${BUG}}»]`],
  [
    'lists',
    '{"id":[1.0,2],"text":["","=crash"]«,"prediction":[null,"bug"],"p_billing":[null,0],"p_bug":[null,1]»}',
  ],
  [
    'columns',
    '{"text":{"9":"=crash","2":""}«,"prediction":{"9":"bug","2":null},"p_billing":{"9":0,"2":null},"p_bug":{"9":1,"2":null}»}',
  ],
  ['an index', `{"9":{"text":"=crash"«,${BUG}»},"2":{"text":""«,${BLANK}»}}`],
  [
    'a split',
    '{"columns":["text"«,"prediction","p_billing","p_bug"»],"index":[7],"data":[["=crash"«,"bug",0,1»]]}',
  ],
])('JSON with %s keeps its own text', async (_, marked) => {
  const own = marked.replace(/«.*?»/g, '');
  expect((await labelled('a.json', own)).text).toBe(marked.replace(/[«»]/g, ''));
  expect((await labelled('a.json', own, 'out.tsv')).text).toMatch(/'=crash\t.*bug\t0\t1\n/);
});

test('a NUL in a file of one column moves nothing, and a conversion keeps spaces and repeated names', async () => {
  const table = await readTable({
    file: path.join(workspace({ 'a.csv': 'text\na\0\nb\0c\n' }), 'a.csv'),
  });
  expect(table.rows.map(({ cells }) => cells)).toEqual([['a\0'], ['b\0c']]);
  const { text, warnings } = await labelled('a.csv', 'zip,text,zip\n 007 ,"pay, ""now""", b\n', 'out.jsonl');
  expect(JSON.parse(text)).toMatchObject({ zip: ' 007 ', text: 'pay, "now"', zip_2: ' b' });
  expect(warnings).toEqual([expect.stringContaining('"zip_2"')]);
});

test('text from another format does not become a formula in CSV, and the command says so', async () => {
  const record = { text: '=crash', n: -1, tags: ['a'], note: '- item', phone: '+1 555 0100' };
  const { text, warnings } = await labelled('a.jsonl', JSON.stringify(record), 'out.csv');
  expect(text.split('\n')[1]).toBe('\'=crash,-1,"[""a""]",- item,+1 555 0100,bug,0,1');
  expect(warnings).toEqual([expect.stringMatching(/^1 text that a spreadsheet would run/)]);
});

test('any text comes back from a workbook as it went in', async () => {
  const notes = ['constructor', '__proto__', '_x0041_', '\x1b[0m\0', ' a\r\n\x85\uFFFF😀 '];
  const lines = notes.map((note) => JSON.stringify({ text: '=crash', note }));
  const { out } = await labelled('a.jsonl', lines.join('\n'), 'out.xlsx');
  expect((await readTable({ file: out })).rows.map(({ cells }) => cells[1])).toEqual(notes);
  const { text } = await labelled('a.xlsx', readFileSync(out), 'out.json');
  expect(JSON.parse(text).map(({ note }) => note)).toEqual(notes);
});

test('a label stays as it is, unless a spreadsheet would run it', async () => {
  const plain = ['-', '+', '--', '+/-', '=', '-1', '+ve'];
  const formulas = ['=A1', '@SUM(A1)', '-2+3', '+A1', "-cmd|' /C calc'!A0", '\t=1'];
  const labels = [...plain, ...formulas];
  const folder = workspace({ 'a.csv': `text\n${'x\n'.repeat(labels.length)}` });
  const files = { data: { file: path.join(folder, 'a.csv') }, out: path.join(folder, 'b.csv') };
  const batches = [{ table: (await outlineOf(files.data)).first, values: labels.map((label) => [label]) }];
  const { warnings } = await writeCopy(store, files, { columns: ['p'], types: ['text'], batches });
  expect(readFileSync(files.out, 'utf8').split('\n').slice(1, -1)).toEqual([
    ...plain.map((label) => `x,${label}`),
    ...formulas.map((label) => `x,'${label}`),
  ]);
  expect(warnings).toEqual([expect.stringContaining('"=A1"')]);
});

test('an output that was edited is kept, and one that was not is replaced', async () => {
  const folder = workspace({ 'a.csv': 'text\n=crash\n' });
  const files = { data: { file: path.join(folder, 'a.csv') }, out: path.join(folder, 'b.csv') };
  const again = () => labelWith(store, measured, files);
  await again();
  appendFileSync(files.data.file, 'pay, "now"\n');
  expect(await again()).toMatchObject({ kept: undefined, warnings: [] });
  const written = readFileSync(files.out, 'utf8');
  for (const name of ['b.edited.csv', 'b.edited-2.csv']) {
    appendFileSync(files.out, name);
    const kept = path.join(folder, name);
    expect(await again()).toMatchObject({ kept, warnings: [expect.stringContaining(kept)] });
    expect([kept, files.out].map((file) => readFileSync(file, 'utf8'))).toEqual([written + name, written]);
  }
  expect(readdirSync(folder)).toHaveLength(4);
});

const SHARDS = {
  'in/0.jsonl.gz': gzipSync('{"text":"=crash", "n":1.0}\n{}'),
  'in/1.jsonl': '{"text":"pay, \\"now\\""}\n',
  'csv/0.csv': 'id,text\n=1,=crash\n',
  'csv/1.csv': 'text;id\n=crash;02\n',
  'one.csv.gz': gzipSync('text\r\n=crash\r\n'),
};
const FIRST = `{"text":"=crash", "n":1.0,${BUG}}\n{${BLANK}}\n`;
const SECOND = '{"text":"pay, \\"now\\"","prediction":"billing","p_billing":1,"p_bug":0}\n';

test.each([
  ['in', 'in.predicted.jsonl', FIRST + SECOND],
  [['in/1.jsonl', 'in/0.jsonl.gz'], 'in/in.predicted.jsonl', SECOND + FIRST],
  [
    'csv/*.csv',
    'csv/csv.predicted.csv',
    'id,text,prediction,p_billing,p_bug\n=1,=crash,bug,0,1\n02,=crash,bug,0,1\n',
  ],
  ['one.csv.gz', 'one.predicted.csv', 'text,prediction,p_billing,p_bug\r\n=crash,bug,0,1\r\n'],
])('%s is labelled into %s', async (input, out, expected) => {
  const folder = workspace(SHARDS);
  const inFolder = (name) => path.join(folder, name);
  const data = { file: Array.isArray(input) ? input.map(inFolder) : inFolder(input) };
  const files = { data, out: defaultOutput(data.file, await outlineOf(data)) };
  await labelWith(store, measured, files);
  expect(readFileSync(inFolder(out), 'utf8')).toBe(expected);
});

test('what would stop the writing shows in the check, which leaves nothing behind', async () => {
  const folder = workspace({ 'in/a.csv': `text,log\nx,${'y'.repeat(40_000)}\n` });
  const data = { file: path.join(folder, 'in') };
  const outline = await outlineOf(data);
  const check = (out) => checkOutput({ data, out: path.join(folder, out) }, outline);
  await expect(check('b.xlsx')).rejects.toThrow(/"log" in row 2 is longer than/);
  await expect(check('in/a.csv')).rejects.toThrow(/is the file to be labelled/);
  await expect(check('in/a.csv/b.csv')).rejects.toThrow(/Can't write/);
  await expect(check('in')).rejects.toThrow(/is a folder/);
  await check('b.parquet');
  expect(readdirSync(folder)).toEqual(['in']);
});

test('the input is never overwritten, and a changed or unwritable file is refused', async () => {
  const folder = workspace({ 'a.csv': 'text\n=crash\n' });
  const [file, out] = ['a.csv', 'link.csv'].map((name) => path.join(folder, name));
  symlinkSync(file, out);
  await expect(labelWith(store, measured, { data: { file }, out })).rejects.toThrow(
    /is the file to be labelled/,
  );
  await expect(labelled('a.csv', 'text\nnew\n')).rejects.toThrow(/a.csv, row 2: its text has changed/);
  await expect(labelled('a.csv', 'text\n=crash\n', 'out.pdf')).rejects.toThrow(/End --out in \.csv/);
});

test.each([
  [
    'titled.xlsx',
    'out.csv',
    /^Text,Label ,prediction,p_billing,p_bug\nDull\.,NEG,billing,1,0\n A joy\.,pos,bug,0,1\n$/,
  ],
  [
    'shard-0.parquet',
    'out.jsonl',
    /^\{"text":"Dull\.","label":0,"prediction":"billing".*\n\{"text":"A joy\.","label":1,"prediction":"bug"/,
  ],
])('%s keeps its columns and order in %s', async (name, out, expected) => {
  const reviews = measuredOf({ inputs: ['Dull.', 'A joy.'], scores: [[[0, -800]], [[-800, 0]]] });
  const files = {
    data: { file: packagePath('test/fixtures/datasets', name) },
    out: path.join(workspace(), out),
  };
  await labelWith(store, reviews, files);
  expect(
    readFileSync(files.out, 'utf8')
      .replace(/^\uFEFF/, '')
      .replaceAll('\r', ''),
  ).toMatch(expected);
});
