import { zipSync } from 'fflate';
import { format, getFormatInfo } from 'numfmt';
import type { Batch } from '../../../lib/datasets/tables/table.js';
import { wholeBytes } from '../../../lib/datasets/tables/unpack.js';
import {
  cellXml,
  columnOf,
  lettersOf,
  SERIAL_OF_1970,
  SERIAL_OF_MARCH_1900,
  unescapeText,
} from '../../../lib/export/sheet-cells.js';
import { Moment, NANOS, Numeral, textOf, type Value } from '../../../lib/export/values.js';
import { checkSheetSize, FIXED_TIME } from '../../../lib/export/workbook.js';
import { edited, type Added, type Edit, type Original } from './original.js';
import { find, readParts, stringIn, type Element, type WorkbookParts } from './workbook-parts.js';

const SERIAL_OF_1904 = 1462;
/** The format of a code with leading zeros, such as `00000` or `000\-0000`. */
const CODE_FORMAT = /^(?:[-\s()]|\\.|"[^"]*")*00(?:[-0\s()]|\\.|"[^"]*")*(?:;@)?$/;
const ELAPSED_FORMAT = /\[(h+|m+|s+)\]/i;

interface SheetRow {
  row: number;
  element: Element;
  /** Columns count from 1. */
  cells: { column: number; element: Element }[];
}

/** The copy is the workbook itself with new cells in one sheet, so its formulas, styles and other sheets stay. */
export async function openSheet(table: Batch): Promise<Original> {
  const parts = readParts(await wholeBytes(table.content, table.source), table.sheet, table.source);
  const header = table.headerRow ?? 0;
  const rows = rowsOf(parts.sheet.root).filter(({ row }) => row >= header);
  const width = rows.reduce(
    (most, { cells }) =>
      Math.max(most, cells.findLast(({ element }) => element.children.length > 0)?.column ?? 0),
    0,
  );
  return {
    format: parts.hasMacros ? 'xlsm' : 'xlsx',
    extend(added) {
      const { file, xml } = parts.sheet;
      const sheet = Buffer.from(edited(xml, sheetEdits(parts, rows, header, width, added)));
      return [zipSync({ ...parts.files, [file]: sheet }, { mtime: FIXED_TIME })];
    },
    values() {
      const read = rows.map(({ row, cells }) => {
        const values = new Array<Value>(width).fill(null);
        for (const { column, element } of cells)
          if (column <= width) values[column - 1] = valueOf(element, parts);
        return { row, values };
      });
      const names = read.find(({ row }) => row === header)?.values.map(textOf) ?? table.columns;
      return {
        columns: Array.from({ length: width }, (_, at) => names[at] ?? ''),
        rows: read.filter(({ row, values }) => row > header && values.some((value) => value !== null)),
      };
    },
  };
}

/** A row or a cell that states no address follows the one before it. */
function rowsOf(sheet: Element): SheetRow[] {
  let row = 0;
  return find(sheet, 'sheetData', 'row').map((element) => {
    row = Number(element.attributes.r ?? row + 1);
    let column = 0;
    const cells = find(element, 'c').map((cell) => {
      column = cell.attributes.r ? columnOf(cell.attributes.r) : column + 1;
      return { column, element: cell };
    });
    return { row, element, cells };
  });
}

function sheetEdits(
  { sheet }: WorkbookParts,
  rows: SheetRow[],
  header: number,
  width: number,
  added: Added,
): Edit[] {
  // A merged range would hide a new cell under it.
  const used = find(sheet.root, 'mergeCells', 'mergeCell')
    .map(({ attributes }) => attributes.ref?.split(':').at(-1) ?? '')
    .filter((corner) => Number(corner.replace(/\D+/, '')) >= header)
    .reduce((most, corner) => Math.max(most, columnOf(corner)), width);
  const last = used + added.columns.length;
  checkSheetSize(0, last);
  const retag = ({ start, inside }: Element, old: RegExp, fresh: string): Edit => ({
    start,
    end: inside,
    text: sheet.xml.slice(start, inside).replace(old, fresh),
  });

  // Some readers trust the sheet's stated size, and would miss the new columns.
  const sizes = find(sheet.root, 'dimension').map((size) => {
    const right = Math.max(last, columnOf(size.attributes.ref?.split(':').at(-1) ?? ''));
    return retag(size, /\bref=("[^"]*"|'[^']*')/, `ref="A1:${lettersOf(right)}${rows.at(-1)?.row}"`);
  });
  const cellEdits = rows.flatMap(({ row, element, cells }) => {
    const values = row === header ? added.columns : added.at(row);
    const own = cells.findLast(({ column }) => column <= used)?.element;
    if (!values || !own) return [];
    // Empty cells that have only a style give way.
    const end = cells.findLast(({ column }) => column <= last)?.element.end;
    const style = row === header ? Number(own.attributes.s ?? 0) : undefined;
    const xml = values.map((value, at) =>
      cellXml(value, { row, column: used + at + 1, prefix: element.prefix, style }),
    );
    return [retag(element, /\sspans=("[^"]*"|'[^']*')/, ''), { start: own.end, end, text: xml.join('') }];
  });
  return [...sizes, ...cellEdits];
}

function valueOf(cell: Element, parts: WorkbookParts): Value {
  const { t: type = 'n', s: style = '0' } = cell.attributes;
  const inline = find(cell, 'is').at(0);
  if (inline) return stringIn(inline);
  const written = find(cell, 'v').at(0)?.text ?? '';
  if (written === '') {
    // A program that writes formulas often leaves it to Excel to compute them.
    const formula = find(cell, 'f').at(0)?.text;
    return formula && type !== 'str' ? `=${formula}` : null;
  }
  if (type === 's') return parts.sharedStrings[Number(written)];
  if (type === 'b') return written === '1' || written === 'true';
  if (type !== 'n') return unescapeText(written);
  return numberOf(written, parts.formats[Number(style)] ?? 'General', parts);
}

/** A number's format says whether it is a date, a time or a code. Other formats, such as percent, only show it. */
function numberOf(written: string, pattern: string, { countsFrom1904 }: WorkbookParts): Value {
  const serial = Number(written);
  const { type, isDate } = getFormatInfo(pattern);
  if (CODE_FORMAT.test(pattern) && Number.isSafeInteger(serial))
    return format(pattern, serial, { nbsp: false });
  if (!isDate) return new Numeral(/^-?[1-9]\d*$/.test(written) ? written : String(serial));

  // A serial is a float, and Excel keeps times to the millisecond.
  const nanos = BigInt(Math.round(serial * 86_400_000)) * NANOS.millisecond;
  const isInDay = nanos >= 0n && nanos < NANOS.day;
  if (ELAPSED_FORMAT.test(pattern)) return new Moment('duration', nanos);
  if (isInDay && (type === 'time' || !countsFrom1904)) return new Moment('time', nanos);
  const shift = countsFrom1904 ? SERIAL_OF_1904 : Number(serial > 0 && serial < SERIAL_OF_MARCH_1900 - 1);
  const kind = type === 'date' && nanos % NANOS.day === 0n ? 'date' : 'timestamp';
  return new Moment(kind, nanos + BigInt(shift - SERIAL_OF_1970) * NANOS.day);
}
