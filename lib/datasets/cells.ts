/** A table's cells as the texts that a model gets. */
import type { Wording } from '../errors.js';
import { checkLimit, LIMITS } from '../limits.js';
import { distinct } from '../lists.js';
import { describeRow, rowError, type Table, type TableRow } from '../tables/core/table.js';
import { plainText } from '../tables/core/text.js';
import { exactOf, Numeral, seenOf, valueAt, type Value } from '../tables/core/values.js';
import { quote, quoteAll } from '../wording.js';
import { parsePrinted } from './printed.js';

/** A column of a table, or a value nested in one. */
export interface Column {
  /** As the table spells it, followed by the path. */
  name: string;
  index: number;
  /** The keys that lead from the cell to the value. Empty for the cell itself. */
  path: string[];
}

/** A column's value in a row. A path also leads into the text of an object, as pandas writes one into a CSV file. */
export function cellValue({ cells }: TableRow, { index, path }: Column): Value {
  const cell = cells[index];
  return valueAt(path.length > 0 && typeof cell === 'string' ? parsePrinted(cell) : cell, path);
}

/** A column's value in a row, as trimmed text. */
export function cellText(table: Table, row: TableRow, column: Column): string {
  return valueText(table, row, column, cellValue(row, column));
}

/** Labelling tools write a label as a list of one, and no label as an empty list. */
export function labelText(table: Table, row: TableRow, column: Column, spell = valueText): string {
  const value = seenOf(cellValue(row, column));
  if (!Array.isArray(value)) return spell(table, row, column, cellValue(row, column));
  const texts = (value as unknown[]).flat(Infinity).map((item) => spell(table, row, column, item as Value));
  const labels = distinct(texts).filter((text) => text !== '');
  if (labels.length <= 1) return labels.at(0) ?? '';
  const fault: Wording = (key) =>
    `${quote(column.name)} holds several labels (${quoteAll(labels)}), and a row can have only one. ` +
    `Keep one, or set ${key('data.unlabelled')} to true.`;
  throw rowError(table, row.row, fault);
}

/** A cell's value, or an item of it, as trimmed text. */
export function valueText(table: Table, { row }: TableRow, { name }: Column, value: Value): string {
  const text = plainText(value);
  if (text === undefined) {
    const inner = nestedNames(value, name).filter((other) => other !== name);
    const fix = inner.length > 0 ? `name a value inside it: ${quoteAll(inner)}` : 'use another column';
    throw rowError(
      table,
      row,
      `${quote(name)} holds a list or an object. Give it one plain value, or ${fix}.`,
    );
  }
  if (text.length > LIMITS.characters) {
    const subject = `${describeRow(table, row)}: ${quote(name)}`;
    checkLimit('characters', text.length, subject, 'Shorten the text, or remove the row.');
  }
  return text;
}

/** The same, where a number names a class: 1.0 and 1 are one. */
export const classText: typeof valueText = (table, row, column, value) => {
  const text = valueText(table, row, column, value);
  return exactOf(value) instanceof Numeral && /^-?\d+[.e][-+\de]+$/i.test(text) ? String(Number(text)) : text;
};

/** The same with its outer spaces, which may be all that tells two options apart. */
export const spacedText: typeof valueText = (table, row, column, value) => {
  const text = valueText(table, row, column, value);
  return typeof value === 'string' && text !== '' ? value.toWellFormed() : text;
};

/** The dotted names of the plain values inside a cell, for messages. */
export function nestedNames(cell: Value, name: string): string[] {
  const value = seenOf(cell);
  if (Array.isArray(value)) return distinct(value.flatMap((item) => nestedNames(item, name)));
  if (!(value instanceof Map)) return [name];
  return [...value].flatMap(([key, inner]) => nestedNames(inner, `${name}.${key}`));
}
