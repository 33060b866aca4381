import { CsvError, parse, type Options } from 'csv-parse/sync';
import { unlessInputError, type Wording } from '../../errors.js';
import { HEADER_SEARCH_ROWS } from '../core/header.js';
import type { Reading } from '../core/options.js';
import { rowError } from '../core/table.js';
import { isBlank } from '../core/text.js';

/** Some rows of a CSV file, as they are written. */
export interface Records {
  text: string;
  /** The fields of each row, blank ones included. */
  grid: string[][];
  /** How many rows come before them. */
  offset: number;
  /** What stands before a quote inside a field. */
  escape: '"' | '\\';
}

/** `escape` is asked only of a text that has a backslash, since it may take a reading of the whole file. */
type Quoting = Pick<Options, 'quote' | 'relax_quotes'> & { escape?: () => Promise<Records['escape']> };

/** For a file of one column, where commas are text. No file holds it, though one may hold a NUL. */
export const NO_DELIMITER = '\0\uFFFF\0';

const QUOTE_FAULT: Wording = (key) =>
  'a quoted field does not end where it should. Close it, and write each " inside it as "", or each one with a backslash. ' +
  `If quotes are plain text in this file, set ${key('data.quoted')} to false.`;

/** A quote that is still open after this many characters was never meant to close. */
const LONGEST_ROW = 2 ** 25;

/** Reads a text from its start, in blocks of whole lines. */
type Blocks = () => Iterable<string> | AsyncIterable<string>;

/** Stand-ins for `\"` and `\\`. Each is as long as its escape, so that positions hold. */
const [ESCAPED_QUOTE, ESCAPED_BACKSLASH] = ['\0\x01', '\0\x02'];
const SPACE_BESIDE_QUOTE = /[^\S\r\n]"|"[^\S\r\n]/;
const LINE = /[^\r\n]*(?:\r\n|\n|\r)|[^\r\n]+/g;
const BREAK = /\r\n|\n|\r/g;
export const LAST_BREAK = /(?:\r\n|\n|\r)$/;

function split(text: string | Buffer, delimiter: string, options: Options): string[][] {
  return parse(text, {
    delimiter,
    record_delimiter: ['\r\n', '\n', '\r'],
    relax_column_count: true,
    ...options,
  });
}

/** The first rows, read leniently: enough to tell the delimiter. */
export function peekFields(text: string, delimiter: string, rows: number): string[][] {
  return split(text, delimiter, {
    to: rows,
    trim: delimiter.trim() !== '',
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
  let found: Promise<Records['escape']> | undefined;
  const escape = () => (found ??= findEscape(blocks, delimiter, name));
  // Spreadsheets quote the fields of a TSV file, and most data sets do not.
  const quoted = source.quoted ?? (delimiter !== '\t' || (await isQuotedTsv(blocks, name, escape)));
  const quoting = quoted ? { relax_quotes: true, escape } : { quote: false };
  yield* splitBlocks(blocks, delimiter, quoting, name, source.headerRow);
}

/** A row that a block's end cuts in two goes to the next batch. The first batch reaches down to any header. */
async function* splitBlocks(
  blocks: Blocks,
  delimiter: string,
  { escape: escapeOf, ...options }: Quoting,
  name: string,
  headerRow = HEADER_SEARCH_ROWS,
): AsyncGenerator<Records> {
  let [pending, offset, tried] = ['', 0, 0];
  let escape: Records['escape'] = '"';
  const take = async (isLast: boolean): Promise<Records | undefined> => {
    if (escapeOf && /\\["\\]/.test(pending)) escape = await escapeOf();
    const hidden = escape === '"' ? pending : pending.replace(/\\["\\]/g, hideEscape);
    const bytes = Buffer.from(hidden);
    // Only a parser that trims sees the quotes of `a, "b"`.
    const trim = options.quote !== false && delimiter.trim() !== '' && SPACE_BESIDE_QUOTE.test(hidden);
    let grid: string[][] = [];
    let end = 0;
    const on_record = (cells: string[], info: { bytes: number }): null => {
      grid.push(cells);
      end = info.bytes;
      return null;
    };
    try {
      split(bytes, delimiter, { ...options, ...(escape !== '"' && BACKSLASHES), trim, on_record });
      end = bytes.length;
    } catch (error) {
      if (!(error instanceof CsvError)) throw error;
      if (isLast || error.code !== 'CSV_QUOTE_NOT_CLOSED' || pending.length > LONGEST_ROW)
        throw rowError(name, offset + grid.length + 1, QUOTE_FAULT);
    }
    if (!isLast && offset + grid.length < headerRow) return undefined;
    const text = pending.slice(0, pending.length - bytes.toString('utf8', end).length);
    if (options.relax_quotes && escape === '"') checkClosingQuotes({ text, grid, offset, escape }, name);
    if (trim) grid = recordsOf(text, grid).map((record, at) => untrimmed(record, grid[at], delimiter));
    const records = { text, grid, offset, escape };
    [pending, offset] = [pending.slice(text.length), offset + grid.length];
    return records;
  };
  for await (const block of blocks()) {
    // Waiting until a long row has doubled keeps the time linear.
    if (pending.length > 2 * tried) {
      const records = await take(false);
      if (records) yield records;
      tried = pending.length;
    }
    pending += block;
  }
  yield (await take(true)) as Records;
}

function hideEscape(escaped: string): string {
  return escaped === '\\"' ? ESCAPED_QUOTE : ESCAPED_BACKSLASH;
}

/** The parser's own `escape` would drop the backslash of `C:\temp`. Spark escapes nothing in a field without quotes. */
const BACKSLASHES: Options = {
  escape: null,
  cast: (field, { quoting }) =>
    field
      .replaceAll(ESCAPED_BACKSLASH, quoting || field.includes(ESCAPED_QUOTE) ? '\\' : '\\\\')
      .replaceAll(ESCAPED_QUOTE, '"'),
};

/** Each row's own text, with its line end. */
export function recordsOf(text: string, grid: string[][]): string[] {
  const lines = text.match(LINE) ?? [];
  let line = 0;
  return grid.map((cells) =>
    lines.slice(line, (line += 1 + (cells.join().match(BREAK)?.length ?? 0))).join(''),
  );
}

/** Gives the fields that have no quotes their spaces back. */
function untrimmed(record: string, cells: string[], delimiter: string): string[] {
  const pieces = record.replace(LAST_BREAK, '').split(delimiter);
  let next = 0;
  return cells.map((cell) => {
    const written = pieces.slice(next, (next += cell.split(delimiter).length)).join(delimiter);
    return written.trim() === cell ? written : cell;
  });
}

/** Spark writes a quote as `\"`. A backslash is an escape only where that alone makes every quote of the file right. */
async function findEscape(blocks: Blocks, delimiter: string, name: string): Promise<Records['escape']> {
  const suits = async (escape: Records['escape']): Promise<boolean> => {
    const batches = splitBlocks(blocks, delimiter, { escape: () => Promise.resolve(escape) }, name);
    try {
      while (!(await batches.next()).done);
      return true;
    } catch (error) {
      return unlessInputError(error) ?? false;
    }
  };
  return (await holds(blocks, /\\"/)) && !(await suits('"')) && (await suits('\\')) ? '\\' : '"';
}

async function holds(blocks: Blocks, pattern: RegExp): Promise<boolean> {
  for await (const block of blocks()) if (pattern.test(block)) return true;
  return false;
}

/** Whether the whole file is quoted as a spreadsheet would have it. */
async function isQuotedTsv(blocks: Blocks, name: string, escape: Quoting['escape']): Promise<boolean> {
  if (!(await holds(blocks, /(^|\t)"/m))) return false;
  let spanning: number | undefined;
  try {
    for await (const { grid, offset } of splitBlocks(blocks, '\t', { escape }, name)) {
      const index = grid.findIndex((cells) => cells.some(holdsWholeRows));
      if (index >= 0) spanning ??= offset + index + 1;
    }
  } catch (error) {
    return unlessInputError(error) ?? false;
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
