/** The parts of a workbook's zip. */
import path from 'node:path';
import { unzipSync, type Unzipped } from 'fflate';
import { getFormatFromId } from 'numfmt';
import { checkLimit, USE_A_PART } from '../../limits.js';
import { columnOf, unescapeText } from './cells.js';
import { find, parseXml, type Element } from './xml.js';

export const WORKBOOK = 'xl/workbook.xml';
/** Excel's short date, without and with a time. Each country sees them in its own way, so they are read as ISO 8601. */
const LOCAL_DATES: Record<string, string | undefined> = { 14: 'yyyy-mm-dd', 22: 'yyyy-mm-dd hh:mm' };

export interface Workbook {
  files: Unzipped;
  sheets: { name: string; file: string }[];
  sharedStrings: string[];
  /** The number format of each style. */
  formats: string[];
  countsFrom1904: boolean;
  hasMacros: boolean;
}

export interface SheetRow {
  row: number;
  element: Element;
  /** Columns count from 1. */
  cells: { column: number; element: Element }[];
}

export function openWorkbook(zip: Uint8Array, name: string): Workbook {
  let unpacked = 0;
  const files = unzipSync(zip, {
    filter(entry) {
      checkLimit('bytes when unpacked', (unpacked += entry.originalSize), name, USE_A_PART);
      return true;
    },
  });
  const workbook = parseXml(partText(files, WORKBOOK));
  const sheets = linked(files, WORKBOOK, 'worksheet');
  const sharedStrings: string[] = [];
  for (const { file } of linked(files, WORKBOOK, 'sharedStrings'))
    parseXml(
      partText(files, file),
      (element) => element.name === 'si' && sharedStrings.push(stringIn(element)) > 0,
    );
  return {
    files,
    sheets: find(workbook, 'sheets', 'sheet').flatMap(({ attributes }) =>
      sheets
        .filter(({ id }) => id === attributes.id)
        .map(({ file }) => ({ name: unescapeText(attributes.name ?? ''), file })),
    ),
    sharedStrings,
    formats: linked(files, WORKBOOK, 'styles').flatMap(({ file }) =>
      formatsIn(parseXml(partText(files, file))),
    ),
    countsFrom1904: find(workbook, 'workbookPr').some(({ attributes }) =>
      /^(1|true)$/.test(attributes.date1904 ?? ''),
    ),
    hasMacros: partText(files, '[Content_Types].xml').includes('macroEnabled.main'),
  };
}

export function partText(files: Unzipped, file: string): string {
  if (!(file in files)) throw new Error(`it has no ${file}`);
  return Buffer.from(files[file]).toString();
}

/** The parts of one type that a part refers to. */
function linked(files: Unzipped, from: string, type: string): { id?: string; file: string }[] {
  const { dir, base } = path.posix.parse(from);
  const list = `${dir}/_rels/${base}.rels`;
  return (list in files ? find(parseXml(partText(files, list)), 'Relationship') : [])
    .filter(({ attributes }) => attributes.Type?.endsWith(`/${type}`))
    .map(({ attributes }) => ({
      id: attributes.Id,
      file: path.posix.resolve('/', dir, attributes.Target ?? '').slice(1),
    }))
    .filter(({ file }) => file in files);
}

/** The ranges of a sheet that Excel treats as tables. */
export function tablesOf({ files }: Workbook, sheet: string): { file: string; xml: string; root: Element }[] {
  return linked(files, sheet, 'table').map(({ file }) => {
    const xml = partText(files, file);
    return { file, xml, root: parseXml(xml) };
  });
}

/** The edges of `A1:B13`, `$A$1:$B$13` or `$A:$B`. */
export function rangeOf(reference = ''): Record<'left' | 'top' | 'right' | 'bottom', number> {
  const [from, to = from] = reference.split(':');
  const rowOf = (address: string) => Number(address.replace(/\D/g, ''));
  return { left: columnOf(from), top: rowOf(from) || 1, right: columnOf(to), bottom: rowOf(to) || Infinity };
}

/** Hands over each row, and gives the rest of the sheet. A row or a cell that states no address follows the one before it. */
export function walkSheet(xml: string, see: (row: SheetRow) => void): Element {
  let row = 0;
  return parseXml(xml, (element) => {
    if (element.name !== 'row' || element.text.trim() !== '') return false;
    row = Number(element.attributes.r ?? row + 1);
    let column = 0;
    const cells = find(element, 'c').map((cell) => {
      column = cell.attributes.r ? columnOf(cell.attributes.r) : column + 1;
      return { column, element: cell };
    });
    see({ row, element, cells });
    return true;
  });
}

function formatsIn(styles: Element): string[] {
  const own = new Map(
    find(styles, 'numFmts', 'numFmt').map(({ attributes }) => [attributes.numFmtId, attributes.formatCode]),
  );
  return find(styles, 'cellXfs', 'xf').map(
    ({ attributes: { numFmtId = '0' } }) =>
      own.get(numFmtId) ?? LOCAL_DATES[numFmtId] ?? getFormatFromId(Number(numFmtId)),
  );
}

/** A string is plain, or made of runs in different fonts. */
export function stringIn(element: Element): string {
  return unescapeText([...find(element, 't'), ...find(element, 'r', 't')].map(({ text }) => text).join(''));
}
