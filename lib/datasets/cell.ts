import { checkLimit, LIMITS } from './limits.js';
import { rowError, type Table, type TableRow } from './table.js';

/** `trim` leaves U+0085, which Unicode counts as white space and which ends real IMDB reviews. */
const OUTER_SPACE = /^[\s\x85]+|(?<![\s\x85])[\s\x85]+$/g;

function trimText(text: string): string {
  const trimmed = text.trim();
  return trimmed.startsWith('\x85') || trimmed.endsWith('\x85') ? trimmed.replace(OUTER_SPACE, '') : trimmed;
}

export function isBlank(cell: unknown): boolean {
  return typeof cell === 'string' ? trimText(cell) === '' : cell == null || Number.isNaN(cell);
}

/** A cell as trimmed text. Undefined for a list or an object, which has no one spelling. */
export function plainText(cell: unknown): string | undefined {
  if (isBlank(cell)) return '';
  // Half an emoji, left by a cut in the middle of it, has no UTF-8 form.
  if (typeof cell === 'string') return trimText(cell).toWellFormed();
  if (typeof cell === 'number' || typeof cell === 'bigint' || typeof cell === 'boolean') return String(cell);
  return cell instanceof Date ? cell.toJSON()?.replace('T00:00:00.000Z', '') : undefined;
}

export function cellText(table: Table, { row, cells }: TableRow, column: number): string {
  const text = plainText(cells[column]);
  if (text === undefined) {
    const fault = `${quote(table.columns[column])} holds a list or an object. Give it one plain value, or use another column.`;
    throw rowError(table.source, row, fault);
  }
  if (text.length > LIMITS.characters) {
    const subject = `${table.source}, row ${row}: ${quote(table.columns[column])}`;
    checkLimit('characters', text.length, subject, 'Shorten the text, or remove the row.');
  }
  return text;
}

/** The form in which names are compared. */
export function fold(text: string): string {
  return trimText(text).replace(/\s+/g, ' ').normalize().toLowerCase();
}

/** A user's text in a message: short, on one line, with control characters made visible. */
export function quote(text: string): string {
  return JSON.stringify(text.length > 40 ? `${text.slice(0, 40)}…` : text);
}

export function quoteAll(texts: string[]): string {
  const more = texts.length > 20 ? ` and ${texts.length - 20} more` : '';
  return texts.slice(0, 20).map(quote).join(', ') + more;
}
