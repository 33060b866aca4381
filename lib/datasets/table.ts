import { InputError } from '../errors.js';
import type { Format } from './source.js';

export interface Delimited {
  /** Excel's `sep=` line, or nothing. */
  preamble: string;
  text: string;
  delimiter: string;
}

export interface TableRow {
  /** Counted from 1: the row that a spreadsheet shows, the line of JSON Lines, the item of JSON or Parquet. */
  row: number;
  /** In the order of the columns, typed as the format types them. A missing value is null or undefined. */
  cells: unknown[];
}

/** All the columns and rows of a source, in order. Wholly empty rows are left out. */
export interface Table {
  /** The source in words, with no folder or credential in it. */
  source: string;
  /** As the header spells them. */
  columns: string[];
  rows: TableRow[];
  /** By column: the names behind its class numbers, where a Parquet file from the Hub states them. */
  classNames?: Map<string, string[]>;
  /** Of a file: its format, and what it takes to write a CSV or TSV file back as it was. */
  format?: Format;
  delimited?: Delimited;
}

export function rowError(source: string, row: number, fault: string): InputError {
  return new InputError(`${source}, row ${row}: ${fault}`);
}
