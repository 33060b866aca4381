import { gzipSync } from 'node:zlib';
import fc from 'fast-check';
import { parquetWriteBuffer } from 'hyparquet-writer';
import { expect, test } from 'vitest';
import { readBatches } from '../../../lib/datasets/read-table.js';
import { splitFields } from '../../../lib/tables/csv/fields.js';
import { range } from '../../../lib/lists.js';
import { jsonLines, refusal, save } from './support.js';

async function all(batches) {
  const found: any[] = [];
  for await (const batch of batches) found.push(batch);
  return found;
}

test('wherever the blocks of a CSV text end, it gives the same rows or the same error', async () => {
  const texts = fc.array(fc.constantFrom('a', 'é', ' ', ',', '\t', '"', '""', '\n', '\r\n'), {
    maxLength: 24,
  });
  const property = fc.asyncProperty(texts, fc.constantFrom(',', '\t'), async (pieces, delimiter) => {
    const text = pieces.join('');
    const reading = { name: 'a.csv', source: { headerRow: 1 }, expected: [] };
    const read = (blocks) =>
      all(splitFields(() => blocks, delimiter, reading)).then(
        (batches) => [batches.map((own) => own.text).join(''), batches.flatMap(({ grid }) => grid)],
        ({ message }) => message,
      );
    expect(await read(text.split(/(?<=\n)/))).toEqual(await read([text]));
  });
  await fc.assert(property, { seed: 1, numRuns: 500 });
});

// Two-byte letters and line breaks are everywhere, so blocks end inside both.
const TEXTS = range(1200).map((row) => `${row} "${'é\r\n'.repeat(300)}.`);
const csv = ['id,text', ...TEXTS.map((text, id) => `${id},"${text.replaceAll('"', '""')}"`), ''].join('\r\n');
const lines = jsonLines(TEXTS.map((text, id) => ({ id, text })));

test.each([
  ['a.csv', () => csv, 2],
  ['utf-16.csv', () => Buffer.from(`\uFEFF${csv}`, 'utf16le'), 2],
  ['a.jsonl.gz', () => gzipSync(lines), 1],
  ['returns.jsonl', () => lines.replaceAll('\n', '\r'), 1],
  [
    'a.parquet',
    () =>
      new Uint8Array(
        parquetWriteBuffer({
          columnData: [
            { name: 'id', data: range(1200) },
            { name: 'text', data: TEXTS },
          ],
          rowGroupSize: 500,
        }),
      ),
    1,
  ],
])('%s comes in several batches, with every row and its number', async (name, content, firstRow) => {
  const batches = await all(readBatches({ file: save(name, content()) }));
  expect(batches.length).toBeGreaterThan(1);
  const rows = batches.flatMap((batch) => batch.rows);
  expect(rows.map(({ row }) => row)).toEqual(range(1200).map((index) => firstRow + index));
  expect(rows.map(({ cells }) => cells[1])).toEqual(TEXTS);
});

test.each([
  ['a.csv', `${csv}1,"open\r\n2,more\r\n`, /row 1202: a quoted field does not end/],
  ['a.csv', `${csv}1,a,b\r\n`, /row 1202: 3 fields/],
  ['a.jsonl', `${lines}{"id":\n`, /row 1201: not valid JSON/],
  ['a.csv', Buffer.concat([Buffer.from(csv), Buffer.of(0xc3)]), /not in the encoding UTF-8/],
  ['a.jsonl.gz', gzipSync(lines).subarray(0, -9), /cannot be unpacked/],
])('a fault late in a large file is named: %#', async (name, content, message) => {
  expect(await refusal(all(readBatches({ file: save(name, content) })))).toMatch(message);
});

test('one bare quote late in a TSV file makes every quote text', async () => {
  const text = `id\ttext\n1\t"Quoted"\n${`2\t${'x'.repeat(5000)}\n`.repeat(250)}3\t"5" nails\n`;
  const [first] = await all(readBatches({ file: save('a.tsv', text) }));
  expect(first.rows[0].cells).toEqual(['1', '"Quoted"']);
});
