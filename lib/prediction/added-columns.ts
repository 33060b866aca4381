import { fold } from '../datasets/cell.js';

/** Columns to add to a table, with their values for each of its rows. */
export interface Added {
  columns: string[];
  rows: (string | number | null)[][];
}

/** `prediction`, and `p_LABEL` for each label. Where the table has one of these, all get `_2`, or `_3`, and so on. */
export function addedColumns(existing: string[], labels: string[]): string[] {
  const taken = new Set(existing.map(fold));
  const names = ['prediction', ...labels.map((label) => `p_${label}`)];
  for (let round = 1; ; round++) {
    const numbered = names.map((name) => (round === 1 ? name : `${name}_${round}`));
    if (!numbered.some((name) => taken.has(fold(name)))) return numbered;
  }
}
