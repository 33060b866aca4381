/** What a reader, or a model, sees of a value. */
import { Moment, NANOS, seenOf, textOf, type Value } from './values.js';

/** `trim` leaves U+0085, which Unicode counts as white space and which ends real IMDB reviews. */
const OUTER_SPACE = /^[\s\x85]+|(?<![\s\x85])[\s\x85]+$/g;

export function trimText(text: string): string {
  const trimmed = text.trim();
  return trimmed.startsWith('\x85') || trimmed.endsWith('\x85') ? trimmed.replace(OUTER_SPACE, '') : trimmed;
}

export function isBlank(cell: Value): boolean {
  const value = seenOf(cell);
  return typeof value === 'string' ? trimText(value) === '' : value == null || Number.isNaN(value);
}

/** A cell as trimmed text. Undefined for a list or an object, which has no one spelling. */
export function plainText(cell: Value): string | undefined {
  const value = seenOf(cell);
  // Half an emoji, left by a cut in the middle of it, has no UTF-8 form.
  if (typeof value === 'string') return trimText(value).toWellFormed();
  if (isBlank(value)) return '';
  // Older programs store text in Parquet as plain bytes.
  if (value instanceof Uint8Array) return trimText(Buffer.from(value).toString());
  if (value instanceof Moment) return momentText(value);
  if (typeof value === 'number') return String(value);
  return Array.isArray(value) || value instanceof Map ? undefined : textOf(value);
}

/** A date and time is given in UTC, to the millisecond. */
function momentText({ kind, nanos, text }: Moment): string {
  if (kind === 'time' || kind === 'duration') return text;
  const milliseconds = Number(nanos / NANOS.millisecond) - Number(nanos % NANOS.millisecond < 0n);
  return new Date(milliseconds).toJSON()?.replace('T00:00:00.000Z', '') ?? text;
}

/** The form in which names are compared. */
export function fold(text: string): string {
  return trimText(text).replace(/\s+/g, ' ').normalize().toLowerCase();
}
