import type { Batch } from '../../../lib/datasets/tables/table.js';
import type { Value } from '../../../lib/export/values.js';

export type OutputFormat = 'csv' | 'tsv' | 'json' | 'jsonl' | 'parquet' | 'arrow' | 'xlsx' | 'xlsm';
export type AddedValue = string | number | null;

/** Columns to add to a file. */
export interface Added {
  columns: string[];
  types: ('text' | 'number')[];
  /** The values for a row, by its number in the file. Undefined for a row that the reader left out. */
  at(row: number): AddedValue[] | undefined;
}

export interface OriginalRows {
  columns: string[];
  rows: { row: number; values: Value[] }[];
}

/** A batch of a user's file, opened to be copied. The readers in lib/datasets give a model its text, and may round the rest. */
export interface Original {
  /** Its file's format, where an ending names it. */
  format?: OutputFormat;
  /** Its columns' types, where the format has them. Equal types give equal texts. */
  types?: string;
  /** The batch as it is, with only the new columns put in. Parquet has none, since it is copied by row groups. */
  extend?(added: Added): Iterable<string | Uint8Array>;
  /** Its exact values, for a conversion. */
  values(): OriginalRows | Promise<OriginalRows>;
}

/** A batch of one of the input's files, with the columns to add to it. */
export interface Part {
  table: Batch;
  added: Added;
}

export function addedOrBlank(added: Added, row: number): AddedValue[] {
  return added.at(row) ?? added.columns.map(() => null);
}

/** Replaces the text from `start` to `end`, or inserts at `start`. */
export interface Edit {
  start: number;
  end?: number;
  text: string;
}

export function edited(text: string, edits: Edit[]): string {
  let copied = 0;
  const pieces = edits
    .toSorted((a, b) => a.start - b.start)
    .map((edit) => {
      const kept = text.slice(copied, edit.start);
      copied = edit.end ?? edit.start;
      return kept + edit.text;
    });
  return pieces.join('') + text.slice(copied);
}
