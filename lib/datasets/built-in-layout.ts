import { readBuiltInTask } from '../config/built-in-tasks.js';
import { Place } from '../config/place.js';
import { hasColumn } from './columns.js';
import type { DataSource } from './source.js';
import type { Table } from './table.js';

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

/** Uses the built-in's column where the user named none and the table lacks the default one. */
export function withBuiltInColumns(source: DataSource, { data }: BuiltInLayout, table: Table): DataSource {
  const applies = (key: 'text' | 'label') =>
    !hasColumn(table, key) && [data[key] ?? key].flat().every((name) => hasColumn(table, name));
  return {
    ...source,
    text: source.text ?? (applies('text') ? data.text : undefined),
    label: source.label ?? (applies('label') ? data.label : undefined),
  };
}
