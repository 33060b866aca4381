import { format, getFormatInfo } from 'numfmt';
import { Moment, NANOS, Numeral, Shown, type Value } from '../core/values.js';
import { SERIAL_OF_1970, SERIAL_OF_MARCH_1900, unescapeText } from './cells.js';
import { stringIn, type Workbook } from './parts.js';
import { find, type Element } from './xml.js';

const SERIAL_OF_1904 = 1462;
/** The format of a code with leading zeros, such as `00000` or `000\-0000`. */
const CODE_FORMAT = /^(?:[-\s()]|\\.|"[^"]*")*00(?:[-0\s()]|\\.|"[^"]*")*(?:;@)?$/;
const ELAPSED_FORMAT = /\[(h+|m+|s+)\]/i;

/** An error, and a formula that was never computed, count as empty but are kept in a copy. */
export function valueOf(cell: Element, workbook: Workbook): Value {
  const { t: type = 'n', s: style = '0' } = cell.attributes;
  const inline = find(cell, 'is').at(0);
  if (inline) return stringIn(inline);
  const written = find(cell, 'v').at(0)?.text ?? '';
  if (written === '') {
    // A program that writes formulas often leaves it to Excel to compute them.
    const formula = find(cell, 'f').at(0)?.text;
    return formula && type !== 'str' ? new Shown(`=${formula}`, null) : null;
  }
  if (type === 's') return workbook.sharedStrings[Number(written)];
  if (type === 'b') return written === '1' || written === 'true';
  if (type === 'e') return new Shown(written, null);
  const pattern = workbook.formats[Number(style)] || 'General';
  // Strict workbooks write a date in ISO 8601.
  const days = type === 'd' ? Date.parse(written.replace(/(T[\d:.]+)$/, '$1Z')) / 86_400_000 : NaN;
  if (!Number.isNaN(days)) return numberOf(String(days + SERIAL_OF_1970), pattern, false);
  return type === 'n' ? numberOf(written, pattern, workbook.countsFrom1904) : unescapeText(written);
}

/** A number's format says whether it is a date, a time or a code, and how it is shown. */
function numberOf(written: string, pattern: string, countsFrom1904: boolean): Value {
  const serial = Number(written);
  if (!Number.isFinite(serial)) return written;
  const isWhole = /^-?[1-9]\d*$/.test(written);
  const number = new Numeral(isWhole ? written : String(serial));
  // Excel shows 15 digits at most, so 0.1 + 0.2 is 0.3.
  const general = isWhole ? number : Number(serial.toPrecision(15));
  if (/^(General|@)$/i.test(pattern)) return isWhole ? number : new Shown(number, general);

  const { type, isDate } = getFormatInfo(pattern);
  const moment = isDate ? momentOf(serial, pattern, type, countsFrom1904) : undefined;
  const shift =
    countsFrom1904 && (moment?.kind === 'date' || moment?.kind === 'timestamp') ? SERIAL_OF_1904 : 0;
  const text = format(pattern, serial + shift, { nbsp: false, throws: false });
  if (CODE_FORMAT.test(pattern) && Number.isSafeInteger(serial)) return text;
  // A format may hide its number, or be unable to show it.
  return new Shown(moment ?? number, /^[\s#]*$/.test(text) ? (moment ?? general) : text);
}

function momentOf(serial: number, pattern: string, type: string, countsFrom1904: boolean): Moment {
  // A serial is a float, and Excel keeps times to the millisecond.
  const nanos = BigInt(Math.round(serial * 86_400_000)) * NANOS.millisecond;
  const isInDay = nanos >= 0n && nanos < NANOS.day;
  if (ELAPSED_FORMAT.test(pattern)) return new Moment('duration', nanos);
  if (isInDay && (type === 'time' || !countsFrom1904)) return new Moment('time', nanos);
  const shift = countsFrom1904 ? SERIAL_OF_1904 : Number(serial > 0 && serial < SERIAL_OF_MARCH_1900 - 1);
  const kind = type === 'date' && nanos % NANOS.day === 0n ? 'date' : 'timestamp';
  return new Moment(kind, nanos + BigInt(shift - SERIAL_OF_1970) * NANOS.day);
}
