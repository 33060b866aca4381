import { CsvError, parse, type Options } from 'csv-parse/sync';
import { InputError, type Wording } from '../../errors.js';

import { HEADER_SEARCH_ROWS, type Reading } from './header.js';
import { isBlank, rowError, type Records } from './table.js';

/** For a file of one column, where commas are text. No file holds it, though one may hold a NUL. */
export const NO_DELIMITER = '\0\uFFFF\0';

const QUOTE_FAULT: Wording = (key) =>
  'a quoted field does not end where it should. Close it, and write each " inside it as "". ' +
  `If quotes are plain text in this file, set ${key('data.quoted')} to false.`;

/** A quote that is still open after this many characters was never meant to close. */
const LONGEST_ROW = 2 ** 25;

/** Reads a text from its start, in blocks of whole lines. */
type Blocks = () => Iterable<string> | AsyncIterable<string>;

function split(text: string | Buffer, delimiter: string, options: Options): string[][] {
  return parse(text, {
    delimiter,
    record_delimiter: ['\r\n', '\n', '\r'],
    relax_column_count: true,
    trim: options.quote !== false && delimiter.trim() !== '',
    ...options,
  });
}

/** The first rows, read leniently: enough to tell the delimiter. */
export function peekFields(text: string, delimiter: string, rows: number): string[][] {
  return split(text, delimiter, {
    to: rows,
    relax_quotes: true,
    skip_records_with_error: true,
  });
}

/** Splits a text into rows of fields, and refuses any quoting by which one row could swallow the next. */
export async function* splitFields(
  blocks: Blocks,
  delimiter: string,
  reading: Reading,
): AsyncGenerator<Records> {
  const { name, source } = reading;
  // Spreadsheets quote the fields of a TSV file, and most data sets do not.
  const quoted = source.quoted ?? (delimiter !== '\t' || (await isQuotedTsv(blocks, name)));
  const options = quoted ? { relax_quotes: true } : { quote: false };
  for await (const records of splitBlocks(blocks, delimiter, options, name, source.headerRow)) {
    if (quoted) checkClosingQuotes(records, name);
    yield records;
  }
}

/** A row that a block's end cuts in two goes to the next batch. The first batch reaches down to any header. */
async function* splitBlocks(
  blocks: Blocks,
  delimiter: string,
  options: Options,
  name: string,
  headerRow = HEADER_SEARCH_ROWS,
): AsyncGenerator<Records> {
  let [pending, offset, tried] = ['', 0, 0];
  const take = (isLast: boolean): Records | undefined => {
    const bytes = Buffer.from(pending);
    const grid: string[][] = [];
    let end = 0;
    const on_record = (cells: string[], info: { bytes: number }): null => {
      grid.push(cells);
      end = info.bytes;
      return null;
    };
    try {
      split(bytes, delimiter, { ...options, on_record });
      end = bytes.length;
    } catch (error) {
      if (!(error instanceof CsvError)) throw error;
      if (isLast || error.code !== 'CSV_QUOTE_NOT_CLOSED' || pending.length > LONGEST_ROW)
        throw rowError(name, offset + grid.length + 1, QUOTE_FAULT);
    }
    if (!isLast && offset + grid.length < headerRow) return undefined;
    const rest = bytes.toString('utf8', end);
    const records = { text: pending.slice(0, pending.length - rest.length), grid, offset };
    [pending, offset] = [rest, offset + grid.length];
    return records;
  };
  for await (const block of blocks()) {
    // Waiting until a long row has doubled keeps the time linear.
    if (pending.length > 2 * tried) {
      const records = take(false);
      if (records) yield records;
      tried = pending.length;
    }
    pending += block;
  }
  yield take(true) as Records;
}

/** Whether the whole file is quoted as a spreadsheet would have it. */
async function isQuotedTsv(blocks: Blocks, name: string): Promise<boolean> {
  let hasQuotes = false;
  for await (const block of blocks()) if ((hasQuotes = block.includes('"'))) break;
  if (!hasQuotes) return false;
  let spanning: number | undefined;
  try {
    for await (const { grid, offset } of splitBlocks(blocks, '\t', {}, name)) {
      const index = grid.findIndex((cells) => cells.some(holdsWholeRows));
      if (index >= 0) spanning ??= offset + index + 1;
    }
  } catch (error) {
    if (error instanceof InputError) return false;
    throw error;
  }
  if (!spanning || !(await isRectangular(splitBlocks(blocks, '\t', { quote: false }, name)))) return true;
  const fault: Wording = (key) =>
    `a " may open a field of several lines, or be plain text. Set ${key('data.quoted')} to true or false.`;
  throw rowError(name, spanning, fault);
}

/**
 * Relaxed parsing is there for 5" nails, but also keeps going after a quote that closes in the middle of a field.
 * Such a field keeps its opening quote, and is not in the file in properly quoted form.
 */
function checkClosingQuotes({ text, grid, offset }: Records, name: string): void {
  let position = 0;
  grid.forEach((cells, index) => {
    for (const cell of cells.filter((field) => field.startsWith('"'))) {
      position = text.indexOf(`"${cell.replaceAll('"', '""')}"`, position) + 1;
      if (position === 0) throw rowError(name, offset + index + 1, QUOTE_FAULT);
    }
  });
}

function holdsWholeRows(field: string): boolean {
  return field.includes('\t') && /[\r\n]/.test(field);
}

async function isRectangular(batches: AsyncIterable<Records>): Promise<boolean> {
  let width: number | undefined;
  for await (const { grid } of batches) {
    for (const cells of grid) {
      // A title above the header has no tab.
      if (cells.every(isBlank) || (!width && cells.length === 1)) continue;
      if (cells.length !== (width ??= cells.length)) return false;
    }
  }
  return true;
}
