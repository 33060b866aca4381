import { stringify } from 'csv-stringify/sync';
import type { DataSource } from '../../../lib/config/data-source.js';
import { NO_DELIMITER } from '../../../lib/datasets/tables/fields.js';
import type { Batch, Delimited } from '../../../lib/datasets/tables/table.js';
import { textOf, type Value } from '../../../lib/export/values.js';
import { addedOrBlank, type Added, type Original, type OutputFormat } from './original.js';

/** The output is UTF-8, which Excel sees only by this mark. */
export const BOM = '\uFEFF';
const FORMATS = new Map<string, OutputFormat>([
  [',', 'csv'],
  ['\t', 'tsv'],
]);
const LINE = /[^\r\n]*(?:\r\n|\n|\r)|[^\r\n]+/g;
const BREAK = /\r\n|\n|\r/g;

const FORMULA_START = /^\s*[=+\-@]/;
const ONLY_SIGNS = /^[\s=+\-@/]*$/;
/** A sign before plain words, as in `- item`, `@name hello` or `+1 555 0100`: no call, operator or cell's address. */
const SIGNED_WORDS =
  /^\s*[+\-@]+(?!\s*[A-Za-z]{1,3}\d+\b)[\p{L}\p{M}\p{N}\p{Extended_Pictographic}\s.,:;?'’_#@]*$/u;

/** Whether a spreadsheet would compute something from this text in a CSV file. */
export function isFormula(value: Value): boolean {
  if (typeof value !== 'string' || !FORMULA_START.test(value)) return false;
  return Number.isNaN(Number(value)) && !ONLY_SIGNS.test(value) && !SIGNED_WORDS.test(value);
}

export function asText(value: Value): Value {
  return isFormula(value) ? `'${textOf(value)}` : value;
}

export function csvLine(values: Value[], delimiter: string): string {
  const texts = values.map(textOf);
  // The library takes longer to read its options than to write a line.
  if (!texts.some((text) => text.includes(delimiter) || /["\r\n]/.test(text))) return texts.join(delimiter);
  return stringify([texts], { delimiter, eof: false, quoted_match: /\r/ });
}

export function openDelimited(table: Batch, source: DataSource): Original {
  const { preamble, text, grid, offset, width, delimiter: read } = table.delimited as Delimited;
  // In a file of one column a comma was text, so there the cell is written anew.
  const single = read === NO_DELIMITER;
  const delimiter = single ? (/\.tsv\b/i.test(table.source) ? '\t' : ',') : read;
  const header = table.headerRow ?? 0;

  const extended = (record: string, index: number, added: Added): string => {
    const row = offset + index + 1;
    const body = record.replace(/(?:\r\n|\n|\r)$/, '');
    if (row < header || (body === '' && !single)) return record;
    const isQuoted = source.quoted !== false && body.trimStart().startsWith('"');
    const own = single && !isQuoted ? csvLine([body], delimiter) : body;
    const fields = row === header ? added.columns : addedOrBlank(added, row);
    const lacking = width - grid[index].length;
    // A later row may end in more blank fields than any row of the first batch. They go after the new ones.
    const kept = lacking < 0 ? own.split(delimiter).slice(0, lacking).join(delimiter) : own;
    const gap = delimiter.repeat(Math.max(lacking, 0) + 1);
    return (
      kept + gap + csvLine(fields.map(asText), delimiter) + own.slice(kept.length) + record.slice(body.length)
    );
  };

  return {
    format: FORMATS.get(delimiter),
    *extend(added) {
      if (offset === 0) yield (needsMark(table, source) ? BOM : '') + preamble;
      yield recordsOf(text, grid)
        .map((record, index) => extended(record, index, added))
        .join('');
    },
    values() {
      const records = recordsOf(text, grid);
      const rows = table.rows.map(({ row }) => ({
        row,
        values: untrimmed(records[row - offset - 1], grid[row - offset - 1], read),
      }));
      return { columns: table.columns, rows };
    },
  };
}

function needsMark({ content }: Batch, { encoding = 'utf-8' }: DataSource): boolean {
  return /^(\xef\xbb\xbf|\xff\xfe|\xfe\xff)/.test(content.start) || !/^utf-?8$/i.test(encoding);
}

/** Each row's own text, with its line end. */
function recordsOf(text: string, grid: string[][]): string[] {
  const lines = text.match(LINE) ?? [];
  let line = 0;
  return grid.map((cells) =>
    lines.slice(line, (line += 1 + (cells.join().match(BREAK)?.length ?? 0))).join(''),
  );
}

/** The reader trims a field that has no quotes. This puts its spaces back. */
function untrimmed(record: string, cells: string[], delimiter: string): string[] {
  const pieces = record.replace(/(?:\r\n|\n|\r)$/, '').split(delimiter);
  let next = 0;
  return cells.map((cell) => {
    const written = pieces.slice(next, (next += cell.split(delimiter).length)).join(delimiter);
    return written.trim() === cell ? written : cell;
  });
}
