import { DEFAULT_TEMPLATE } from '../config/templates.js';
import type { Label, Prompt, TaskConfig } from '../config/types.js';
import { InputError, type Wording } from '../errors.js';
import { checkLimit } from '../limits.js';
import { rowError, type RowSource } from '../tables/core/table.js';
import { fold } from '../tables/core/text.js';
import { quote, quoteAll } from '../wording.js';

/** A label column, as text. */
export interface LabelColumn extends RowSource {
  /** One may stand for several `rows` with its value, of which `row` is the first. */
  answers: { row: number; value: string; rows?: number }[];
  /** The names behind its class numbers, where the file states them. */
  classNames?: string[];
}

export interface Classes {
  labels: Label[];
  /** The index in `labels` of each value in the data. Undefined marks an unlabelled row. */
  golds: Map<string, number | undefined>;
}

/** The Hub marks an unlabelled row with -1. */
export function marksNoLabel(value: string): boolean {
  return value === '' || isMinusOne(value);
}

export function isMinusOne(value: string): boolean {
  return withoutDecimals(value) === '-1';
}

export function classNumber(value: string): number | undefined {
  const digits = withoutDecimals(value);
  return /^\d+$/.test(digits) ? Number(digits) : undefined;
}

/** `builtInNames` are the class names of the built-in task that `task` extends, by class number. */
export function matchClasses(column: LabelColumn, task: TaskConfig, builtInNames?: string[]): Classes {
  const labels = task.labels ?? labelsInData(column, task);
  const goldOf = goldFinder(column, labels, task.labels && task.data.firstClass, builtInNames);
  const golds = new Map<string, number | undefined>();
  for (const { row, value } of column.answers) {
    if (golds.has(value)) continue;
    const gold = goldOf(value);
    if (gold === 'unknown') throw rowError(column, row, unknownLabel(value, labels, column, task));
    golds.set(value, gold);
  }
  return { labels, golds };
}

/** Finds the index in `labels` of a value in the data, which is undefined where it marks an unlabelled row. */
export function goldFinder(
  column: Pick<LabelColumn, 'answers' | 'classNames'>,
  labels: Label[],
  firstClass?: number,
  builtInNames?: string[],
): (value: string) => number | undefined | 'unknown' {
  const find = labelFinder(labels);
  const numbered = column.classNames ?? builtInNames ?? [];
  const findNumbered = (number: number) => (number in numbered ? find(numbered[number]) : undefined);
  // Without a 0 in the data, nothing tells class numbers that start at 0 from those that start at 1.
  const countsFromZero = column.answers.some(({ value }) => classNumber(value) === 0);

  const goldOf = (value: string) => {
    const number = classNumber(value);
    if (number === undefined) return find(value);
    if (column.classNames) return findNumbered(number) ?? find(value);
    if (firstClass !== undefined) {
      const index = number - firstClass;
      return findNumbered(index) ?? (index in labels ? index : undefined);
    }
    return find(value) ?? (countsFromZero ? findNumbered(number) : undefined);
  };
  return (value) =>
    goldOf(value) ?? goldOf(withoutList(value)) ?? (marksNoLabel(withoutList(value)) ? undefined : 'unknown');
}

function labelsInData({ source, answers, classNames }: LabelColumn, task: TaskConfig): Label[] {
  const values = answers.map(({ value }) => withoutList(value));
  const counted = answers.map(({ rows }, index) => ({ value: values[index], rows }));
  const labels = inferLabels(
    classNames?.map((value) => ({ value })) ?? counted.filter(({ value }) => !marksNoLabel(value)),
  );
  checkLimit(
    'distinct labels',
    labels.length,
    source,
    (key) => `Check that ${key('data.label')} names the right column.`,
  );
  const listsLabels = ({ template }: Prompt) =>
    (template ?? task.template ?? DEFAULT_TEMPLATE).includes('{choices}');
  const needsNone = labels.length === 0 && !task.prompts.some(listsLabels);
  if (labels.length >= 2 || needsNone) return labels;
  const found = labels.length === 0 ? 'no labels' : `only the label ${quote(labels[0].value)}`;
  const dropped = values.some(isMinusOne)
    ? 'Rows with -1 count as unlabelled, unless -1 is listed as a label. '
    : '';
  throw new InputError(
    `${source} has ${found}, and a task needs at least two to choose between. ${dropped}`,
    (key) => `List them in ${key('labels')}, or name their column in ${key('data.label')}.`,
  );
}

function unknownLabel(value: string, labels: Label[], column: LabelColumn, task: TaskConfig): Wording {
  const number = classNumber(value);
  const name = number === undefined ? undefined : column.classNames?.[number];
  const known = quoteAll(labels.map((label) => label.value));
  const fault = `the label ${quote(name ?? value)} is not one of ${known}.`;
  if (number === undefined || column.classNames)
    return (key) => `${fault} Correct it, leave it empty, or add it to ${key('labels')}.`;
  if (task.data.firstClass !== undefined) {
    const range = `${task.data.firstClass} to ${task.data.firstClass + labels.length - 1}`;
    return (key) =>
      `${fault} Their class numbers are ${range}. Correct the row, or ${key('data.firstClass')}.`;
  }
  return (key) =>
    `${fault} If the labels are class numbers, set ${key('data.firstClass')} to the number of ${quote(labels[0].value)}: 0 or 1.`;
}

/** Spreadsheets and pandas write the class 1 as 1.0 in a column that has gaps. */
export function withoutDecimals(value: string): string {
  return value.replace(/^(-?\d+)[.,]0{1,2}$/, '$1');
}

/** pandas writes a list of one label, or of none, into a CSV file as `['billing']` or `[]`. */
function withoutList(value: string): string {
  return value.replace(/^\[(?:'([^'\\]*)'|"([^"\\]*)")?\]$/, '$1$2');
}

/** Finds the index of a label by its value in the data, or else by the word that is scored for it. */
export function labelFinder(labels: Label[]): (text: string) => number | undefined {
  const byValue = textFinder(labels.map(({ value }) => value));
  const byWord = textFinder(labels.map(({ word }) => word));
  return (text) => byValue(text) ?? byWord(text);
}

/** Letter case counts only between texts that differ in nothing else. */
function textFinder(texts: string[]): (text: string) => number | undefined {
  const keyOf = (text: string) => fold(withoutDecimals(text));
  const keys = texts.map(keyOf);
  return (text) => {
    if (texts.includes(text)) return texts.indexOf(text);
    const index = keys.indexOf(keyOf(text));
    return index >= 0 && index === keys.lastIndexOf(keys[index]) ? index : undefined;
  };
}

/** The distinct values, sorted. Values that differ only by letter case are one label, in its commonest spelling. */
function inferLabels(values: { value: string; rows?: number }[]): Label[] {
  const counts = new Map<string, number>();
  for (const { value, rows = 1 } of values) counts.set(value, (counts.get(value) ?? 0) + rows);
  const rarestFirst = [...counts].sort(([a, countA], [b, countB]) => countA - countB || (a < b ? -1 : 1));
  const spellings = new Map(rarestFirst.map(([value]) => [fold(withoutDecimals(value)), value]));
  return [...spellings.values()].sort().map((value) => ({ value, word: value }));
}
