import { fieldsOf } from '../config/data-source.js';
import type { TaskConfig } from '../config/types.js';
import type { KeyNamer, Wording } from '../errors.js';
import { distinct, groupBy, sumOf } from '../lists.js';
import type { Table } from '../tables/core/table.js';
import { fold, isBlank, plainText } from '../tables/core/text.js';
import { count, quote, quoteAll } from '../wording.js';
import { hasColumn } from './columns.js';
import { isMinusOne, type Classes, type LabelColumn } from './labels.js';

/** Takes a warning about data that can be read, but perhaps not as its owner meant. It changes no sample. */
export type Warn = (warning: Wording) => void;

type Task = Pick<TaskConfig, 'kind' | 'prompts' | 'data'>;

const WORD_PLACEHOLDERS = ['word', 'Word', 'language'];
const NUMBER = /^[-+]?\d+([.,]\d+)?(e[-+]?\d+)?$/i;
/** As Python, R, databases and spreadsheets write it. */
const MISSING_VALUE = /^(nan|n\/?a|<na>|null|\\N|#n\/a|#[\w/]+[!?])$/i;
const TOTAL = /^(grand )?totals?:?$/;

export function tableWarnings(table: Table, task: Task): Wording[] {
  return [...totalWarnings(table, task), ...promptWarnings(table, task)];
}

/** A spreadsheet's row of totals would be scored as an example. In a word task, "total" is just a word. */
function totalWarnings({ source, rows }: Table, { kind }: Task): Wording[] {
  const first = plainText(rows.at(-1)?.cells.find((cell) => !isBlank(cell))) ?? '';
  if (kind === 'word' || !TOTAL.test(fold(first))) return [];
  return [`The last row of ${source} starts with ${quote(first)}. If it sums up the others, remove it.`];
}

/** A plain prompt is never filled from a row, so `{name}` would reach the model as it is written. */
function promptWarnings(table: Table, task: Task): Wording[] {
  const plain = task.prompts.filter(({ template }) => template === undefined);
  const names = plain.flatMap(({ text }) => Array.from(text.matchAll(/\{([^{}]+)\}/g), ([, name]) => name));
  const fields = fieldsOf(task.data).map(([name]) => name);
  const fix = (key: KeyNamer) =>
    task.kind === 'word'
      ? 'Write {word} for the input, and remove the others.'
      : `A row's input already stands before the prompt. To place columns yourself, list them in ${key('data.fields')}, and give the prompt as a ${key('template')}.`;
  return distinct(names)
    .filter(
      (name) =>
        !(task.kind === 'word' && WORD_PLACEHOLDERS.includes(name)) &&
        (fields.includes(name) || hasColumn(table, name)),
    )
    .map(
      (name) => (key) =>
        `A prompt holds {${name}}, which is scored as written and not filled from that column of ${table.source}. ${fix(key)}`,
    );
}

export function labelWarnings(column: LabelColumn, classes: Classes, task: TaskConfig): Wording[] {
  const inferred = task.labels || column.classNames ? [] : classes.labels.map(({ value }) => value);
  return [
    ...minusOneWarnings(column, classes, task),
    ...lookalikeWarnings(column.source, inferred),
    ...strayWarnings(column.source, inferred),
    ...spellingWarnings(column.source, inferred),
  ];
}

/** On the Hub and in the files of `datasets`, -1 always means no label. Elsewhere it is often a class. */
function minusOneWarnings(
  { source, answers, classNames }: LabelColumn,
  { labels, golds }: Classes,
  task: TaskConfig,
): Wording[] {
  const rowsIn = (some: LabelColumn['answers']) => sumOf(some, (answer) => answer.rows ?? 1);
  const rows = rowsIn(answers.filter(({ value }) => isMinusOne(value) && golds.get(value) === undefined));
  if (rows === 0 || classNames || task.data.hub) return [];
  const [have, counts] = rows === 1 ? ['has', 'counts'] : ['have', 'count'];
  return [
    (key) =>
      `${count(rows)} of ${count(rowsIn(answers))} rows of ${source} ${have} the label -1, and ${counts} as unlabelled. ` +
      `If -1 is a class, list it in ${key('labels')} with the others: ${quoteAll([...labels.map(({ value }) => value), '-1'])}.`,
  ];
}

function lookalikeWarnings(source: string, values: string[]): Wording[] {
  return groupBy(values, bareForm)
    .filter((alike) => alike.length > 1)
    .map(
      (alike) => (key) =>
        `The labels ${alike.map(quote).join(' and ')} of ${source} differ only by punctuation or character width, and count ` +
        `as different classes. If they are one, correct the rows. If not, list them in ${key('labels')}.`,
    );
}

/** A missing value that was written out, or a word among class numbers. */
function strayWarnings(source: string, values: string[]): Wording[] {
  const isNumber = (value: string) => NUMBER.test(value.normalize('NFKC'));
  const numbered = values.filter(isNumber).length > values.length / 2;
  const strays = values.filter((value) => MISSING_VALUE.test(value) || (numbered && !isNumber(value)));
  return strays.map(
    (value) => (key) =>
      `The label ${quote(value)} of ${source} counts as a class. If it stands for no label, leave those cells empty. ` +
      `If not, list the classes in ${key('labels')}.`,
  );
}

/** pandas writes the class 1 as 1.0 in a column that has gaps, and NumPy as 1.0e+00. */
function spellingWarnings(source: string, values: string[]): Wording[] {
  if (!values.every((value) => NUMBER.test(value) && Number.isInteger(Number(value)))) return [];
  const spelt = values.filter((value) => /[.e]/i.test(value));
  if (spelt.length === 0) return [];
  return [
    (key) =>
      `The labels of ${source} are scored as they are written: ${quoteAll(spelt)}. To score other words, give them in ${key('labels')}.`,
  ];
}

/** Without punctuation, spaces and invisible characters, except where they make a number what it is. */
function bareForm(label: string): string {
  const narrow = fold(label.normalize('NFKC'));
  if (NUMBER.test(narrow)) return narrow;
  return narrow.replace(/[\p{P}\p{Cf}\s]/gu, '') || narrow;
}
