import { text } from 'node:stream/consumers';
import { parse } from 'csv-parse/sync';
import { expect, test } from 'vitest';
import { summaryTables } from '../../../lib/report/tables/all.js';
import { FORMATS, numberColumn, textColumn } from '../../../lib/report/tables/columns.js';
import { encodeRows } from '../../../lib/export/encode-rows.js';
import { tableToCsv, tableToMarkdown } from '../../../lib/report/tables/formats.js';
import { tableToLatex } from '../../../lib/report/tables/latex.js';
import { buildTable } from '../../../lib/report/tables/table.js';
import { AWKWARD_TEXTS, fullSummary } from '../../fixtures/report/runs.js';

const tableOf = (...prompts: string[]) =>
  buildTable({ id: 'lowest', title: 'Top 5%', note: '* marks p < 0.05.' }, prompts, [
    textColumn('prompt', 'Prompt', (prompt) => prompt),
    numberColumn('score', 'Score', FORMATS.twoDecimals, () => -1.2345),
  ]);

test('CSV gives back every text, marks formulas and leaves numbers alone', () => {
  const formulas = ['=1+1', '+1', '-1', '@SUM(A1)'];
  const plain = [...AWKWARD_TEXTS.filter((prompt) => prompt !== '=1+1'), 'two\nlines', 'a\rreturn'];
  expect(parse(tableToCsv(tableOf(...formulas, ...plain)), { record_delimiter: ['\n', '\r'] })).toEqual([
    ['prompt', 'score'],
    ...formulas.map((formula) => [`'${formula}`, '-1.2345']),
    ...plain.map((prompt) => [prompt, '-1.2345']),
  ]);
});

const csvOf = (names, rows): any =>
  encodeRows({ columns: Object.fromEntries(names.map((name) => [name, 'text'])), rows }, 'csv');

test('streamed CSV takes any column name, and has a header even without rows', async () => {
  const columns = ['score.U.S.', '=label[0]', 'right', 'gold'];
  const record = { 'score.U.S.': -2e-7, '=label[0]': '=1+1', right: false, gold: null };
  expect(await text(csvOf(columns, [record]))).toBe("score.U.S.,'=label[0],right,gold\n-2e-7,'=1+1,false,\n");
  expect(await text(csvOf(['a', 'b'], []))).toBe('a,b\n');
});

test('streamed CSV passes on a failure of its source', async () => {
  async function* failing() {
    yield { a: 1 };
    throw new Error('damaged shard');
  }
  await expect(text(csvOf(['a'], failing()))).rejects.toThrow('damaged shard');
});

test.each([
  ['</script>', '\\</script\\>', '\\textless{}/script\\textgreater{}'],
  ['=1+1 100%', '=1+1 100%', '=1+1 100\\%'],
  ['a_b & $c$ #1', 'a\\_b \\& \\$c\\$ #1', 'a\\_b \\& \\$c\\$ \\#1'],
  ['\\| x', '\\\\\\| x', '\\textbackslash{}\\textbar{} x'],
  ['“{word}” is "', '“{word}” is "', '“\\{word\\}” is \\textquotedbl{}'],
  ['[a] *b* --', '\\[a\\] \\*b\\* --', '{[}a] {*}b{*} -{}-'],
  ['two\n\nlines', 'two<br><br>lines', 'two\\textbackslash{}n\\textbackslash{}nlines'],
])('%j stays text in Markdown and LaTeX', (prompt, markdown, latex) => {
  expect(tableToMarkdown(tableOf(prompt)).split('\n')).toContain(`| ${markdown} | -1.23 |`);
  expect(tableToLatex(tableOf(prompt)).split('\n')).toContain(`${latex} & $-$1.23 \\\\`);
});

test('Table 5 in LaTeX has its grouped header, shades and stars', () => {
  const latex = tableToLatex(summaryTables(fullSummary()).find(({ id }) => id === 'correlations'));
  expect(latex).toContain('\\begin{tabular}{llrrrrrr}');
  expect(latex).toContain('\\cmidrule(lr){3-4}\\cmidrule(lr){5-6}');
  expect(latex).toContain('Avg Acc & Acc 50\\% \\\\');
  expect(latex).toMatch(/opt-1\.3b & news & \\cellcolor\{blue!30\}\*\*\$-\$0\.\d\d &/);
});

test('a LaTeX table takes one column where it fits, else both, and a long one is set in parts', () => {
  const floats = (...prompts: string[]) => tableToLatex(tableOf(...prompts)).match(/(?<=\\begin\{)table\*?/g);
  expect(floats('Short.')).toEqual(['table']);
  expect(floats('A prompt that is long enough to wrap in its column.')).toEqual(['table*']);
  expect(floats(...Array(100).fill('Short.'))).toEqual(['table', 'table', 'table']);
  expect(tableToLatex(tableOf(...Array(100).fill('Short.'))).match(/Short\./g)).toHaveLength(100);
});
