import type { Schema } from 'apache-arrow';
import type { FileMetaData } from 'hyparquet';
import { InputError, type Wording } from '../../errors.js';
import type { Format, OutputFormat } from './options.js';
import type { Content } from './unpack.js';
import type { Value } from './values.js';

export interface TableRow {
  /** Counted from 1: the row that a spreadsheet shows, the line of JSON Lines, the item of any other format. */
  row: number;
  /** In the order of the columns. A missing value is null or undefined. */
  cells: Value[];
}

/** One file of a table that has several. */
export interface Shard {
  file: string;
  /** For messages. */
  name: string;
  /** The columns that its folders' names give, as `label=bad` does. */
  partition?: Map<string, string | null>;
  /** Its table's log lists it. Such a table may have gained columns since the file was written. */
  isLogged?: boolean;
  /** Row numbers run on through the files: this one's row 1 is the table's row `offset` + 1. */
  offset: number;
}

/** All the columns and rows of a source, in order. Wholly empty rows are left out. */
export interface Table {
  /** The source in words, with no folder or credential in it. */
  source: string;
  /** As the header spells them. */
  columns: string[];
  rows: TableRow[];
  /** The files of a folder, a pattern or a list. */
  shards?: Shard[];
  /** By dotted name: the names behind a column's class numbers, where a file from `datasets` states them. */
  classNames?: Map<string, string[]>;
  format?: Format;
  sheet?: string;
  /** Counted from 1. It is 0 in a CSV file or a sheet that has no header. */
  headerRow?: number;
}

/** A table with only the next rows of a file. A later batch may have more columns, after those of the earlier ones. */
export interface Batch extends Table {
  content: Content;
  /** The ending that names its file's very format, if one does. */
  savedAs?: OutputFormat;
  /** Its columns' types, where the format has them. Equal types give equal texts. */
  types?: string;
  /** The batch as it is written, with only the new columns put in. */
  append?(added: Added): Iterable<string | Uint8Array>;
  /** Arrow only. */
  schema?: Schema;
  /** Parquet only, which is appended to by row groups: the index of these rows' group, and whether they end it. */
  parquet?: { blob: Blob; metadata: FileMetaData; group: number; endsGroup: boolean };
  /** In a table of several files: the same rows, as their own file has them. */
  shard?: Batch;
}

export type AddedValue = string | number | null;

/** Columns to add to a file. */
export interface Added {
  columns: string[];
  types: ('text' | 'number')[];
  /** The values for a row, by its number in the file. Undefined for a row that the reader left out. */
  at(row: number): AddedValue[] | undefined;
  /** Hears of what the file couldn't take as it should. */
  warn(warning: string): void;
}

export function addedOrBlank(added: Added, row: number): AddedValue[] {
  return added.at(row) ?? added.columns.map(() => null);
}

/** A table to write. */
export interface Output {
  columns: string[];
  batches: AsyncIterable<Value[][]>;
  /** Parquet and Arrow need the columns' types. */
  schema?: Schema;
  /** In CSV, any text that starts as a formula could gets a leading `'`. */
  escapesSigns?: boolean;
}

/** What it takes to name a row in a message. */
export type RowSource = Pick<Table, 'source' | 'shards'>;

/** Names a row by the file that it is in, and by its number there. */
export function describeRow({ source, shards }: RowSource, row: number): string {
  const shard = shards?.findLast(({ offset }) => offset < row) ?? { name: source, offset: 0 };
  return `${shard.name}, row ${row - shard.offset}`;
}

export function rowError(source: string | RowSource, row: number, fault: Wording): InputError {
  return new InputError(`${describeRow(typeof source === 'string' ? { source } : source, row)}: `, fault);
}
