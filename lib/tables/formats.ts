/** The way to each format's module. Only the format that is used has its libraries loaded. */
import path from 'node:path';
import { InputError } from '../errors.js';
import type { Format, Reading } from './core/options.js';
import type { Batch, Output } from './core/table.js';
import { openContent, type Content } from './core/unpack.js';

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
const UNREADABLE =
  /\.(xls|xlsb|ods|numbers|orc|avro|gz|bz2|xz|zst|lz4|snappy|deflate|zip|tar|tgz|7z|pdf|docx?)$/i;

/** Reads one file of any format, in at least one batch. */
export async function* readDataFile(file: string, reading: Reading): AsyncGenerator<Batch> {
  const content = await openContent(file, reading.name, reading.streamed);
  const format = reading.source.format ?? formatOf(content, reading.name);
  for await (const batch of (await readerOf(format))(content, reading)) yield { ...batch, format };
}

async function readerOf(
  format: Format,
): Promise<(content: Content, reading: Reading) => AsyncIterable<Batch>> {
  if (format === 'parquet') return (await import('./parquet/read.js')).readParquet;
  if (format === 'arrow') return (await import('./arrow/arrow.js')).readArrow;
  if (format === 'xlsx') return (await import('./xlsx/read.js')).readWorkbook;
  if (format === 'json' || format === 'jsonl') return (await import('./json/json.js')).readJson;
  return (await import('./csv/csv.js')).readCsv;
}

export async function* writeTable(output: Output, format: Format): AsyncGenerator<string | Uint8Array> {
  if (format === 'parquet') yield* (await import('./parquet/write.js')).writeParquet(output);
  else if (format === 'arrow') yield* (await import('./arrow/arrow.js')).writeArrow(output);
  else if (format === 'xlsx') yield* writeSheets({ Sheet1: output });
  else if (format === 'json' || format === 'jsonl')
    yield* (await import('./json/json.js')).writeJson(output, format);
  else yield* (await import('./csv/write.js')).writeCsv(output, format === 'csv' ? ',' : '\t');
}

/** A workbook with a sheet of each name. */
export async function* writeSheets(sheets: Record<string, Output>): AsyncGenerator<Uint8Array> {
  yield* (await import('./xlsx/write.js')).writeWorkbook(sheets);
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
