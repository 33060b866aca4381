import type { Chunks } from '../files.js';
import { tableRecords, type Column, type ReportTable } from '../report/tables/table.js';
import { schemaOf } from '../tables/arrow/types.js';
import type { Format } from '../tables/core/options.js';
import type { Output } from '../tables/core/table.js';
import type { ColumnType, Value } from '../tables/core/values.js';
import { writeSheets, writeTable } from '../tables/formats.js';
import type { Rows } from './rows.js';

export type RowFormat = Exclude<Format, 'tsv'>;

const ROWS_A_BATCH = 10_000;

/** A report's table with its unrounded values. A column that holds any text is text. */
export function tableRows(table: ReportTable): Rows {
  const records = tableRecords(table);
  const typeOf = ({ key, numeric }: Column): ColumnType =>
    records.some((record) => typeof record[key] === 'string') ||
    (!numeric && records.every((record) => record[key] === null))
      ? 'text'
      : 'number';
  return {
    columns: Object.fromEntries(table.columns.map((column) => [column.key, typeOf(column)])),
    rows: records,
  };
}

export function encodeRows(rows: Rows, format: RowFormat): Chunks {
  return writeTable(outputOf(rows, format), format);
}

/** A workbook with a sheet of each name. */
export function encodeSheets(sheets: Record<string, Rows>): Chunks {
  return writeSheets(
    Object.fromEntries(Object.entries(sheets).map(([name, rows]) => [name, outputOf(rows, 'xlsx')])),
  );
}

function outputOf({ columns: types, rows }: Rows, format: RowFormat): Output {
  const columns = Object.keys(types);
  const isJson = format === 'json' || format === 'jsonl';
  const cellOf = (value: Value, type: ColumnType): Value => {
    if (Array.isArray(value)) return value.map((item) => cellOf(item, 'number'));
    if (typeof value !== 'number') return value;
    if (type === 'text' && format === 'arrow') return String(value);
    // A program that reads a column of numbers from JSON expects no text in it.
    return isJson && !Number.isFinite(value) ? null : value + 0;
  };
  // There is at least one batch, though it may be empty.
  async function* batches(): Output['batches'] {
    let batch: Value[][] = [];
    for await (const row of rows) {
      if (batch.length === ROWS_A_BATCH) {
        yield batch;
        batch = [];
      }
      batch.push(columns.map((name) => cellOf(row[name], types[name])));
    }
    yield batch;
  }
  return { columns, batches: batches(), schema: schemaOf(columns, Object.values(types)), escapesSigns: true };
}
