import { readBuiltInTask } from '../config/built-in-tasks.js';
import { fieldsOf, type DataSource } from '../config/data-source.js';
import { Place } from '../config/place.js';
import { columnNames, hasColumn } from './columns.js';
import type { Table } from '../tables/core/table.js';

/** What copies of the benchmarks often call these columns, where they don't keep the Hub's names. */
const USUAL_COLUMNS = { options: ['choices', 'options'], label: ['answer'] };

/** How a built-in task's own source is laid out. A copy of it can then be passed as `data.file` and nothing else. */
export interface BuiltInLayout {
  data: DataSource;
  /** By class number. */
  classNames?: string[];
}

export async function readBuiltInLayout(name: string | undefined): Promise<BuiltInLayout> {
  if (name === undefined) return { data: {} };
  const { data = {}, labels } = await readBuiltInTask(name, new Place(name));
  return { data, classNames: labels instanceof Map ? [...labels.keys()] : labels };
}

/** The names that a copy's header may have. They tell it from a title above it. */
export function layoutColumnNames({ data }: BuiltInLayout, source: DataSource): string[] {
  const usual = data.fields
    ? [...fieldsOf(data).map(([name]) => name), ...Object.values(USUAL_COLUMNS).flat()]
    : [];
  return [...columnNames({ ...data, ...source }), ...usual];
}

/** Fills in the columns that the user didn't name: the built-in's where the table has them, else the usual ones. */
export function withBuiltInColumns(source: DataSource, { data }: BuiltInLayout, table: Table): DataSource {
  const firstPresent = <T extends string | string[]>(...candidates: (T | undefined)[]): T | undefined =>
    candidates.find((names) => names !== undefined && [names].flat().every((name) => hasColumn(table, name)));
  const text = source.text ?? (hasColumn(table, 'text') ? undefined : firstPresent(data.text));
  const usualLabels = data.fields ? USUAL_COLUMNS.label : [];
  const label =
    source.label ?? (hasColumn(table, 'label') ? undefined : firstPresent(data.label, ...usualLabels));
  const fields = fieldsOf(data).map(([name, column]) => [name, firstPresent(column, name) ?? name] as const);
  // Another column may count its options from another number.
  const hasOwnNumbers = data.options && (label ?? 'label') === (data.label ?? 'label');
  return {
    ...source,
    text,
    label,
    fields: source.fields ?? (data.fields && Object.fromEntries(fields)),
    options:
      source.options ??
      (data.options && (firstPresent(data.options, ...USUAL_COLUMNS.options) ?? data.options)),
    firstClass: source.firstClass ?? (hasOwnNumbers ? data.firstClass : undefined),
  };
}
