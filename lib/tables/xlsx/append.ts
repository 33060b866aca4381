/** The copy is the workbook itself with new cells in one sheet, so its formulas, styles and other sheets stay. */
import { zipSync } from 'fflate';
import { quote } from '../../wording.js';
import { edited, type Edit } from '../core/edits.js';
import type { Added } from '../core/table.js';
import { cellXml, escapeText, lettersOf } from './cells.js';
import { partText, rangeOf, tablesOf, walkSheet, WORKBOOK, type Workbook } from './parts.js';
import { checkSheetSize, FIXED_TIME } from './write.js';
import { find, parseXml, retag, withAttribute, type Element } from './xml.js';

/** Where the rows are: their sheet, the header's row, and the last column with a value. */
interface Place {
  file: string;
  name: string;
  header: number;
  width: number;
}

/** The new columns come after `used`, and end at `last`. */
type Growth = Place & { used: number; last: number };

const NAMED_RANGE = /^(?:'(.+)'|([^'!]+))!(\$[A-Z]+(?:\$\d+)?:\$[A-Z]+(?:\$\d+)?)$/;

export function appended(workbook: Workbook, place: Place, added: Added): Uint8Array {
  const { file, header, width } = place;
  const xml = partText(workbook.files, file);
  let bottom = 0;
  const sheet = walkSheet(xml, ({ row }) => (bottom = row));
  const tables = tablesOf(workbook, file);
  // A merged range would hide a new cell under it, and a table has its own name for each of its columns.
  const used = [...find(sheet, 'mergeCells', 'mergeCell'), ...tables.map(({ root }) => root)]
    .map(({ attributes }) => rangeOf(attributes.ref))
    .reduce((most, range) => (range.bottom >= header ? Math.max(most, range.right) : most), width);
  const growth = { ...place, used, last: used + added.columns.length };
  checkSheetSize(0, growth.last);

  // Some readers trust the sheet's stated size, and would miss the new columns.
  const sizes = find(sheet, 'dimension').map((size) => {
    const right = Math.max(growth.last, rangeOf(size.attributes.ref).right);
    return withAttribute(xml, size, 'ref', `A1:${lettersOf(right)}${bottom}`);
  });
  const names = partText(workbook.files, WORKBOOK);
  const changed = {
    [file]: edited(xml, [...sizes, ...filterEdits(xml, sheet, growth), ...cellEdits(xml, growth, added)]),
    [WORKBOOK]: edited(names, nameEdits(names, growth)),
  };
  for (const table of tables)
    changed[table.file] = edited(table.xml, tableEdits(table.xml, table.root, growth, added));
  const fresh = Object.entries(changed).map(([part, text]) => [part, Buffer.from(text)] as const);
  return zipSync({ ...workbook.files, ...Object.fromEntries(fresh) }, { mtime: FIXED_TIME });
}

function cellEdits(xml: string, { header, used, last }: Growth, added: Added): Edit[] {
  const edits: Edit[] = [];
  walkSheet(xml, ({ row, element, cells }) => {
    const values = row === header ? added.columns : added.at(row);
    const own = cells.findLast(({ column }) => column <= used)?.element;
    if (!values || !own) return;
    // Empty cells that have only a style give way.
    const end = cells.findLast(({ column }) => column <= last)?.element.end;
    const style = row === header ? Number(own.attributes.s ?? 0) : undefined;
    const fresh = values.map((value, at) =>
      cellXml(value, { row, column: used + at + 1, prefix: element.prefix, style }),
    );
    edits.push(
      retag(xml, element, (tag) => tag.replace(/\sspans=("[^"]*"|'[^']*')/, '')),
      { start: own.end, end, text: fresh.join('') },
    );
  });
  return edits;
}

/** Sorting a range that leaves out the new columns would part each row from its new values. */
function holdsRows(reference: string | undefined, { header }: Growth): boolean {
  const { top, bottom } = rangeOf(reference);
  return top <= header + 1 && bottom >= header;
}

function widened(reference: string, { last }: Growth): string {
  const right = lettersOf(Math.max(last, rangeOf(reference).right));
  return reference.replace(/(:\$?)[A-Z]+/, `$1${right}`);
}

/** Widens the filter of a sheet or a table, and the sorting that it remembers. */
function filterEdits(xml: string, parent: Element, growth: Growth): Edit[] {
  return [['autoFilter'], ['autoFilter', 'sortState'], ['sortState']]
    .flatMap((names) => find(parent, ...names))
    .filter(({ attributes }) => holdsRows(attributes.ref, growth))
    .map((element) => withAttribute(xml, element, 'ref', widened(element.attributes.ref ?? '', growth)));
}

function tableEdits(xml: string, table: Element, growth: Growth, added: Added): Edit[] {
  const { ref = '', displayName = '', tableType = 'worksheet', headerRowCount = '1' } = table.attributes;
  if (!holdsRows(ref, growth)) return [];
  const { top, right } = rangeOf(ref);
  if (
    right !== growth.used ||
    tableType !== 'worksheet' ||
    top + Number(headerRowCount) !== growth.header + 1
  ) {
    added.warn(
      `The table ${quote(displayName)} could not take in the new columns. Resize it in Excel before you sort it, ` +
        'or its rows will part from their new values.',
    );
    return [];
  }
  const [list] = find(table, 'tableColumns');
  const columns = find(list, 'tableColumn');
  const id = Math.max(...columns.map(({ attributes }) => Number(attributes.id)));
  const fresh = added.columns.map(
    (name, at) =>
      `<${list.prefix}tableColumn id="${id + at + 1}" name="${escapeText(name).replaceAll('\n', '_x000a_')}"/>`,
  );
  return [
    withAttribute(xml, table, 'ref', widened(ref, growth)),
    ...filterEdits(xml, table, growth),
    withAttribute(xml, list, 'count', columns.length + fresh.length),
    { start: columns[columns.length - 1].end, text: fresh.join('') },
  ];
}

/** Widens the names that stand for all the rows with their header: the filter's own, the print area, or a user's. */
function nameEdits(xml: string, growth: Growth): Edit[] {
  return find(parseXml(xml), 'definedNames', 'definedName').flatMap(({ text, attributes, inside, end }) => {
    const [, quoted, bare, reference] = NAMED_RANGE.exec(text) ?? ['', '', '', ''];
    const sheet = bare ?? quoted.replaceAll("''", "'");
    if (sheet !== growth.name || !holdsRows(reference, growth)) return [];
    const { left, top, right, bottom } = rangeOf(reference);
    const isWhole = top <= growth.header && bottom > growth.header && right >= growth.width && right > left;
    if (!isWhole && attributes.name !== '_xlnm._FilterDatabase') return [];
    return {
      start: inside,
      end,
      text: xml.slice(inside, end).replace(reference, () => widened(reference, growth)),
    };
  });
}
