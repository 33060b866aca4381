import type { DataSource } from '../../lib/config/data-source.js';
import type { Label } from '../../lib/config/types.js';
import { readBuiltInLayout } from '../../lib/datasets/built-in-layout.js';
import { classText, labelText, spacedText, type Column } from '../../lib/datasets/cells.js';
import { classNamesOf, findLabelColumn, hasColumn } from '../../lib/datasets/columns.js';
import { goldOptions } from '../../lib/datasets/gold-options.js';
import { goldFinder, type LabelColumn } from '../../lib/datasets/labels.js';
import type { SampleRow } from '../../lib/datasets/sample.js';
import { unlessInputError } from '../../lib/errors.js';
import { LIMITS } from '../../lib/limits.js';
import type { Table, TableRow } from '../../lib/tables/core/table.js';
import { readInputs } from './inputs.js';

/** `unknown` is a label that is none of the answers. */
export type Gold = number | undefined | 'unknown';

/** Stands for a cell that holds several labels, or an object. */
const UNREADABLE = '[…]';

/** A batch of JSON may lack the column that a later one has. */
function labelColumnIn(table: Table, data: DataSource): Column | undefined {
  return hasColumn(table, data.label ?? 'label') ? findLabelColumn(table, data) : undefined;
}

/** Gives a row's label as the data spells it. A file is labelled whatever that column holds. */
export function answerReader(table: Table, data: DataSource): (row: TableRow) => string {
  const column = orElse(() => labelColumnIn(table, data), undefined);
  return (row) =>
    column
      ? orElse(() => labelText(table, row, column, data.options ? spacedText : classText), UNREADABLE)
      : '';
}

/** The distinct labels of a file's rows with text. It stops once they are too many to be classes. */
export async function readLabelColumn(data: DataSource): Promise<LabelColumn> {
  const answers = new Map<string, Required<LabelColumn['answers'][number]>>();
  let found: { table: Table; column?: Column } | undefined;
  for await (const { table, examples } of readInputs(data)) {
    const column = labelColumnIn(table, data);
    if (!found?.column) found = { table, column };
    for (const row of column ? table.rows.filter((_, index) => examples[index]) : []) {
      const value = labelText(table, row, column as Column, classText);
      const answer = answers.get(value) ?? { row: row.row, value, rows: 0 };
      answers.set(value, { ...answer, rows: answer.rows + 1 });
    }
    if (answers.size > 10 * LIMITS['distinct labels']) break;
  }
  const { table, column = findLabelColumn(table, data) } = found as NonNullable<typeof found>;
  const classNames = column && classNamesOf(table, column);
  return { source: table.source, shards: table.shards, answers: [...answers.values()], classNames };
}

/** Gives each row of a chunk its gold answer. Without `labels`, the rows have options. */
export async function goldReader(
  data: DataSource,
  labels: Label[],
  builtIn?: string,
): Promise<(chunk: { rows: SampleRow[]; answers: string[]; table: Table }) => Gold[]> {
  const builtInNames = (await readBuiltInLayout(builtIn)).classNames;
  // Only the whole column tells whether its numbers count through a built-in task's classes from 0.
  const seen = builtInNames ? (await readLabelColumn(data).catch(unlessInputError))?.answers : undefined;
  return ({ rows, answers, table }) => {
    const column = orElse(() => labelColumnIn(table, data), undefined);
    const classNames = column && classNamesOf(table, column);
    if (labels.length === 0) {
      const answered = rows.map(({ row, options = [] }, index) => ({ row, options, answer: answers[index] }));
      const unknown = answers.map((answer): Gold => (answer === '' ? undefined : 'unknown'));
      return orElse(() => goldOptions(table, answered, data.firstClass ?? (classNames && 0)), unknown);
    }
    const goldOf = goldFinder({ answers: seen ?? [], classNames }, labels, data.firstClass, builtInNames);
    const golds = new Map([...new Set(answers)].map((answer) => [answer, goldOf(answer)]));
    return answers.map((answer) => golds.get(answer));
  };
}

function orElse<T>(read: () => T, fallback: T): T {
  try {
    return read();
  } catch (error) {
    return unlessInputError(error) ?? fallback;
  }
}
