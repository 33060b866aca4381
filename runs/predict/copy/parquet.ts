import * as arrow from 'apache-arrow';
import { parquetReadObjects, parquetSchema, type FileMetaData, type KeyValue } from 'hyparquet';
import { compressors } from 'hyparquet-compressors';
import { ByteWriter, ParquetWriter, type SchemaElement } from 'hyparquet-writer';
import { bufferOf } from '../../../lib/datasets/tables/parquet.js';
import type { Batch, ParquetRange } from '../../../lib/datasets/tables/table.js';
import { InputError, messageOf } from '../../../lib/errors.js';
import { Moment, type Value } from '../../../lib/export/values.js';
import { addedFields, rowsOf } from './arrow.js';
import {
  addedOrBlank,
  type Added,
  type AddedValue,
  type Original,
  type OriginalRows,
  type Part,
} from './original.js';

/** Where Arrow's writers note what Parquet has no type for, such as a time zone or categories. */
const ARROW_SCHEMA = 'ARROW:schema';

const BLOCK_BYTES = 2 ** 22;

type RowGroup = ParquetWriter['row_groups'][number];
type ColumnChunk = RowGroup['columns'][number];

export function openParquet(table: Batch): Original {
  const { schema } = (table.parquet as ParquetRange).metadata;
  return { format: 'parquet', types: JSON.stringify(schema), values: () => exactRows(table) };
}

/**
 * Parquet files of the same types as one. Their columns are copied as bytes, and each row group gets the new ones
 * beside them, so no value or type can change.
 */
export async function* joinParquet(first: Part, parts: AsyncIterable<Part>): AsyncGenerator<Uint8Array> {
  const writer = new ByteWriter();
  const output = outputFor(writer, (first.table.parquet as ParquetRange).metadata, first.added);
  const drained = (): Uint8Array => {
    const bytes = new Uint8Array(writer.getBuffer());
    writer.index = 0;
    return bytes;
  };
  let copied: { blob: Blob; start: bigint } | undefined;
  const columnData = first.added.columns.map((name) => ({
    name,
    data: [] as AddedValue[],
    offsetIndex: false,
  }));
  for await (const { table, added } of parts) {
    if (table.rows.length === 0) continue;
    const { blob, metadata, group, offset } = table.parquet as ParquetRange;
    if (copied?.blob !== blob) {
      yield drained();
      copied = { blob, start: BigInt(writer.offset) };
      const pages = blob.slice(0, -(metadata.metadata_length + 8));
      for (let from = 0; from < pages.size; from += BLOCK_BYTES)
        yield new Uint8Array(await pages.slice(from, from + BLOCK_BYTES).arrayBuffer());
      writer.offset += pages.size;
    }
    for (const { row } of table.rows)
      addedOrBlank(added, row).forEach((value, at) => columnData[at].data.push(value));
    const { num_rows, columns, total_byte_size } = metadata.row_groups[group];
    if (offset + table.rows.length < num_rows) continue;

    void output.write({ columnData, rowGroupSize: Number(num_rows) });
    for (const column of columnData) column.data = [];
    const { start } = copied;
    const written = output.row_groups[output.row_groups.length - 1];
    written.columns.unshift(...columns.map((chunk) => moved(chunk as ColumnChunk, start)));
    written.total_byte_size += total_byte_size;
    written.total_compressed_size = undefined;
    yield drained();
  }
  void output.finish();
  yield drained();
}

function outputFor(
  writer: ByteWriter,
  { schema, key_value_metadata: notes }: FileMetaData,
  added: Added,
): ParquetWriter {
  const root = { ...schema[0], num_children: (schema[0].num_children ?? 0) + added.columns.length };
  return new ParquetWriter({
    writer,
    schema: [...([root, ...schema.slice(1)] as SchemaElement[]).map(writable), ...addedElements(added)],
    kvMetadata: notes?.flatMap((note) => (note.key === ARROW_SCHEMA ? extendedSchema(note, added) : note)),
  });
}

/** The library writes an integer's logical type in a form that pyarrow refuses. The older annotation says the same. */
function writable(element: SchemaElement): SchemaElement {
  const { logical_type: type, ...rest } = element;
  if (type?.type !== 'INTEGER') return element;
  const converted = `${type.isSigned ? 'INT' : 'UINT'}_${type.bitWidth}`;
  return { ...rest, converted_type: converted as SchemaElement['converted_type'] };
}

function addedElements({ columns, types }: Added): SchemaElement[] {
  return columns.map((name, at) => ({
    name,
    repetition_type: 'OPTIONAL',
    ...(types[at] === 'text' ? { type: 'BYTE_ARRAY', converted_type: 'UTF8' } : { type: 'DOUBLE' }),
  }));
}

/** Statistics and indexes are optional. They are left out, since the reader rounds the first and the second would point astray. */
function moved({ meta_data: chunk }: ColumnChunk, by: bigint): ColumnChunk {
  const meta_data = chunk && {
    ...chunk,
    data_page_offset: chunk.data_page_offset + by,
    dictionary_page_offset: chunk.dictionary_page_offset ? chunk.dictionary_page_offset + by : undefined,
    index_page_offset: undefined,
    statistics: undefined,
    size_statistics: undefined,
    bloom_filter_offset: undefined,
    bloom_filter_length: undefined,
  };
  return { file_offset: 0n, meta_data };
}

function extendedSchema({ key, value = '' }: KeyValue, added: Added): KeyValue {
  const { schema } = arrow.tableFromIPC(new Uint8Array(Buffer.from(value, 'base64')));
  const extended = new arrow.Schema([...schema.fields, ...addedFields(added)], schema.metadata);
  return { key, value: Buffer.from(arrow.tableToIPC(new arrow.Table(extended, []))).toString('base64') };
}

async function exactRows(batch: Batch): Promise<OriginalRows> {
  if (batch.rows.length === 0) return { columns: batch.columns, rows: [] };
  const { ParquetFile } = await import('parquet-wasm/node');
  const { blob, metadata, group, offset } = batch.parquet as ParquetRange;
  let table;
  try {
    const file = await ParquetFile.fromFile(blob);
    const read = await file.read({ rowGroups: [group], offset, limit: batch.rows.length });
    file.free();
    table = arrow.tableFromIPC(read.intoIPCStream());
  } catch (error) {
    throw new InputError(`${batch.source} can't be converted (${messageOf(error)}). End --out in .parquet.`);
  }
  const elements = parquetSchema(metadata).children.map(({ element }) => element);
  const rowStart = batch.rows[0].row - 1;
  const { columns, rows } = rowsOf(table, rowStart);

  // That library gives a UUID as bytes, and lets Spark's timestamps overflow after the year 2262.
  const others = elements
    .filter(({ type, logical_type }) => type === 'INT96' || logical_type?.type === 'UUID')
    .map(({ name }) => name);
  if (others.length === 0) return { columns, rows };
  const records: Record<string, Value>[] = await parquetReadObjects({
    file: bufferOf(blob),
    rowStart,
    rowEnd: rowStart + rows.length,
    metadata,
    compressors,
    columns: others,
    parsers: { timestampFromNanoseconds: (nanos: bigint) => new Moment('timestamp', nanos) },
  });
  for (const name of others) {
    const at = columns.indexOf(name);
    records.forEach((record, index) => (rows[index].values[at] = record[name]));
  }
  return { columns, rows };
}
