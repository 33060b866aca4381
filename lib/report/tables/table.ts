import { distinct, groupBy } from '../../lists.js';

/** The paper's four colours: they change at 0 and at ±0.2. */
export type Shade = 'strong-negative' | 'weak-negative' | 'weak-positive' | 'strong-positive';

export const SHADES: Record<Shade, string> = {
  'strong-negative': 'below −0.2',
  'weak-negative': '−0.2 to 0',
  'weak-positive': '0 to 0.2',
  'strong-positive': 'above 0.2',
};

export interface Cell {
  /** Unrounded, for CSV and JSON. Accuracies are fractions. */
  value: string | number | null;
  /** For people: rounded, with stars, accuracies in percent. */
  text: string;
  shade?: Shade;
  /** More about the value, such as its p or why there is none. */
  detail?: string;
  /** Where it leads, on a page that has others. */
  href?: string;
  /** It is our own prose, which may give a command. */
  isSentence?: boolean;
}

export interface Column {
  /** Unique in its table and stable: the CSV header and JSON key. */
  key: string;
  title: string;
  /** A heading that neighbouring columns share. */
  group?: string;
  numeric: boolean;
}

/** One table, in no particular format. */
export interface ReportTable {
  id: string;
  title: string;
  note: string;
  columns: Column[];
  /** One cell for each column. */
  rows: Cell[][];
}

/** A column, and how to read its cell from the item that a row stands for. */
export interface ColumnOf<T> extends Column {
  cell: (item: T) => Cell;
  /** Left out where no row has a value, so that tables which never need it keep their shape. */
  optional?: boolean;
}

/** The cell of a column that doesn't apply to its row. */
export const BLANK: Cell = { value: null, text: '–' };

/** Stands for a correlation that can't be computed. */
export const NOT_DEFINED = 'n/a';

export function buildTable<T>(
  heading: Pick<ReportTable, 'id' | 'title' | 'note'>,
  items: T[],
  all: ColumnOf<T>[],
): ReportTable {
  const columns = all.filter(
    ({ optional, cell }) => !optional || items.some((item) => cell(item).value !== null),
  );
  return {
    ...heading,
    columns: columns.map(({ key, title, group, numeric }) => ({ key, title, group, numeric })),
    rows: items.map((item) => columns.map((column) => column.cell(item))),
  };
}

/** One table of several runs, with a first column that says which run each row is from. */
export function joinTables(parts: { run: string; table: ReportTable }[]): ReportTable {
  // The widest has every optional column that the others have, or nearly, and so gives the order.
  const widestFirst = parts.map(({ table }) => table.columns).sort((a, b) => b.length - a.length);
  const columns = groupBy(widestFirst.flat(), ({ key }) => key).map(([column]) => column);
  const key = columns.some((column) => column.key === 'run') ? 'run_id' : 'run';
  return {
    ...parts[0].table,
    note: distinct(parts.map(({ table }) => table.note)).join(' '),
    columns: [{ key, title: 'Run', numeric: false }, ...columns],
    rows: parts.flatMap(({ run, table }) => {
      const indexes = columns.map((column) => table.columns.findIndex((own) => own.key === column.key));
      return table.rows.map((row) => [
        { value: run, text: run },
        ...indexes.map((index) => row[index] ?? BLANK),
      ]);
    }),
  };
}

/** For people: leaves out the columns that apply to no row. Data formats keep them, so that their shape is fixed. */
export function withoutBlankColumns(table: ReportTable): ReportTable {
  const used = (_: unknown, index: number) => table.rows.some((row) => row[index].value !== null);
  return { ...table, columns: table.columns.filter(used), rows: table.rows.map((row) => row.filter(used)) };
}

/** False for a table of correlations in which none is defined. Only correlations have a shade. */
export function saysAnything({ rows }: ReportTable): boolean {
  const cells = rows.flat();
  return (
    cells.some(({ shade }) => shade) ||
    !cells.some(({ text, value }) => text === NOT_DEFINED && value === null)
  );
}

/** A column's title with its group's, for formats that have one header row. */
export function fullTitle({ group, title }: Column): string {
  return group ? `${group}: ${title}` : title;
}

/** The upper header row: each run of neighbouring columns with the same group, or with none. */
export function columnGroups(columns: Column[]): { group?: string; first: number; span: number }[] {
  const groups: ReturnType<typeof columnGroups> = [];
  columns.forEach(({ group }, first) => {
    const last = groups.at(-1);
    if (last && last.group === group) last.span++;
    else groups.push({ group, first, span: 1 });
  });
  return groups;
}

/** One object a row, of raw values under the columns' keys. */
export function tableRecords({ columns, rows }: ReportTable): Record<string, Cell['value']>[] {
  return rows.map((row) => Object.fromEntries(columns.map(({ key }, index) => [key, row[index].value])));
}
