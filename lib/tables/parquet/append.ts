import type { DataType, Field } from 'apache-arrow';
import type { FileMetaData } from 'hyparquet';
import { ByteWriter, ParquetWriter, type SchemaElement } from 'hyparquet-writer';
import { extendedSchema, schemaOf } from '../arrow/types.js';
import { extendedNotes } from '../core/notes.js';
import { addedOrBlank, type Added, type AddedValue, type Batch } from '../core/table.js';
import { notedSchema, notesOf, withSchema } from './arrow-note.js';
import { columnOf, drained } from './write.js';

const BLOCK_BYTES = 2 ** 22;

type ColumnChunk = ParquetWriter['row_groups'][number]['columns'][number];

/**
 * Parquet files of the same types as one. Their columns are copied as bytes, and each row group gets the new ones
 * beside them, so no value or type can change.
 */
export async function* appendParquet(
  parts: AsyncIterable<{ table: Batch; added: Added }>,
): AsyncGenerator<Uint8Array> {
  const writer = new ByteWriter();
  let output: ParquetWriter | undefined;
  let copied: { blob: Blob; start: bigint } | undefined;
  let held: AddedValue[][] = [];
  for await (const { table, added } of parts) {
    if (!table.parquet) continue;
    const { blob, metadata, group, endsGroup } = table.parquet;
    output ??= outputFor(writer, metadata, added);
    if (copied?.blob !== blob) {
      yield drained(writer);
      copied = { blob, start: BigInt(writer.offset) };
      const pages = blob.slice(0, -(metadata.metadata_length + 8));
      for (let from = 0; from < pages.size; from += BLOCK_BYTES)
        yield new Uint8Array(await pages.slice(from, from + BLOCK_BYTES).arrayBuffer());
      writer.offset += pages.size;
    }
    for (const { row } of table.rows)
      addedOrBlank(added, row).forEach((value, at) => (held[at] ??= []).push(value));
    if (!endsGroup) continue;

    const { num_rows, columns, total_byte_size } = metadata.row_groups[group];
    const columnData = added.columns.map((name, at) => ({ name, data: held[at], offsetIndex: false }));
    void output.write({ columnData, rowGroupSize: Number(num_rows) });
    held = [];
    const { start } = copied;
    const written = output.row_groups[output.row_groups.length - 1];
    written.columns.unshift(...columns.map((chunk) => moved(chunk as ColumnChunk, start)));
    written.total_byte_size += total_byte_size;
    written.total_compressed_size = undefined;
    yield drained(writer);
  }
  void output?.finish();
  yield drained(writer);
}

function outputFor(writer: ByteWriter, metadata: FileMetaData, added: Added): ParquetWriter {
  const [root, ...own] = metadata.schema as SchemaElement[];
  const more = schemaOf(added.columns, added.types).fields.flatMap(
    (field) => columnOf(field as Field<DataType>).elements,
  );
  const noted = notedSchema(metadata);
  return new ParquetWriter({
    writer,
    schema: [
      { ...root, num_children: (root.num_children ?? 0) + more.length },
      ...own.map(writable),
      ...more,
    ],
    kvMetadata: withSchema(extendedNotes(notesOf(metadata), added), noted && extendedSchema(noted, added)),
  });
}

/** The library writes an integer's logical type in a form that pyarrow refuses. The older annotation says the same. */
function writable(element: SchemaElement): SchemaElement {
  const { logical_type: type, ...rest } = element;
  if (type?.type !== 'INTEGER') return element;
  const converted = `${type.isSigned ? 'INT' : 'UINT'}_${type.bitWidth}`;
  return { ...rest, converted_type: converted as SchemaElement['converted_type'] };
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
