import path from 'node:path';
import type { Format } from '../../config/data-source.js';
import { InputError } from '../../errors.js';

import { checkLimit, USE_A_PART } from '../../limits.js';
import type { Reading } from './header.js';
import type { Batch, Table, TableRow } from './table.js';
import { openContent, wholeBytes, type Content } from './unpack.js';

const EXTENSIONS: Record<string, Format> = {
  '.json': 'json',
  '.jsonl': 'jsonl',
  '.ndjson': 'jsonl',
  '.parquet': 'parquet',
  '.pq': 'parquet',
  '.xlsx': 'xlsx',
  '.xlsm': 'xlsx',
  '.arrow': 'arrow',
  '.arrows': 'arrow',
  '.feather': 'arrow',
  '.ipc': 'arrow',
};
const FIRST_BYTES: [string, Format][] = [
  ['PAR1\x15', 'parquet'],
  ['PK\x03\x04', 'xlsx'],
  ['ARROW1\0\0', 'arrow'],
  ['\xff\xff\xff\xff', 'arrow'],
];
const UNREADABLE = /\.(xls|xlsb|ods|numbers|gz|bz2|xz|zst|zip|tar|tgz|7z|pdf|docx?)$/i;

/** Reads one file of any format, in at least one batch. Only that format's library is loaded. */
export async function* readDataFile(file: string, reading: Reading): AsyncGenerator<Batch> {
  const content = await openContent(file, reading.name, reading.streamed);
  const format = reading.source.format ?? formatOf(content, reading.name);
  for await (const batch of await readFormat(content, format, reading)) yield { ...batch, format };
}

async function readFormat(
  content: Content,
  format: Format,
  reading: Reading,
): Promise<Batch[] | AsyncIterable<Batch>> {
  if (format === 'csv' || format === 'tsv')
    return (await import('./delimited.js')).readDelimited(content, reading);
  if (format === 'json' || format === 'jsonl') return (await import('./json.js')).readJson(content, reading);
  if (format === 'parquet') return (await import('./parquet.js')).readParquet(content, reading);

  const bytes = await wholeBytes(content, reading.name);
  const table =
    format === 'arrow'
      ? (await import('./arrow.js')).readArrow(bytes, reading.name)
      : await (await import('./excel.js')).readExcel(bytes, reading);
  return [{ ...table, content }];
}

function formatOf(content: Content, name: string): Format {
  if (UNREADABLE.test(content.name)) {
    throw new InputError(
      `${name} is in a format that cannot be read. Unpack it, or save it as CSV, TSV, JSON, JSON Lines, Parquet, Arrow or .xlsx.`,
    );
  }
  const { start } = content;
  const marked = FIRST_BYTES.find(([mark]) => start.startsWith(mark))?.[1];
  return (
    marked ?? EXTENSIONS[path.extname(content.name).toLowerCase()] ?? (/^\[?\{"/.test(start) ? 'json' : 'csv')
  );
}

/** The one table that holds all the batches' rows. */
export async function collect(batches: AsyncIterable<Table>): Promise<Table> {
  const rows: TableRow[] = [];
  let last: Table | undefined;
  for await (last of batches) {
    for (const row of last.rows) rows.push(row);
    checkLimit('rows', rows.length, last.source, USE_A_PART);
  }
  const { source, columns, shards, classNames, format, sheet, headerRow } = last as Table;
  return { source, columns, rows, shards, classNames, format, sheet, headerRow };
}
