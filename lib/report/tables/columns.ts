import {
  describeAnswers,
  type Coefficients,
  type Correlation,
  type Interval,
} from '../../analysis/results.js';
import { SIGNIFICANCE } from '../../analysis/statistics.js';
import type { Prompt } from '../../config/types.js';
import type { TaskResult } from '../../summary/summary.js';
import { count, fixed, percent, pText, signed } from '../../wording.js';
import { printedValue, type Printed } from '../paper/models.js';
import { BLANK, NOT_DEFINED, type Cell, type ColumnOf, type Shade } from './table.js';

type Read<T, V> = (item: T) => V | null | undefined;
export type Format = (value: number) => string;

export const FORMATS = {
  count,
  percent,
  p: pText,
  oneDecimal: (value) => fixed(value, 1),
  twoDecimals: (value) => fixed(value, 2),
  points: (value) => signed(percent(value)),
  gain: (value) => signed(fixed(value, 2)),
} satisfies Record<string, Format>;

export const METHODS = [
  ['pearson', 'Pearson'],
  ['spearman', 'Spearman'],
] as const;

export function textColumn<T>(key: string, title: string, read: Read<T, string>): ColumnOf<T> {
  return { key, title, numeric: false, cell: cellOf(read, (value) => ({ value, text: value })) };
}

export function sentenceColumn<T>(key: string, title: string, read: Read<T, string>): ColumnOf<T> {
  return {
    key,
    title,
    numeric: false,
    cell: cellOf(read, (value) => ({ value, text: value, isSentence: true })),
  };
}

export function numberColumn<T>(
  key: string,
  title: string,
  format: Format,
  read: Read<T, number>,
): ColumnOf<T> {
  return { key, title, numeric: true, cell: cellOf(read, (value) => ({ value, text: format(value) })) };
}

/** The same column, with a link on each cell that `hrefOf` has an address for. */
export function linked<T>(column: ColumnOf<T>, hrefOf: (item: T) => string | undefined): ColumnOf<T> {
  return { ...column, cell: (item) => ({ ...column.cell(item), href: hrefOf(item) }) };
}

export function intervalColumns<T>(format: Format, read: Read<T, Interval>): ColumnOf<T>[] {
  return [
    numberColumn('low', '95% from', format, (item) => read(item)?.[0]),
    numberColumn('high', 'to', format, (item) => read(item)?.[1]),
  ];
}

export function seedColumn<T>(read: Read<T, number>): ColumnOf<T> {
  return { ...numberColumn('seed', 'Seed', String, read), optional: true };
}

export function answersColumn<T>(read: Read<T, Pick<Prompt, 'words' | 'answers'>>): ColumnOf<T> {
  return {
    ...textColumn('answers', 'Answers', (item: T) => describeAnswers(read(item) ?? {})),
    optional: true,
  };
}

/** Puts columns under one heading, and its key before theirs. */
export function grouped<T>(key: string, group: string, columns: ColumnOf<T>[]): ColumnOf<T>[] {
  return columns.map((column) => ({ ...column, group, key: `${key}_${column.key}` }));
}

/** An item that is a row about one result. */
export interface ResultRow {
  result: TaskResult;
}

export function resultRows(results: TaskResult[]): ResultRow[] {
  return results.map((result) => ({ result }));
}

export const MODEL = textColumn<ResultRow>('model', 'Model', ({ result }) => result.model);
export const TASK = textColumn<ResultRow>('task', 'Task', ({ result }) => result.task);
export const LANGUAGE = textColumn<ResultRow>('language', 'Language', ({ result }) => result.language);
export const SEED = seedColumn<ResultRow>(({ result }) => result.seed);
export const RESULT = [MODEL, TASK, LANGUAGE, SEED];

export function correlationColumn<T extends ResultRow>(
  key: string,
  title: string,
  read: Read<T, Correlation>,
): ColumnOf<T> {
  const cell = (item: T) => {
    const correlation = read(item);
    return correlation ? correlationCell(correlation, item.result.bonferroni) : BLANK;
  };
  return { key, title, numeric: true, cell };
}

export function coefficientColumns<T extends ResultRow>(read: Read<T, Coefficients>): ColumnOf<T>[] {
  return METHODS.map(([method, title]) =>
    correlationColumn(method, title, (item: T) => read(item)?.[method]),
  );
}

export function correlationCell(correlation: Correlation, bonferroni: number | null): Cell {
  if (correlation.r === null) return { value: null, text: NOT_DEFINED, detail: correlation.reason };
  const { r, p, interval } = correlation;
  const stars = p < (bonferroni ?? 0) ? '**' : p < SIGNIFICANCE ? '*' : '';
  const range = interval ? `, 95% interval ${interval.map(FORMATS.twoDecimals).join(' to ')}` : '';
  return { value: r, text: stars + fixed(r, 2), shade: shadeOf(r), detail: `p = ${pText(p)}${range}` };
}

export function paperModelColumn<T>(read: Read<T, Printed>): ColumnOf<T> {
  return textColumn('model', 'Model', (item) => read(item)?.model);
}

/** One of the paper's numbers, shown as printed. Its raw value is on the same scale as ours. */
export function printedColumn<T>(
  key: string,
  title: string,
  kind: 'correlation' | 'percent' | 'plain',
  read: Read<T, string>,
): ColumnOf<T> {
  const cell = cellOf(read, (text): Cell => {
    const value = printedValue(kind === 'percent' ? `${text}e-2` : text);
    return kind === 'correlation' ? { value, text, shade: shadeOf(value) } : { value, text };
  });
  return { key, title, numeric: true, cell };
}

/** The paper's Pearson and Spearman, which stand side by side in its row from `first` on. */
export function printedCoefficientColumns<T>(read: Read<T, string[]>, first = 0): ColumnOf<T>[] {
  return METHODS.map(([method, title], index) =>
    printedColumn(method, title, 'correlation', (item: T) => read(item)?.[first + index]),
  );
}

function cellOf<T, V>(read: Read<T, V>, toCell: (value: V) => Cell): (item: T) => Cell {
  return (item) => {
    const value = read(item);
    return value === null || value === undefined ? BLANK : toCell(value);
  };
}

function shadeOf(r: number): Shade {
  return `${Math.abs(r) > 0.2 ? 'strong' : 'weak'}-${r < 0 ? 'negative' : 'positive'}`;
}
