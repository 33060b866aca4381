import type { Label, TaskConfig } from '../config/types.js';
import { InputError } from '../errors.js';
import { quote, quoteAll } from './cell.js';
import { inferLabels, labelFinder, withoutDecimals } from './labels.js';
import { checkLimit } from './limits.js';
import { rowError } from './table.js';

/** A label column, as text. */
export interface LabelColumn {
  source: string;
  answers: { row: number; value: string }[];
  /** The names behind its class numbers, where the file states them. */
  classNames?: string[];
}

export interface Classes {
  labels: Label[];
  /** The place in `labels` of each value in the data. Undefined marks an unlabelled row. */
  golds: Map<string, number | undefined>;
}

/** The Hub marks an unlabelled row with -1. */
export function marksNoLabel(value: string): boolean {
  return value === '' || withoutDecimals(value) === '-1';
}

function classNumber(value: string): number | undefined {
  const digits = withoutDecimals(value);
  return /^\d+$/.test(digits) ? Number(digits) : undefined;
}

/** `builtInNames` are the class names of the built-in task that `task` extends, by class number. */
export function matchClasses(column: LabelColumn, task: TaskConfig, builtInNames?: string[]): Classes {
  const labels = task.labels ?? labelsInData(column, task);
  const find = labelFinder(labels);
  const { firstClass } = task.data;
  const numbered = column.classNames ?? builtInNames ?? [];
  const findNumbered = (number: number) => (number in numbered ? find(numbered[number]) : undefined);
  // Without a 0 in the data, nothing tells class numbers that start at 0 from those that start at 1.
  const countsFromZero = column.answers.some(({ value }) => classNumber(value) === 0);

  const goldOf = (value: string) => {
    const number = classNumber(value);
    if (number === undefined) return find(value);
    if (column.classNames) return findNumbered(number) ?? find(value);
    if (firstClass !== undefined && task.labels) {
      const place = number - firstClass;
      return findNumbered(place) ?? (place in labels ? place : undefined);
    }
    return find(value) ?? (countsFromZero ? findNumbered(number) : undefined);
  };

  const golds = new Map<string, number | undefined>();
  for (const { row, value } of column.answers) {
    if (golds.has(value)) continue;
    const gold = goldOf(value);
    if (gold === undefined && !marksNoLabel(value)) {
      throw rowError(column.source, row, unknownLabel(value, labels, column, task));
    }
    golds.set(value, gold);
  }
  return { labels, golds };
}

function labelsInData({ source, answers, classNames }: LabelColumn, task: TaskConfig): Label[] {
  const values = answers.map(({ value }) => value);
  const labels = inferLabels(classNames ?? values.filter((value) => !marksNoLabel(value)));
  checkLimit('distinct labels', labels.length, source, 'Check that data.label names the right column.');
  const needsNone = labels.length === 0 && task.template?.includes('{choices}') === false;
  if (labels.length >= 2 || needsNone) return labels;
  const found = labels.length === 0 ? 'no labels' : `only the label ${quote(labels[0].value)}`;
  throw new InputError(
    `${source} has ${found}, and a task needs at least two to choose between. ` +
      'List them in labels (--labels), or name their column in data.label.',
  );
}

function unknownLabel(value: string, labels: Label[], column: LabelColumn, task: TaskConfig): string {
  const number = classNumber(value);
  const name = number === undefined ? undefined : column.classNames?.[number];
  const known = quoteAll(labels.map((label) => label.value));
  const fault = `the label ${quote(name ?? value)} is not one of ${known}.`;
  if (number === undefined || column.classNames)
    return `${fault} Correct it, leave it empty, or add it to labels.`;
  if (task.data.firstClass !== undefined) {
    const range = `${task.data.firstClass} to ${task.data.firstClass + labels.length - 1}`;
    return `${fault} Their class numbers are ${range}. Correct the row, or data.firstClass.`;
  }
  return `${fault} If the labels are class numbers, set data.firstClass to the number of ${quote(labels[0].value)}: 0 or 1.`;
}
