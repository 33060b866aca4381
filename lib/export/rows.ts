export type ColumnType = 'text' | 'integer' | 'number' | 'boolean' | 'texts' | 'numbers';
export type Row = Record<string, string | number | boolean | string[] | number[] | null>;

/** Rows that are read only as fast as they are written. */
export interface Rows {
  columns: Record<string, ColumnType>;
  rows: Iterable<Row> | AsyncIterable<Row>;
}
