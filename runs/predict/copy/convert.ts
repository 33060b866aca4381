import type { RecordBatch } from 'apache-arrow';
import { jsonMembers, type Value } from '../../../lib/export/values.js';
import type { Chunks } from '../../../lib/files.js';
import { counted, quoteAll } from '../../../lib/wording.js';
import { asText, BOM, csvLine, isFormula } from './delimited.js';
import { addedOrBlank, type OriginalRows, type OutputFormat, type Part } from './original.js';

/** The formats that any input can be converted to. */
export const CONVERSIONS: OutputFormat[] = ['csv', 'tsv', 'json', 'jsonl', 'parquet', 'xlsx'];

export interface Copy {
  chunks: Chunks;
  /** What the format couldn't keep as it was. Ask once the chunks have been read. */
  warnings(): string[];
}

export interface Conversion {
  first: Part;
  parts: AsyncIterable<Part>;
  valuesOf(part: Part): Promise<OriginalRows>;
  /** Reads the input's values once more. Without `all`, it stops as soon as every column has come. */
  preview(all: boolean): AsyncIterable<OriginalRows>;
}

type Batches = AsyncIterable<Value[][]>;

/** The rows of all parts, value by value in another format. Columns are matched by name, and the added ones come last. */
export async function convert(input: Conversion, format: OutputFormat): Promise<Copy> {
  const { added } = input.first;
  const types =
    format === 'parquet' ? new (await import('../../../lib/export/to-arrow.js')).ArrowTypes() : undefined;
  const names = new Map<string, string>();
  for await (const { columns, rows } of input.preview(types !== undefined)) {
    distinctNames(columns).forEach((id, at) => {
      names.set(id, columns[at]);
      types?.see(
        id,
        rows.map(({ values }) => values[at]),
      );
    });
  }
  added.columns.forEach((name, at) => types?.see(name, [added.types[at] === 'text' ? '' : 0]));
  const written = [...names.values(), ...added.columns];
  const batches = joinedValues(input, [...names.keys()]);
  if (format === 'csv' || format === 'tsv')
    return delimited(written, batches, format === 'csv' ? ',' : '\t', input.first);
  if (format === 'xlsx') return { chunks: workbook(written, batches), warnings: () => [] };

  const columns = [...names.keys(), ...added.columns];
  const renamed = columns.filter((name, at) => name !== written[at]);
  const warnings = () =>
    renamed.length > 0 ? [`Columns that repeat a name were written as ${quoteAll(renamed)}.`] : [];
  if (!types) return { chunks: json(columns, batches, format), warnings };
  const { encodeParquet } = await import('../../../lib/export/parquet.js');
  const typed = async function* (): AsyncGenerator<RecordBatch> {
    for await (const rows of batches) if (rows.length > 0) yield types.batchOf(columns, rows);
  };
  return { chunks: encodeParquet(types.batchOf(columns, []).schema, typed()), warnings };
}

async function* joinedValues(input: Conversion, ids: string[]): Batches {
  for await (const part of input.parts) {
    const { columns, rows } = await input.valuesOf(part);
    const own = distinctNames(columns);
    const indexes = ids.map((id) => own.indexOf(id));
    yield rows.map(({ row, values }) => [
      ...indexes.map((at): Value => values[at]),
      ...addedOrBlank(part.added, row),
    ]);
  }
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

function delimited(columns: string[], batches: Batches, delimiter: string, { table, added }: Part): Copy {
  const own = columns.length - added.columns.length;
  // A formula in a CSV file was one before. Text of any other format must not become one.
  const firstGuarded = table.delimited ? own : 0;
  let guarded = 0;
  const line = (values: Value[]): string => {
    guarded += values.slice(firstGuarded, own).filter(isFormula).length;
    return `${csvLine(
      values.map((value, at) => (at < firstGuarded ? value : asText(value))),
      delimiter,
    )}\n`;
  };
  async function* chunks(): AsyncGenerator<string> {
    yield (table.format === 'xlsx' ? BOM : '') + line(columns);
    for await (const rows of batches) yield rows.map(line).join('');
  }
  const warning = () =>
    `${counted(guarded, 'text')} that a spreadsheet would run as a formula got a leading '. ` +
    'An --out that ends in .xlsx, .parquet or .jsonl keeps such text as it is.';
  return { chunks: chunks(), warnings: () => (guarded > 0 ? [warning()] : []) };
}

async function* json(columns: string[], batches: Batches, format: OutputFormat): AsyncGenerator<string> {
  let written = 0;
  const record = (values: Value[]): string => {
    const text = `{${jsonMembers(columns, values)}}`;
    return format === 'jsonl' ? `${text}\n` : `${written++ === 0 ? '[' : ','}\n${text}`;
  };
  for await (const rows of batches) yield rows.map(record).join('');
  if (format === 'json') yield '\n]\n';
}

/** A workbook is built in memory, so a table that is too large must fail before all of it is read. */
async function* workbook(columns: string[], batches: Batches): AsyncGenerator<Uint8Array> {
  const { checkSheetSize, encodeWorkbook } = await import('../../../lib/export/workbook.js');
  const rows: Value[][] = [];
  for await (const batch of batches) {
    for (const values of batch) rows.push(values);
    checkSheetSize(rows.length + 1, columns.length);
  }
  yield* encodeWorkbook([{ columns, rows, name: 'Sheet1' }]);
}
