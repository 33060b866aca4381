import { InputError, messageOf } from '../../errors.js';
import { checkLimit } from '../../limits.js';
import { quote, quoteAll } from '../../wording.js';
import { findHeader, tableFromGrid } from '../core/header.js';
import type { Reading } from '../core/options.js';
import type { Batch } from '../core/table.js';
import { fold, isBlank } from '../core/text.js';
import { wholeBytes, type Content } from '../core/unpack.js';
import type { Value } from '../core/values.js';
import { appended } from './append.js';
import { openWorkbook, partText, rangeOf, tablesOf, walkSheet, type Workbook } from './parts.js';
import { valueOf } from './values.js';

type Sheet = Workbook['sheets'][number] & { grid: Value[][] };

export async function* readWorkbook(content: Content, reading: Reading): AsyncGenerator<Batch> {
  const { name, source } = reading;
  let workbook: Workbook, sheet: Sheet;
  try {
    workbook = openWorkbook(await wholeBytes(content, name), name);
    sheet = chooseSheet(workbook, reading);
  } catch (error) {
    if (error instanceof InputError) throw error;
    throw new InputError(
      `${name} cannot be read as an Excel workbook (${messageOf(error)}). Save it as .xlsx with no password, or as CSV.`,
    );
  }
  const { grid, file } = sheet;
  const table = tableFromGrid(grid, reading);
  const header = table.headerRow ?? 0;
  const width = grid.slice(Math.max(header - 1, 0)).reduce((most, { length }) => Math.max(most, length), 0);
  yield {
    ...table,
    columns: Array.from(
      { length: Math.max(width, source.columns?.length ?? 0) },
      (_, at) => table.columns[at] ?? '',
    ),
    sheet: sheet.name,
    content,
    savedAs: workbook.hasMacros ? 'xlsm' : 'xlsx',
    append: (added) => [appended(workbook, { file, name: sheet.name, header, width }, added)],
  };
}

/** The named sheet, or the only one that has the expected columns. */
function chooseSheet(workbook: Workbook, reading: Reading): Sheet {
  const { name, source } = reading;
  const read = (sheet: Workbook['sheets'][number]) => ({
    ...sheet,
    grid: gridOf(workbook, sheet.file, name),
  });
  const ask = (fault: string, sheets: Workbook['sheets']) =>
    new InputError(
      (key) =>
        `${name} ${fault}. Set ${key('data.sheet')} to one of ${quoteAll(sheets.map((sheet) => sheet.name))}.`,
    );
  if (source.sheet !== undefined) {
    const named = workbook.sheets.find((sheet) => fold(sheet.name) === fold(source.sheet ?? ''));
    if (named) return read(named);
    throw ask(`has no sheet ${quote(source.sheet)}`, workbook.sheets);
  }
  const filled = workbook.sheets.map(read).filter(({ grid }) => grid.some((cells) => !cells.every(isBlank)));
  const fitting = filled.filter(({ grid }) => findHeader(grid, reading)?.matches);
  const candidates = fitting.length > 0 ? fitting : filled;
  if (candidates.length > 1) throw ask('has data on several sheets', candidates);
  return candidates.at(0) ?? { name: '', file: '', grid: [] };
}

function gridOf(workbook: Workbook, file: string, name: string): Value[][] {
  const grid: Value[][] = [];
  let width = 0;
  walkSheet(partText(workbook.files, file), ({ row, cells }) => {
    const values: Value[] = [];
    for (const { column, element } of cells)
      if (element.children.length > 0) values[column - 1] = valueOf(element, workbook);
    if (values.length === 0) return;
    // One stray value far down and right would make a copy of enormous size.
    width = Math.max(width, values.length);
    checkLimit('cells', width * row, `A sheet of ${name}`, 'Delete what lies below and beside the table.');
    grid[row - 1] = Array.from(values, (value) => value ?? null);
  });
  // A table says itself that its last row only sums up the others.
  for (const { attributes } of tablesOf(workbook, file).map(({ root }) => root)) {
    const { left, right, bottom } = rangeOf(attributes.ref);
    if (Number(attributes.totalsRowCount) > 0) grid[bottom - 1]?.fill(null, left - 1, right);
  }
  return Array.from(grid, (values) => values ?? []);
}
