import { NO_DELIMITER, peekFields, splitFields } from './fields.js';
import {
  betterHeaderFirst,
  findHeader,
  HEADER_SEARCH_ROWS,
  rowsOfGrid,
  tableFromGrid,
  type Reading,
} from './header.js';
import { isBlank, rowError, type Batch, type Table, type TableRow } from './table.js';
import { textBlocks } from './text-blocks.js';
import type { Content } from './unpack.js';

const DELIMITERS = [',', '\t', ';', '|'];
/** The characters that tell the delimiter. */
const PEEKED = 2 ** 20;
/** Excel's way of naming the delimiter. It does not show the line as a row. */
const SEP_LINE = /^"?sep=(.)"?[,;\t]*(?:\r\n|\n|\r)/i;

export async function* readDelimited(content: Content, reading: Reading): AsyncGenerator<Batch> {
  let start = '';
  for await (const block of textBlocks(content, reading)) if ((start += block).length >= PEEKED) break;
  const [preamble = '', named] = SEP_LINE.exec(start) ?? [];
  const delimiter = reading.source.delimiter ?? named ?? findDelimiter(start.slice(0, PEEKED), reading);
  async function* blocks(): AsyncGenerator<string> {
    let skipped = preamble.length;
    for await (const block of textBlocks(content, reading)) {
      yield block.slice(skipped);
      skipped = 0;
    }
  }

  let table: Table | undefined;
  let width = 0;
  for await (const records of splitFields(blocks, delimiter, reading)) {
    const { grid, offset } = records;
    table = table
      ? { ...table, rows: rowsOfGrid(grid, table.columns, offset) }
      : tableFromGrid(grid, reading);
    width ||= grid
      .slice(Math.max(0, (table.headerRow ?? 0) - 1))
      .reduce((most, { length }) => Math.max(most, length), 0);
    const rows = withEveryField(table, delimiter, reading);
    yield { ...table, rows, content, delimited: { ...records, preamble, delimiter, width } };
  }
}

/** Refuses a row with too many or too few fields, and gives the others a cell for each column. */
function withEveryField(table: Table, delimiter: string, reading: Reading): TableRow[] {
  const width = table.columns.length;
  const named = table.columns.findLastIndex((column) => !isBlank(column)) + 1;
  const header = reading.source.columns ? 'data.columns' : 'the header';
  // Without the task's columns this row is no header, and "no such column" is the message that helps.
  const hasHeader =
    reading.source.columns ?? findHeader([table.columns], { ...reading, source: {} })?.matches;
  if (!hasHeader) return table.rows;
  for (const { row, cells } of table.rows) {
    if (cells.length >= named && cells.slice(width).every(isBlank)) continue;
    const fix = cells.length < named ? 'Give every column a field, even an empty one, and put' : 'Put';
    throw rowError(
      reading.name,
      row,
      `${cells.length} ${cells.length === 1 ? 'field' : 'fields'}, but ${header} has ${width}. ` +
        `${fix} double quotes around a text that holds ${JSON.stringify(delimiter)} or a line break.`,
    );
  }
  return table.rows.map(({ row, cells }) => ({
    row,
    cells: cells.length === width ? cells : table.columns.map((_, index) => cells[index]),
  }));
}

/** The delimiter that brings out the expected header, or else the most rows of one width. */
function findDelimiter(text: string, reading: Reading): string {
  const { columns, headerRow = HEADER_SEARCH_ROWS } = reading.source;
  if (columns?.length === 1) return NO_DELIMITER;
  const trials = DELIMITERS.map((delimiter) => {
    const grid = peekFields(text, delimiter, headerRow);
    const widths = grid.map((cells) => cells.length).filter((width) => width > 1);
    const rowsOfWidth = (width: number) => widths.filter((other) => other === width).length;
    const regular = columns ? rowsOfWidth(columns.length) : Math.max(0, ...widths.map(rowsOfWidth));
    return { delimiter, grid, regular, header: columns ? undefined : findHeader(grid, reading) };
  });

  const [named] = trials
    .flatMap(({ header, ...trial }) => (header?.matches ? [{ header, ...trial }] : []))
    .sort((a, b) => betterHeaderFirst(a.header, b.header) || b.regular - a.regular);
  if (!named) return trials.sort((a, b) => b.regular - a.regular)[0].delimiter;
  return named.grid[named.header.index].length > 1 ? named.delimiter : NO_DELIMITER;
}
