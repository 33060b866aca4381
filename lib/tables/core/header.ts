import { InputError, type Wording } from '../../errors.js';
import type { Reading } from './options.js';
import { rowError, type Table, type TableRow } from './table.js';
import { fold, isBlank, plainText } from './text.js';
import type { Value } from './values.js';

/** How far down a header is looked for. */
export const HEADER_SEARCH_ROWS = 50;

/** A file with nothing in it, which is no fault in one part of many. */
export class EmptyFileError extends InputError {}

export interface Header {
  index: number;
  /** How many of the expected names it holds. */
  matches: number;
  /** How many of its cells are filled. */
  width: number;
}

/** The first row with the most expected names. Where none has any, the first of the widest. */
export function findHeader(grid: Value[][], { source, expected }: Reading): Header | undefined {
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
export function tableFromGrid(grid: Value[][], reading: Reading): Table {
  const { name, source } = reading;
  const start = source.columns ? 0 : headerIndex(grid, reading) + 1;
  const columns =
    source.columns ??
    grid[start - 1].map((cell) => (typeof cell === 'string' ? cell : (plainText(cell) ?? '')));
  return { source: name, columns, rows: rowsOfGrid(grid.slice(start), columns, start), headerRow: start };
}

/** Cells from below the header, with `offset` rows before them. */
export function rowsOfGrid(grid: Value[][], columns: string[], offset: number): TableRow[] {
  const folded = columns.map(fold);
  // Files that were joined end to end repeat their header.
  const repeatsHeader = (cells: Value[]) =>
    columns.length > 1 && folded.every((column, index) => fold(plainText(cells[index]) ?? '') === column);
  return grid
    .map((cells, index) => ({ row: offset + index + 1, cells }))
    .filter(({ cells }) => !cells.every(isBlank) && !repeatsHeader(cells));
}

function headerIndex(grid: Value[][], reading: Reading): number {
  const { name, source } = reading;
  const header = findHeader(grid, reading);
  if (!header?.width) {
    if (grid.every((cells) => cells.every(isBlank)))
      throw new EmptyFileError(`${name} is empty. It needs a header and at least one row.`);
    throw new InputError((key) =>
      source.headerRow
        ? `${name} has nothing in row ${source.headerRow}. Correct ${key('data.headerRow')}.`
        : `${name} has nothing in its first ${HEADER_SEARCH_ROWS} rows. Set ${key('data.headerRow')} to the header's row.`,
    );
  }
  // One name may be chance: a row that says "text" in a file whose real header is further up.
  const isFull = (cells: Value[]) => cells.filter((cell) => !isBlank(cell)).length >= header.width;
  if (!source.headerRow && header.matches === 1 && grid.slice(0, header.index).some(isFull)) {
    const fault: Wording = (key) =>
      `this looks like the header, but so does a row above it. Set ${key('data.headerRow')} to the right one, and ${key('data.text')} to the column of the input.`;
    throw rowError(name, header.index + 1, fault);
  }
  return header.index;
}
