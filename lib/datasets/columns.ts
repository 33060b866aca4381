import { fieldsOf, textColumnsOf, type DataSource } from '../config/data-source.js';
import { InputError, type Wording } from '../errors.js';
import type { Table, TableRow } from '../tables/core/table.js';
import { fold } from '../tables/core/text.js';
import { quote, quoteAll } from '../wording.js';
import { cellText, cellValue, classText, nestedNames, type Column } from './cells.js';

const LOOKS_LIKE_LABEL = /(^|[^a-z])(label|lable|labl|lbl)|labels?$/;
const ROWS_FOR_HINT = 20;

export function hasColumn(table: Table, name: string): boolean {
  return columnsNamed(table, name).length > 0;
}

/** Letter case and outer spaces count only where they tell two columns apart. */
export function findColumn(table: Table, name: string, fix: Wording): Column {
  const alike = columnsNamed(table, name);
  if (alike.length === 0) {
    throw new InputError(
      `${table.source} has no column ${quote(name)}, only ${quoteAll(table.columns)}. `,
      nestedHint(table, name),
      fix,
    );
  }
  const found = alike.length > 1 ? alike.filter((column) => column.name === name) : alike;
  if (found.length !== 1) {
    throw new InputError(
      `${table.source} has ${alike.length} columns named ${quote(name)}. Rename all but one.`,
    );
  }
  return found[0];
}

/** `a.b` names a value inside the column `a`, unless a column has that very name. */
function columnsNamed(table: Table, name: string): Column[] {
  const keys = name.split('.');
  for (let length = keys.length; length > 0; length--) {
    const [outer, path] = [fold(keys.slice(0, length).join('.')), keys.slice(length)];
    const found = table.columns
      .map((column, index) => ({ name: [column, ...path].join('.'), index, path }))
      .filter(({ index }) => fold(table.columns[index]) === outer)
      .filter(
        (column) => path.length === 0 || table.rows.some((row) => cellValue(row, column) !== undefined),
      );
    if (found.length > 0) return found;
  }
  return [];
}

/** Lists the nested values that share a key with a name that was not found. */
function nestedHint(table: Table, name: string): string {
  const wanted = name.split('.').map(fold);
  const names = table.rows
    .slice(0, ROWS_FOR_HINT)
    .flatMap(({ cells }) => table.columns.flatMap((column, index) => nestedNames(cells[index], column)))
    .filter((other) => !table.columns.includes(other));
  const near = [...new Set(names)].filter((other) =>
    other.split('.').some((key) => wanted.includes(fold(key))),
  );
  return near.length > 0 ? `A nested value is named with dots: ${quoteAll(near)}. ` : '';
}

/** The names behind a column's class numbers, where the file states them. */
export function classNamesOf(table: Table, { index, path }: Column): string[] | undefined {
  const name = [table.columns[index], ...path.filter((key) => !/^\d+$/.test(key))].join('.');
  const stated = [...(table.classNames ?? [])];
  return (
    table.classNames?.get(name) ??
    stated.find(([other]) => path.length > 0 && fold(other) === fold(name))?.[1]
  );
}

/** Gives a row's input, which is empty where the row has no text. */
export function inputReader(table: Table, text: DataSource['text'] = 'text'): (row: TableRow) => string {
  const fix: Wording = (key) =>
    `Name the column of the input in ${key('data.text')}. For a file without a header, list its columns in ${key('data.columns')}.`;
  const columns = [text].flat().map((name) => findColumn(table, name, fix));
  return (row) =>
    columns
      .map((column) => cellText(table, row, column))
      .filter((part) => part !== '')
      .join(' ');
}

/** Gives a row's group, where the source has a column of them. */
export function groupReader(table: Table, { group }: DataSource): (row: TableRow) => string | undefined {
  if (group === undefined) return () => undefined;
  const column = findColumn(table, group, (key) => `Correct ${key('data.group')}.`);
  const names = classNamesOf(table, column);
  return (row) => {
    const value = classText(table, row, column, cellValue(row, column));
    return (value !== '' && names?.[Number(value)]) || value;
  };
}

/** Undefined where the data is unlabelled. */
export function findLabelColumn(table: Table, source: DataSource): Column | undefined {
  if (source.unlabelled) return undefined;
  if (source.label !== undefined || hasColumn(table, 'label')) {
    return findColumn(
      table,
      source.label ?? 'label',
      (key) => `Name the column of the labels in ${key('data.label')}.`,
    );
  }
  const inputs = columnNames({ ...source, text: source.text ?? [] }).map(fold);
  const near = table.columns.find(
    (name) => LOOKS_LIKE_LABEL.test(fold(name)) && !inputs.includes(fold(name)),
  );
  if (near === undefined) return undefined;
  throw new InputError(
    `${table.source} has no column "label", but has ${quote(near)}. `,
    (key) =>
      `If that holds the labels, name it in ${key('data.label')}. If not, set ${key('data.unlabelled')} to true.`,
  );
}

/** The names of the columns that a source reads. */
export function columnNames(source: DataSource): string[] {
  const { options = [], label = 'label' } = source;
  return [
    textColumnsOf(source),
    fieldsOf(source).map(([, column]) => column),
    options,
    label,
    source.group ?? [],
  ].flat();
}
