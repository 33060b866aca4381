import { exactOf, fitsFloat, Moment, NANOS, Numeral, textOf, type Value } from '../core/values.js';

/** The number that Excel gives 1 January 1970. */
export const SERIAL_OF_1970 = 25_569;
/** Excel counts a 29 February 1900, so programs disagree on the days before this one. */
export const SERIAL_OF_MARCH_1900 = 61;
const SERIAL_OF_10000 = 2_958_466;
/** Excel keeps 15 digits. */
const FIRST_ROUNDED = 1e15;

const MOMENT_FORMATS = {
  date: 'yyyy-mm-dd',
  timestamp: 'yyyy-mm-dd hh:mm:ss',
  time: 'hh:mm:ss',
  duration: '[h]:mm:ss',
};
/** The number formats of a new workbook's styles, from style 1 on. */
export const STYLE_FORMATS = Object.values(MOMENT_FORMATS).flatMap((format) =>
  format.endsWith('ss') ? [format, `${format}.000`] : format,
);

/** What XML can't carry, and a `_` that would be read as the start of an escape. */
const NEEDS_ESCAPE = /(?![\t\n\r\x7F-\x9F])[\p{Cc}\p{Cs}\uFFFE\uFFFF]|_(?=x[\dA-Fa-f]{4}_)/gu;

export interface CellPosition {
  /** Both count from 1. */
  row: number;
  column: number;
  /** Of the sheet's XML namespace, with its colon. */
  prefix?: string;
  style?: number;
}

/** A value that Excel would round, such as a long id or a time in nanoseconds, is text. No text is a formula. */
export function cellXml(given: Value, { row, column, prefix = '', style }: CellPosition): string {
  const value = exactOf(given);
  if (value == null) return '';
  const tag = (name: string, content: string, attributes = '') =>
    `<${prefix}${name}${attributes}>${content}</${prefix}${name}>`;
  const cell = (type: string, content: string, own = style) =>
    tag('c', content, ` r="${lettersOf(column)}${row}"${own ? ` s="${own}"` : ''} t="${type}"`);

  if (typeof value === 'boolean') return cell('b', tag('v', value ? '1' : '0'));
  if (isExcelNumber(value)) return cell('n', tag('v', textOf(value)));
  const moment = value instanceof Moment && serialOf(value);
  if (moment) return cell('n', tag('v', String(moment.serial)), STYLE_FORMATS.indexOf(moment.format) + 1);
  return cell('inlineStr', tag('is', tag('t', escapeText(textOf(value)), ' xml:space="preserve"')));
}

function isExcelNumber(value: Value): boolean {
  if (typeof value === 'number') return Number.isFinite(value);
  return value instanceof Numeral && fitsFloat(value) && Math.abs(Number(value.text)) < FIRST_ROUNDED;
}

function serialOf({ kind, nanos }: Moment): { serial: number; format: string } | undefined {
  if (kind === 'instant' || nanos % NANOS.millisecond !== 0n) return undefined;
  const isDated = kind === 'date' || kind === 'timestamp';
  const serial = Number(nanos / NANOS.millisecond) / 86_400_000 + (isDated ? SERIAL_OF_1970 : 0);
  if (serial < (isDated ? SERIAL_OF_MARCH_1900 : 0) || serial >= SERIAL_OF_10000) return undefined;
  const hasFraction = kind !== 'date' && nanos % NANOS.second !== 0n;
  return { serial, format: MOMENT_FORMATS[kind] + (hasFraction ? '.000' : '') };
}

/** Excel has an escape of its own, on top of XML's: `_x001B_` is U+001B. */
export function escapeText(text: string): string {
  return text
    .replace(NEEDS_ESCAPE, (unit) => `_x${unit.charCodeAt(0).toString(16).toUpperCase().padStart(4, '0')}_`)
    .replace(/[&<>"\r]/g, (character) => `&#${character.charCodeAt(0)};`);
}

/** Undoes Excel's escape in a text that an XML parser gave. */
export function unescapeText(text: string): string {
  return text.replace(/_x([\dA-Fa-f]{4})_/g, (_, code: string) => String.fromCharCode(parseInt(code, 16)));
}

export function lettersOf(column: number): string {
  if (column === 0) return '';
  return lettersOf(Math.floor((column - 1) / 26)) + String.fromCharCode(65 + ((column - 1) % 26));
}

/** 28 for `AB7`. */
export function columnOf(address: string): number {
  return [...address.replace(/[$\d]/g, '')].reduce((sum, letter) => sum * 26 + parseInt(letter, 36) - 9, 0);
}
