import {
  betterHeaderFirst,
  findHeader,
  HEADER_SEARCH_ROWS,
  rowsOfGrid,
  tableFromGrid,
} from '../core/header.js';
import type { OutputFormat, Reading } from '../core/options.js';
import { addedOrBlank, rowError, type Added, type Batch, type Table, type TableRow } from '../core/table.js';
import { textBlocks } from '../core/text-blocks.js';
import { isBlank } from '../core/text.js';
import type { Content } from '../core/unpack.js';
import { LAST_BREAK, NO_DELIMITER, peekFields, recordsOf, splitFields, type Records } from './fields.js';
import { asText, BOM, csvLine } from './write.js';

const SAVED_AS: Record<string, OutputFormat | undefined> = { ',': 'csv', '\t': 'tsv' };
const DELIMITERS = [',', '\t', ';', '|'];
/** The characters that tell the delimiter. */
const PEEKED = 2 ** 20;
/** Excel's way of naming the delimiter. It does not show the line as a row. */
const SEP_LINE = /^"?sep=(.)"?[,;\t]*(?:\r\n|\n|\r)/i;

export async function* readCsv(content: Content, reading: Reading): AsyncGenerator<Batch> {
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

  const single = delimiter === NO_DELIMITER;
  const written = single ? (/\.tsv\b/i.test(reading.name) ? '\t' : ',') : delimiter;
  let table: Table | undefined;
  let width = 0;
  for await (const records of splitFields(blocks, delimiter, reading)) {
    const { grid, offset } = records;
    table = table
      ? { ...table, rows: rowsOfGrid(grid, table.columns, offset) }
      : tableFromGrid(grid, reading);
    table.columns = table.columns.map((column) => column.trim());
    width ||= grid
      .slice(Math.max(0, (table.headerRow ?? 0) - 1))
      .reduce((most, { length }) => Math.max(most, length), 0);
    const rows = withEveryField(table, delimiter, reading);
    const layout = {
      delimiter: written,
      single,
      width,
      header: table.headerRow ?? 0,
      quoted: reading.source.quoted,
    };
    const before = offset === 0 ? (needsMark(content, reading) ? BOM : '') + preamble : '';
    const append = (added: Added) => [before, appended(records, layout, added)];
    yield { ...table, rows, content, savedAs: SAVED_AS[written], append };
  }
}

interface Layout {
  delimiter: string;
  /** The file has one column. A comma was text there, so each cell is written anew. */
  single: boolean;
  /** The most fields in a row of the file's first batch, from the header down. */
  width: number;
  header: number;
  quoted?: boolean;
}

function appended({ text, grid, offset, escape }: Records, layout: Layout, added: Added): string {
  const { delimiter, single, width, header, quoted } = layout;
  const extended = (record: string, index: number): string => {
    const row = offset + index + 1;
    const body = record.replace(LAST_BREAK, '');
    if (row < header || (body === '' && !single)) return record;
    const isQuoted = quoted !== false && body.trimStart().startsWith('"');
    const own =
      single && !isQuoted ? csvLine(escape === '"' ? [body] : grid[index], delimiter, escape) : body;
    const fields = row === header ? added.columns : addedOrBlank(added, row);
    const lacking = width - grid[index].length;
    // A later row may end in more blank fields than any row of the first batch. They go after the new ones.
    const kept = lacking < 0 ? own.split(delimiter).slice(0, lacking).join(delimiter) : own;
    const gap = delimiter.repeat(Math.max(lacking, 0) + 1);
    const fresh = csvLine(fields.map(asText), delimiter, escape);
    return kept + gap + fresh + own.slice(kept.length) + record.slice(body.length);
  };
  return recordsOf(text, grid).map(extended).join('');
}

function needsMark({ start }: Content, { source: { encoding = 'utf-8' } }: Reading): boolean {
  return /^(\xef\xbb\xbf|\xff\xfe|\xfe\xff)/.test(start) || !/^utf-?8$/i.test(encoding);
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
