import type { DataSource } from '../../config/data-source.js';
import { InputError, type Wording } from '../../errors.js';
import { fold, isBlank, plainText, rowError, type Table, type TableRow } from './table.js';

/** How far down a header is looked for. */
export const HEADER_SEARCH_ROWS = 50;

/** A file being read. */
export interface Reading {
  /** The file's name, for messages. */
  name: string;
  source: DataSource;
  /** The column names that the task may use. They tell the header from a title above it. */
  expected: string[];
  /** Its batches are used one at a time, so it may be of any size. */
  streamed?: boolean;
}

export interface Header {
  index: number;
  /** How many of the expected names it holds. */
  matches: number;
  /** How many of its cells are filled. */
  width: number;
}

/** The first row with the most expected names. Where none has any, the first of the widest. */
export function findHeader(grid: unknown[][], { source, expected }: Reading): Header | undefined {
  const wanted = new Set(expected.map(fold));
  const headers = grid.slice(0, source.headerRow ?? HEADER_SEARCH_ROWS).map((cells, index) => {
    const names = cells.filter((cell) => !isBlank(cell)).map((cell) => fold(plainText(cell) ?? ''));
    return { index, matches: new Set(names.filter((name) => wanted.has(name))).size, width: names.length };
  });
  if (source.headerRow) return headers.at(source.headerRow - 1);
  return headers.filter(({ width }) => width > 0).sort(betterHeaderFirst)[0];
}

export function betterHeaderFirst(a: Header, b: Header): number {
  return b.matches - a.matches || (a.matches > 0 && a.index - b.index) || b.width - a.width;
}

/** Turns the cells of a CSV file or a sheet into named columns. */
export function tableFromGrid(grid: unknown[][], reading: Reading): Table {
  const { name, source } = reading;
  const start = source.columns ? 0 : headerIndex(grid, reading) + 1;
  const columns =
    source.columns ??
    grid[start - 1].map((cell) => (typeof cell === 'string' ? cell : (plainText(cell) ?? '')));
  return { source: name, columns, rows: rowsOfGrid(grid.slice(start), columns, start), headerRow: start };
}

/** Cells from below the header, with `offset` rows before them. */
export function rowsOfGrid(grid: unknown[][], columns: string[], offset: number): TableRow[] {
  const folded = columns.map(fold);
  // Files that were joined end to end repeat their header.
  const repeatsHeader = (cells: unknown[]) =>
    columns.length > 1 && folded.every((column, index) => fold(plainText(cells[index]) ?? '') === column);
  return grid
    .map((cells, index) => ({ row: offset + index + 1, cells }))
    .filter(({ cells }) => !cells.every(isBlank) && !repeatsHeader(cells));
}

function headerIndex(grid: unknown[][], reading: Reading): number {
  const { name, source } = reading;
  const header = findHeader(grid, reading);
  if (!header?.width) {
    throw new InputError(
      source.headerRow
        ? (key) => `${name} has nothing in row ${source.headerRow}. Correct ${key('data.headerRow')}.`
        : `${name} is empty. It needs a header and at least one row.`,
    );
  }
  // One name may be chance: a row that says "text" in a file whose real header is further up.
  const isFull = (cells: unknown[]) => cells.filter((cell) => !isBlank(cell)).length >= header.width;
  if (!source.headerRow && header.matches === 1 && grid.slice(0, header.index).some(isFull)) {
    const fault: Wording = (key) =>
      `this looks like the header, but so does a row above it. Set ${key('data.headerRow')} to the right one, and ${key('data.text')} to the column of the input.`;
    throw rowError(name, header.index + 1, fault);
  }
  return header.index;
}
