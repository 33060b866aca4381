import path from 'node:path';
import type { DataSource } from '../../../lib/config/data-source.js';
import { readBatches } from '../../../lib/datasets/read-table.js';
import type { Batch, Table } from '../../../lib/datasets/tables/table.js';
import { PACKED_ENDING } from '../../../lib/datasets/tables/unpack.js';
import { InputError } from '../../../lib/errors.js';
import type { Chunks } from '../../../lib/files.js';
import type { Records } from '../../catalog/run.js';
import { CONVERSIONS, convert, type Copy } from './convert.js';
import { openDelimited } from './delimited.js';
import type { Added, Original, OriginalRows, OutputFormat, Part } from './original.js';

type Source = Records['files']['data'];

const ENDINGS = new Map<string, OutputFormat>([
  ...CONVERSIONS.map((format) => [`.${format}`, format] as const),
  ['.ndjson', 'jsonl'],
  ['.pq', 'parquet'],
  ['.arrow', 'arrow'],
  ['.feather', 'arrow'],
  ['.xlsm', 'xlsm'],
]);

/** What must be known of the whole input before the first row of its copy is written. */
export interface Outline {
  files: string[];
  columns: string[];
  /** The input's first batch. */
  first: Batch;
  /** The format of all the files, where they also share their columns' types. */
  format?: OutputFormat;
}

/** `.csv` for `tickets.csv` and for `tickets.csv.gz`. */
export function endingOf(file: string): string {
  return path.extname(file.replace(PACKED_ENDING, ''));
}

export function isText({ format }: Table): boolean {
  return format !== 'xlsx' && format !== 'parquet' && format !== 'arrow';
}

export async function outlineOf(data: Source): Promise<Outline> {
  const originals: Pick<Original, 'format' | 'types'>[] = [];
  let first: Batch | undefined;
  let last: Batch | undefined;
  for await (const batch of readBatches(data)) {
    if (batch.content !== last?.content) {
      const { format, types } = await open(batch.shard ?? batch, data);
      originals.push({ format, types });
    }
    [first, last] = [first ?? batch, batch];
    if (hasAllColumns(batch)) break;
  }
  const { columns, shards } = last as Batch;
  const [{ format, types }] = originals;
  const areAlike = originals.every((other) => other.format === format && other.types === types);
  const files = shards?.map(({ file }) => file) ?? [data.file].flat();
  return { files, columns, first: first as Batch, format: areAlike ? format : undefined };
}

/** A later line of JSON, or a later file, may bring a new column. */
function hasAllColumns({ rows, json, shards }: Batch): boolean {
  return rows.length > 0 && !json && !shards;
}

/** The content of `out`: the input's `parts`, each with the columns that `blank` names. */
export async function copyOf(
  { data, out }: Records['files'],
  outline: Outline,
  blank: Added,
  parts: AsyncIterable<Part>,
): Promise<Copy> {
  const ending = path.extname(out).toLowerCase();
  const format = ENDINGS.get(ending);
  const first = { table: outline.first.shard ?? outline.first, added: blank };
  const chunks = await inOwnForm(data, outline, ending, first, parts);
  if (chunks) return { chunks, warnings: () => [] };
  if (!format || !CONVERSIONS.includes(format))
    throw new InputError(`Can't write ${out}. End --out in .csv, .tsv, .json, .jsonl, .parquet or .xlsx.`);

  const valuesOf = async ({ table }: Pick<Part, 'table'>) => (await open(table, data)).values();
  async function* preview(all: boolean): AsyncGenerator<OriginalRows> {
    for await (const batch of readBatches(data)) {
      yield await valuesOf({ table: batch.shard ?? batch });
      if (!all && hasAllColumns(batch)) return;
    }
  }
  return convert({ first, parts, valuesOf, preview }, format);
}

/** Only that format's libraries are loaded. */
async function open(table: Batch, source: DataSource): Promise<Original> {
  if (table.format === 'parquet') return (await import('./parquet.js')).openParquet(table);
  if (table.format === 'arrow') return (await import('./arrow.js')).openArrowFile(table);
  if (table.format === 'xlsx') return (await import('./sheet.js')).openSheet(table);
  return table.json ? (await import('./json.js')).openJson(table, source) : openDelimited(table, source);
}

/** The parts one after another, where that keeps more than a conversion would: their own text, or their types. */
async function inOwnForm(
  data: Source,
  { files, format }: Outline,
  ending: string,
  first: Part,
  parts: AsyncIterable<Part>,
): Promise<Chunks | undefined> {
  const wanted = ENDINGS.get(ending);
  if (wanted === 'parquet' && format === 'parquet')
    return (await import('./parquet.js')).joinParquet(first, parts);
  if (wanted === 'parquet' && format === 'arrow')
    return (await import('./arrow.js')).arrowAsParquet(first, parts);
  const isSame = wanted !== undefined && wanted === format;
  if (files.length > 1) return isSame && format === 'jsonl' ? wholeLines(extended(data, parts)) : undefined;
  const hasOwnEnding = isText(first.table) && ending === endingOf(files[0]).toLowerCase();
  return isSame || hasOwnEnding ? extended(data, parts) : undefined;
}

async function* extended(data: Source, parts: AsyncIterable<Part>): AsyncGenerator<string | Uint8Array> {
  for await (const { table, added } of parts) yield* (await open(table, data)).extend?.(added) ?? [];
}

/** A file's last line may lack its line break. */
async function* wholeLines(texts: AsyncIterable<string | Uint8Array>): AsyncGenerator<string> {
  for await (const text of texts as AsyncIterable<string>)
    yield text === '' || /[\r\n]$/.test(text) ? text : `${text}\n`;
}
