import { fieldsOf, textColumnsOf, type DataSource } from '../config/data-source.js';
import type { Wording } from '../errors.js';
import { distinct } from '../lists.js';
import type { Format } from '../tables/core/options.js';
import { rowError, type Table, type TableRow } from '../tables/core/table.js';
import { isBlank, trimText } from '../tables/core/text.js';
import { seenOf, type Value } from '../tables/core/values.js';
import { quote, quoteAll } from '../wording.js';
import { cellText, cellValue, nestedNames, spacedText, type Column } from './cells.js';
import { findColumn, inputReader } from './columns.js';
import { notePlaces } from './gold-options.js';
import { parsePrinted } from './printed.js';
import type { Example } from './sample.js';

/** In these formats an empty text and a missing value look the same. */
const BLANK_IS_MISSING: (Format | undefined)[] = ['csv', 'tsv', 'xlsx'];

/** Gives a row's example, or undefined where the row has no text. */
export function exampleReader(table: Table, source: DataSource): (row: TableRow) => Example | undefined {
  const textColumns = textColumnsOf(source);
  const inputOf = inputReader(table, textColumns);
  const fix: Wording = (key) => `Correct ${key('data.fields')}.`;
  const fields = fieldsOf(source).map(([name, column]) => ({ name, column: findColumn(table, column, fix) }));
  const optionsOf = source.options === undefined ? undefined : optionsReader(table, source.options);

  return (row) => {
    const input = inputOf(row);
    if (textColumns.length > 0 ? input === '' : row.cells.every(isBlank)) return undefined;
    const options = optionsOf?.(row);
    const values = fields.map(({ name, column }) => [name, fieldText(table, row, column)] as const);
    if (options && options.length < 2) {
      const fault = `has ${options.length === 1 ? 'only one option' : 'no options'}, and a row needs two to choose between. Add the others, or remove the row.`;
      throw rowError(table, row.row, `${quoteAll([source.options ?? []].flat())} ${fault}`);
    }
    return {
      input,
      ...(fields.length > 0 && { fields: Object.fromEntries(values) }),
      ...(options && { options }),
    };
  };
}

function fieldText(table: Table, row: TableRow, column: Column): string {
  const text = cellText(table, row, column);
  const ambiguous = BLANK_IS_MISSING.includes(table.format);
  if (text !== '' || (typeof cellValue(row, column) === 'string' && !ambiguous)) return text;
  const orEmpty = `For a field that is meant to be empty, ${ambiguous ? 'save the file as JSON Lines and ' : ''}write "".`;
  throw rowError(
    table,
    row.row,
    `the field ${quote(column.name)} is missing. Fill it in, or remove the row. ${orEmpty}`,
  );
}

/** Gives a row's options, from one column that holds a list or from a column for each. */
function optionsReader(table: Table, names: string | string[]): (row: TableRow) => string[] {
  const fix: Wording = (key) =>
    `Name the column that lists the options, or a column for each, in ${key('data.options')}.`;
  const columns = [names].flat().map((name) => findColumn(table, name, fix));
  return (row) => {
    const values = Array.isArray(names)
      ? columns.map((column) => cellValue(row, column))
      : listIn(table, row, columns[0]);
    const texts = values.map((value, at) => spacedText(table, row, columns.at(at) ?? columns[0], value));
    // A row with fewer options than the widest leaves its last columns empty, or ends its list with nulls.
    const isOption = (text: string, at: number) =>
      text !== '' || (!Array.isArray(names) && typeof values[at] === 'string');
    const written = texts.slice(0, texts.findLastIndex(isOption) + 1);
    const gap = written.indexOf('');
    if (gap >= 0) {
      throw rowError(
        table,
        row.row,
        `option ${gap + 1} of ${written.length} is empty, and an empty text can't be scored. ` +
          'Fill it in, or remove it and correct the label.',
      );
    }
    const trimmed = written.map(trimText);
    const options = distinct(trimmed).length < distinct(written).length ? written : trimmed;
    if (texts.length > options.length) notePlaces(options, texts.length);
    return options;
  };
}

/** A list, or the text of one, as pandas writes it into a CSV file. */
function listIn(table: Table, row: TableRow, column: Column): Value[] {
  const value = seenOf(cellValue(row, column));
  if (isBlank(value)) return [];
  const list = typeof value === 'string' ? parsePrinted(value) : value;
  if (Array.isArray(list)) return list;
  const inner = nestedNames(list, column.name).filter((name) => name !== column.name);
  const other = inner.length > 0 ? `a list inside it (${quoteAll(inner)})` : 'a column for each option';
  const isCut = typeof value === 'string' && /[\s,](\.\.\.|…)[\s,\]]/.test(value);
  throw rowError(
    table,
    row.row,
    (key) =>
      `${quote(column.name)} holds ${isCut ? 'a list that was cut short with "..."' : 'no list of options'}. ` +
      `Write it as ["one", "two"], or name ${other} in ${key('data.options')}.`,
  );
}
