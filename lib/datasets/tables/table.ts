import type { FileMetaData } from 'hyparquet';
import type { Format } from '../../config/data-source.js';
import { InputError, type Wording } from '../../errors.js';
import { checkLimit, LIMITS } from '../../limits.js';
import { quote, quoteAll } from '../../wording.js';
import { nestedNames, valueAt } from './nested.js';
import type { Content } from './unpack.js';

/** `trim` leaves U+0085, which Unicode counts as white space and which ends real IMDB reviews. */
const OUTER_SPACE = /^[\s\x85]+|(?<![\s\x85])[\s\x85]+$/g;

/** Some rows of a CSV file, as they are written. */
export interface Records {
  text: string;
  /** The fields of each row, blank ones included. */
  grid: string[][];
  /** How many rows come before them. */
  offset: number;
}

export interface Delimited extends Records {
  /** Excel's `sep=` line, or nothing. */
  preamble: string;
  delimiter: string;
  /** The most fields in a row of the file's first batch, from the header down. */
  width: number;
}

/** Where a JSON text has its rows. An `index` holds the rows' keys, in order. */
export type JsonLayout =
  | { kind: 'lines' | 'record' | 'list' | 'split' | 'lists' }
  | { kind: 'wrapped'; key: string }
  | { kind: 'by row' | 'by column'; index: string[] };

export interface JsonText {
  text: string;
  layout: JsonLayout;
  /** How many lines come before the text. */
  offset: number;
}

/** Where some rows of a Parquet file are. */
export interface ParquetRange {
  blob: Blob;
  metadata: FileMetaData;
  /** The index of their row group, and of the first of them in it. */
  group: number;
  offset: number;
}

export interface TableRow {
  /** Counted from 1: the row that a spreadsheet shows, the line of JSON Lines, the item of any other format. */
  row: number;
  /** In the order of the columns, typed as the format types them. A missing value is null or undefined. */
  cells: unknown[];
}

/** One file of a table that has several. */
export interface Shard {
  file: string;
  /** For messages. */
  name: string;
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

/**
 * A table with only the next rows of a file, and what it takes to write those back as they were. A later batch may
 * have more columns, after those of the earlier ones.
 */
export interface Batch extends Table {
  content: Content;
  delimited?: Delimited;
  json?: JsonText;
  parquet?: ParquetRange;
  /** In a table of several files: the same rows, as their own file has them. */
  shard?: Batch;
}

/** A column of a table, or a value nested in one. */
export interface Column {
  /** As the table spells it, followed by the path. */
  name: string;
  index: number;
  /** The keys that lead from the cell to the value. Empty for the cell itself. */
  path: string[];
}

/** What it takes to name a row in a message. */
export type RowSource = Pick<Table, 'source' | 'shards'>;

/** Names a row by the file that it is in, and by its number there. */
function describeRow({ source, shards }: RowSource, row: number): string {
  const shard = shards?.findLast(({ offset }) => offset < row) ?? { name: source, offset: 0 };
  return `${shard.name}, row ${row - shard.offset}`;
}

export function rowError(source: string | RowSource, row: number, fault: Wording): InputError {
  return new InputError(`${describeRow(typeof source === 'string' ? { source } : source, row)}: `, fault);
}

function trimText(text: string): string {
  const trimmed = text.trim();
  return trimmed.startsWith('\x85') || trimmed.endsWith('\x85') ? trimmed.replace(OUTER_SPACE, '') : trimmed;
}

export function isBlank(cell: unknown): boolean {
  return typeof cell === 'string' ? trimText(cell) === '' : cell == null || Number.isNaN(cell);
}

/** A cell as trimmed text. Undefined for a list or an object, which has no one spelling. */
export function plainText(cell: unknown): string | undefined {
  if (isBlank(cell)) return '';
  // Half an emoji, left by a cut in the middle of it, has no UTF-8 form.
  if (typeof cell === 'string') return trimText(cell).toWellFormed();
  if (typeof cell === 'number' || typeof cell === 'bigint' || typeof cell === 'boolean') return String(cell);
  return cell instanceof Date ? cell.toJSON()?.replace('T00:00:00.000Z', '') : undefined;
}

/** A column's value in a row, as the format types it. A list is an array, and a struct a plain object. */
export function cellValue({ cells }: TableRow, { index, path }: Column): unknown {
  return valueAt(cells[index], path);
}

/** A column's value in a row, as trimmed text. */
export function cellText(table: Table, row: TableRow, column: Column): string {
  return valueText(table, row, column, cellValue(row, column));
}

/** Labelling tools write a label as a list of one, and no label as an empty list. */
export function labelText(table: Table, row: TableRow, column: Column): string {
  const value = cellValue(row, column);
  if (!Array.isArray(value)) return valueText(table, row, column, value);
  const texts = value.flat(Infinity).map((item) => valueText(table, row, column, item));
  const labels = [...new Set(texts)].filter((text) => text !== '');
  if (labels.length <= 1) return labels.at(0) ?? '';
  const fault: Wording = (key) =>
    `${quote(column.name)} holds several labels (${quoteAll(labels)}), and a row can have only one. ` +
    `Keep one, or set ${key('data.unlabelled')} to true.`;
  throw rowError(table, row.row, fault);
}

/** A cell's value, or an item of it, as trimmed text. */
export function valueText(table: Table, { row }: TableRow, { name }: Column, value: unknown): string {
  const text = plainText(value);
  if (text === undefined) {
    const inner = nestedNames(value, name).filter((other) => other !== name);
    const fix = inner.length > 0 ? `name a value inside it: ${quoteAll(inner)}` : 'use another column';
    throw rowError(
      table,
      row,
      `${quote(name)} holds a list or an object. Give it one plain value, or ${fix}.`,
    );
  }
  if (text.length > LIMITS.characters) {
    const subject = `${describeRow(table, row)}: ${quote(name)}`;
    checkLimit('characters', text.length, subject, 'Shorten the text, or remove the row.');
  }
  return text;
}

/** The form in which names are compared. */
export function fold(text: string): string {
  return trimText(text).replace(/\s+/g, ' ').normalize().toLowerCase();
}
