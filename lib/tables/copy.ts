/** A copy of a table with more columns: appended in its own format, or else written anew from its values. */
import path from 'node:path';
import { InputError } from '../errors.js';
import type { Chunks } from '../files.js';
import { counted, quoteAll } from '../wording.js';
import type { Format, OutputFormat } from './core/options.js';
import type { Added, AddedValue, Batch, Output, Table } from './core/table.js';
import { fold } from './core/text.js';
import { PACKED_ENDING } from './core/unpack.js';
import type { Value } from './core/values.js';
import { asText, BOM, isFormula } from './csv/write.js';
import { writeTable } from './formats.js';

/** The formats that any table can be converted to. */
const CONVERSIONS: Format[] = ['csv', 'tsv', 'json', 'jsonl', 'parquet', 'xlsx'];

const ENDINGS = new Map<string, OutputFormat>([
  ...CONVERSIONS.map((format) => [`.${format}`, format] as const),
  ['.ndjson', 'jsonl'],
  ['.pq', 'parquet'],
  ['.arrow', 'arrow'],
  ['.feather', 'arrow'],
  ['.xlsm', 'xlsm'],
]);

/** What must be known of a whole table before the first row of its copy is written. */
export interface Outline {
  /** Reads it again from its start. */
  read: () => AsyncIterable<Batch>;
  files: string[];
  columns: string[];
  first: Batch;
  /** The format of all the files, where they also share their columns' types. */
  savedAs?: OutputFormat;
}

/** Columns to add to a table. */
export interface NewColumns extends Pick<Added, 'columns' | 'types'> {
  /** The table's batches, with the new values for each of their rows. */
  batches: AsyncIterable<{ table: Batch; values: AddedValue[][] }>;
}

export interface Copy {
  /** The names that the new columns got. */
  columns: string[];
  chunks: Chunks;
  /** What the format couldn't keep as it was. Ask once the chunks have been read. */
  warnings(): string[];
}

type Warn = Added['warn'];

/** `.csv` for `tickets.csv` and for `tickets.csv.gz`. */
export function endingOf(file: string): string {
  return path.extname(file.replace(PACKED_ENDING, ''));
}

export function isText({ format }: Table): boolean {
  return format !== 'xlsx' && format !== 'parquet' && format !== 'arrow';
}

function isCsv({ format }: Table): boolean {
  return format === 'csv' || format === 'tsv';
}

export async function readOutline(read: Outline['read'], named: string[]): Promise<Outline> {
  let first: Batch | undefined;
  let last: Batch | undefined;
  let areAlike = true;
  for await (last of read()) {
    first ??= last;
    const [one, other] = [first.shard ?? first, last.shard ?? last];
    areAlike &&= one.savedAs === other.savedAs && one.types === other.types;
    // A later line of JSON, or a later file, may bring a new column.
    if (last.rows.length > 0 && !last.shards && !last.format?.startsWith('json')) break;
  }
  if (!first || !last) throw new Error('A table has at least one batch.');
  const files = last.shards?.map(({ file }) => file) ?? named;
  return {
    read,
    files,
    columns: last.columns,
    first,
    savedAs: areAlike ? (first.shard ?? first).savedAs : undefined,
  };
}

/** The content of the file `out`. Where the table has one of the new names, all get `_2`, or `_3`, and so on. */
export async function copyOf(outline: Outline, given: NewColumns, out: string): Promise<Copy> {
  const taken = new Set(outline.columns.map(fold));
  let { columns } = given;
  for (let round = 2; columns.some((name) => taken.has(fold(name))); round++)
    columns = given.columns.map((name) => `${name}_${round}`);

  const ending = path.extname(out).toLowerCase();
  const format = ENDINGS.get(ending);
  const hasOwnEnding =
    outline.files.length === 1 &&
    isText(outline.first) &&
    ending === endingOf(outline.files[0]).toLowerCase();
  const writesCsv = hasOwnEnding ? isCsv(outline.first) : format === 'csv' || format === 'tsv';
  const [warnings, formulas] = [new Set<string>(), new Set<string>()];
  const warn = (warning: string) => void warnings.add(warning);
  async function* batches(): NewColumns['batches'] {
    for await (const batch of given.batches) {
      for (const values of writesCsv ? batch.values : [])
        for (const value of values) if (isFormula(value)) formulas.add(String(value));
      yield batch;
    }
    if (formulas.size > 0)
      warn(
        `A spreadsheet would run ${quoteAll([...formulas])} as a formula, so it is written with a leading '.`,
      );
  }
  const fresh = { columns, types: given.types, batches: batches() };
  const copy = (chunks: Chunks): Copy => ({ columns, chunks, warnings: () => [...warnings] });

  const isSame = format !== undefined && format === outline.savedAs;
  if (isSame && format === 'parquet')
    return copy((await import('./parquet/append.js')).appendParquet(partsOf(fresh, warn)));
  if (hasOwnEnding || (isSame && (outline.files.length === 1 || format === 'jsonl')))
    return copy(appended(partsOf(fresh, warn), outline.files.length > 1));
  const conversion = CONVERSIONS.find((other) => other === format);
  if (conversion) return copy(converted(outline, fresh, conversion, warn));
  throw new InputError(`Can't write ${out}. End --out in .csv, .tsv, .json, .jsonl, .parquet or .xlsx.`);
}

/** Each batch as its own file has it. The copy is one file, so it also gains the columns that were folders' names. */
async function* partsOf(fresh: NewColumns, warn: Warn): AsyncGenerator<{ table: Batch; added: Added }> {
  for await (const { table: joined, values } of fresh.batches) {
    const table = joined.shard ?? joined;
    const partition = [
      ...(joined.shards?.findLast(({ offset }) => offset < joined.rows[0].row)?.partition ?? []),
    ];
    const before = partition.map(([, value]) => value);
    const byNumber = new Map(
      values.map((own, at) => [table.rows[at].row, before.length > 0 ? [...before, ...own] : own]),
    );
    const columns = [...partition.map(([key]) => key), ...fresh.columns];
    const types = [...partition.map(() => 'text' as const), ...fresh.types];
    yield { table, added: { columns, types, at: (row) => byNumber.get(row), warn } };
  }
}

/** Where files are joined, one's last line may lack its line break. */
async function* appended(
  parts: ReturnType<typeof partsOf>,
  joins: boolean,
): AsyncGenerator<string | Uint8Array> {
  for await (const { table, added } of parts) {
    for (const chunk of table.append?.(added) ?? [])
      yield joins && typeof chunk === 'string' && !/[\r\n]/.test(chunk.slice(-1)) ? `${chunk}\n` : chunk;
  }
}

async function* converted(
  outline: Outline,
  fresh: NewColumns,
  format: Format,
  warn: Warn,
): AsyncGenerator<string | Uint8Array> {
  const { first } = outline;
  const allowsRepeats = format === 'csv' || format === 'tsv' || format === 'xlsx';
  const own = allowsRepeats ? outline.columns : distinctNames(outline.columns);
  const renamed = own.filter((name, at) => name !== outline.columns[at]);
  if (renamed.length > 0) warn(`Columns that repeat a name were written as ${quoteAll(renamed)}.`);
  async function* batches(): Output['batches'] {
    for await (const { table, values } of fresh.batches)
      yield table.rows.map(({ cells }, index) => [...own.map((_, at) => cells[at]), ...values[index]]);
  }
  const output: Output = { columns: [...own, ...fresh.columns], batches: batches() };
  if (format === 'parquet')
    output.schema = await schemaFor(outline, own, { ...fresh, at: () => undefined, warn });
  if (format !== 'csv' && format !== 'tsv') {
    yield* writeTable(output, format);
    return;
  }

  // A formula in a CSV file was one before. Text of any other format must not become one.
  const from = isCsv(first) ? own.length : 0;
  let count = 0;
  const guard = (values: Value[]): Value[] => {
    count += values.slice(from, own.length).filter(isFormula).length;
    return values.map((value, at) => (at < from ? value : asText(value)));
  };
  async function* guarded(): Output['batches'] {
    for await (const rows of output.batches) yield rows.map(guard);
  }
  if (first.format === 'xlsx') yield BOM;
  yield* writeTable({ columns: guard(output.columns) as string[], batches: guarded() }, format);
  if (count === 0) return;
  warn(
    `${counted(count, 'text')} that a spreadsheet would run as a formula got a leading '. ` +
      'An --out that ends in .xlsx, .parquet or .jsonl keeps such text as it is.',
  );
}

/** Arrow files have their types, and any other table is read once more to find them. */
async function schemaFor(
  { first, read, savedAs }: Outline,
  columns: string[],
  added: Added,
): Promise<Output['schema']> {
  const { extendedSchema, inferSchema } = await import('./arrow/types.js');
  const { schema } = first.shard ?? first;
  const isStated =
    savedAs &&
    schema?.fields.length === columns.length &&
    schema.names.every((name, at) => name === columns[at]);
  async function* cells(): Output['batches'] {
    for await (const { rows } of read()) yield rows.map((row) => row.cells.slice(0, columns.length));
  }
  return extendedSchema(isStated ? schema : await inferSchema(columns, cells()), added);
}

/** A second `zip` becomes `zip_2`. */
function distinctNames(columns: string[]): string[] {
  const taken = new Set(columns);
  return columns.map((name, at) => {
    if (columns.indexOf(name) === at) return name;
    let number = 2;
    while (taken.has(`${name}_${number}`)) number++;
    taken.add(`${name}_${number}`);
    return `${name}_${number}`;
  });
}
