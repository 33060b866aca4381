import * as arrow from 'apache-arrow';
import { openArrow } from '../../../lib/datasets/tables/arrow.js';
import type { Batch } from '../../../lib/datasets/tables/table.js';
import { wholeBytes } from '../../../lib/datasets/tables/unpack.js';
import { valuesOf } from '../../../lib/export/from-arrow.js';
import { batchOf, columnAs } from '../../../lib/export/to-arrow.js';
import { NANOS, type Moment } from '../../../lib/export/values.js';
import type { Chunks } from '../../../lib/files.js';
import { addedOrBlank, type Added, type Original, type OriginalRows, type Part } from './original.js';

async function arrowTableOf({ content, source }: Batch): Promise<arrow.Table> {
  return openArrow(await wholeBytes(content, source), source);
}

export async function openArrowFile(batch: Batch): Promise<Original> {
  const table = await arrowTableOf(batch);
  const form = batch.content.start.startsWith('ARROW1') ? 'file' : 'stream';
  return {
    format: 'arrow',
    types: JSON.stringify(
      table.schema.fields.map(({ name, type, nullable }) => [name, String(type), nullable]),
    ),
    extend: (added) => [arrow.tableToIPC(new arrow.Table(extended(table, added)), form)],
    values: () => rowsOf(table),
  };
}

export function rowsOf({ schema, batches }: arrow.Table, offset = 0): OriginalRows {
  const rows = batches.flatMap(({ data, numRows }) => {
    const columns = data.children.map((column, at) => valuesOf(column, schema.fields[at]));
    return Array.from({ length: numRows }, (_, index) => columns.map((values) => values[index]));
  });
  return {
    columns: schema.fields.map(({ name }) => name),
    rows: rows.map((values, index) => ({ row: offset + index + 1, values })),
  };
}

export function addedFields({ columns, types }: Added): arrow.Field[] {
  return columns.map(
    (name, at) => new arrow.Field(name, types[at] === 'text' ? new arrow.Utf8() : new arrow.Float64(), true),
  );
}

function extended(table: arrow.Table, added: Added): arrow.RecordBatch[] {
  const fields = addedFields(added);
  const schema = new arrow.Schema([...table.schema.fields, ...fields], table.schema.metadata);
  let row = 0;
  return table.batches.map(({ data, numRows }) => {
    const rows = Array.from({ length: numRows }, () => addedOrBlank(added, ++row));
    const columns = fields.map(({ type }, at) =>
      columnAs(
        type as arrow.DataType,
        rows.map((values) => values[at]),
      ),
    );
    return batchOf(schema, [...data.children, ...columns], numRows);
  });
}

/** Arrow files of the same types as one Parquet file with those. Undefined where Parquet lacks one. */
export async function arrowAsParquet(first: Part, parts: AsyncIterable<Part>): Promise<Chunks | undefined> {
  const { canEncode, encodeParquet } = await import('../../../lib/export/parquet.js');
  const batchesOf = async ({ table, added }: Part) =>
    extended(await arrowTableOf(table), added).map(forParquet);
  async function* batches(): AsyncGenerator<arrow.RecordBatch> {
    for await (const part of parts) yield* await batchesOf(part);
  }
  const [trial] = await batchesOf(first);
  return canEncode(trial) ? encodeParquet(trial.schema, batches()) : undefined;
}

/** The writer orders categories as they first appear, and fails on the string views in which polars holds them. */
function plainCategories(column: arrow.Data, { dictionary, indices, id }: arrow.Dictionary): arrow.Data {
  const entries = column.dictionary?.data ?? [];
  const isView = arrow.DataType.isUtf8View(dictionary);
  const plain = column.clone(
    new arrow.Dictionary(isView ? new arrow.Utf8() : dictionary, indices, id, false),
  );
  if (isView)
    plain.dictionary = new arrow.Vector([
      columnAs(
        new arrow.Utf8(),
        entries.flatMap((chunk: arrow.Data) => valuesOf(chunk)),
      ),
    ]);
  return plain;
}

/** The writer would store a date in milliseconds as a plain number. */
function forParquet({ schema, data, numRows }: arrow.RecordBatch): arrow.RecordBatch {
  const columns = data.children.map((column): arrow.Data => {
    const { type } = column;
    if (arrow.DataType.isDictionary(type)) return plainCategories(column, type);
    if (!arrow.DataType.isDate(type) || type.unit === arrow.DateUnit.DAY) return column;
    const days = valuesOf(column).map((date) => date && Number((date as Moment).nanos / NANOS.day));
    return columnAs(new arrow.DateDay(), days);
  });
  const fields = schema.fields.map(
    ({ name, nullable, metadata }, at) => new arrow.Field(name, columns[at].type, nullable, metadata),
  );
  return batchOf(new arrow.Schema(fields, schema.metadata), columns, numRows);
}
