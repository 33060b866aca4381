import type { Wording } from '../errors.js';
import { range } from '../lists.js';
import { rowError, type RowSource } from '../tables/core/table.js';
import { fold, trimText } from '../tables/core/text.js';
import { quote, quoteAll } from '../wording.js';
import { classNumber, marksNoLabel, withoutDecimals } from './labels.js';

export const LETTERS = [...'ABCDEFGHIJKLMNOPQRSTUVWXYZ'];

/** `B`, `b`, `B.`, `B)` or `(B)`. */
const LETTER = /^(?:\(([a-z])\)|([a-z])[.)]?)$/i;

/** A row of a choice task, with its label as the data spells it, outer spaces and all. */
export interface AnsweredRow {
  row: number;
  options: string[];
  answer: string;
}

/** Labels that never count from 0 in this many rows count from 1. */
const ENOUGH_LABELS = 50;

/** By a row's list of options: how many places it had with the empty ones at its end. That is no part of an example. */
const places = new WeakMap<string[], number>();

export function notePlaces(options: string[], count: number): void {
  places.set(options, count);
}

/** One way to read a label column. It gives the options that a row's label may mean. */
interface Reading {
  name: string;
  optionsMeant(row: AnsweredRow): number[];
}

/**
 * The index of each row's right option, or undefined where it is unlabelled. A label is an option's number, letter
 * or text. One way of reading that suits the whole column is taken for all of it, so that a row whose options are
 * themselves numbers or letters is read like the others.
 */
export function goldOptions(
  source: RowSource,
  rows: AnsweredRow[],
  firstClass?: number,
): (number | undefined)[] {
  const isLabelled = (row: AnsweredRow) =>
    !marksNoLabel(trimText(row.answer)) || BY_TEXT.optionsMeant(row).length > 0;
  const labelled = rows.filter(isLabelled);
  // In a few rows, an empty option that is the right one would make numbers from 0 look like numbers from 1.
  const byPosition = firstNumbers(labelled, firstClass).map((first) =>
    positionReading(first, labelled.length < ENOUGH_LABELS),
  );
  const suits = (reading: Reading) => labelled.every((row) => reading.optionsMeant(row).length > 0);
  const suitable = [...byPosition, BY_TEXT].filter(suits);
  const readings = suitable.length > 0 ? suitable : [...byPosition, BY_TEXT];

  const meanings = (row: AnsweredRow) => {
    const found = readings.flatMap((reading) =>
      reading.optionsMeant(row).map((option) => ({ reading, option })),
    );
    // `firstClass` says that a number is an option's number, whatever the options' texts are.
    const numbered = found.filter(({ reading }) => reading !== BY_TEXT);
    return firstClass !== undefined && numberIn(row) !== undefined && numbered.length > 0 ? numbered : found;
  };
  const unmatched = labelled.find((row) => meanings(row).length === 0);
  if (unmatched) throw rowError(source, unmatched.row, matchesNone(unmatched, firstClass));
  return rows.map((row) => {
    if (!isLabelled(row)) return undefined;
    const [first, ...others] = meanings(row);
    const other = others.find(({ option }) => row.options[option] !== row.options[first.option]);
    if (!other && first.option in row.options) return first.option;
    if (!other)
      throw rowError(
        source,
        row.row,
        `the label ${quote(row.answer)} names option ${first.option + 1}, which is empty. Fill it in.`,
      );
    const [one, two] = [first, other].map(
      ({ reading, option }) =>
        `${option in row.options ? `option ${option + 1} of ${row.options.length}` : `the empty option ${option + 1}`} (${reading.name})`,
    );
    throw rowError(
      source,
      row.row,
      (key) =>
        `the label ${quote(row.answer)} is ambiguous: it may mean ${one} or ${two}. ` +
        `Write the labels as the options' numbers, and set ${key('data.firstClass')} to the first option's: 0 or 1.`,
    );
  });
}

const LOOSER_FORMS: ((text: string) => string)[] = [
  String,
  trimText,
  (text) => fold(withoutDecimals(trimText(text))),
  (text) => (/^-?\d+\.\d+$/.test(text) ? String(Number(text)) : text),
];

const BY_TEXT: Reading = {
  name: 'by its text',
  optionsMeant({ options, answer }) {
    for (const form of LOOSER_FORMS) {
      const meant = range(options.length).filter((option) => form(options[option]) === form(answer));
      if (meant.length > 0) return meant;
    }
    return [];
  },
};

function positionReading(first: number, withEmpty: boolean): Reading {
  return {
    name: `by its letter, or its number from ${first}`,
    optionsMeant(row) {
      const [, bracketed, letter = bracketed] = LETTER.exec(trimText(row.answer)) ?? [];
      const option = letter ? LETTERS.indexOf(letter.toUpperCase()) : (numberIn(row) ?? NaN) - first;
      const count = (withEmpty && places.get(row.options)) || row.options.length;
      return option >= 0 && option < count ? [option] : [];
    },
  };
}

/** The numbers that the first option may have. A 0 among the labels shows that it is 0. */
function firstNumbers(rows: AnsweredRow[], firstClass: number | undefined): number[] {
  if (firstClass !== undefined) return [firstClass];
  return rows.some((row) => numberIn(row) === 0) ? [0] : [0, 1];
}

function numberIn({ answer }: AnsweredRow): number | undefined {
  return classNumber(trimText(answer));
}

function matchesNone({ answer, options }: AnsweredRow, firstClass: number | undefined): Wording {
  const numbers =
    firstClass === undefined ? 'number' : `number (${firstClass} to ${firstClass + options.length - 1})`;
  return (key) =>
    `the label ${quote(answer)} matches none of the ${options.length} options ${quoteAll(options)}. ` +
    `Give the right one's ${numbers}, letter or text, or leave it empty. ${key('data.firstClass')} says where the numbers start.`;
}
