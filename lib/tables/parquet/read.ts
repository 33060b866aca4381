import { openAsBlob, statSync } from 'node:fs';
import {
  cachedAsyncBuffer,
  parquetMetadataAsync,
  parquetRead,
  parquetSchema,
  type AsyncBuffer,
} from 'hyparquet';
import { compressors } from 'hyparquet-compressors';
import { InputError, messageOf } from '../../errors.js';
import { checkLimit, USE_A_PART } from '../../limits.js';
import { sumOf } from '../../lists.js';
import { FEATURES_KEY, readClassNames } from '../core/notes.js';
import type { Reading } from '../core/options.js';
import type { Batch } from '../core/table.js';
import { wholeBytes, type Content } from '../core/unpack.js';
import { Moment, type Value } from '../core/values.js';
import { notedSchema, notesOf } from './arrow-note.js';
import { bareElement, readerOf } from './values.js';

/** For Spark's older timestamps, which are the only ones that the library still sees. */
const parsers = { timestampFromNanoseconds: (nanos: bigint) => new Moment('timestamp', nanos) };
const BATCH = { rows: 25_000, bytes: 2 ** 23 };

/** Holds one row group at a time, still compressed, and decodes a batch of its rows at a time. */
export async function* readParquet(content: Content, { name, streamed }: Reading): AsyncGenerator<Batch> {
  try {
    const blob = await blobOf(content, name);
    const metadata = await parquetMetadataAsync(bufferOf(blob));
    if (!streamed) {
      const unpacked = sumOf(metadata.row_groups, (group) => Number(group.total_byte_size));
      checkLimit('rows', Number(metadata.num_rows), name, USE_A_PART);
      checkLimit('bytes when unpacked', unpacked, name, USE_A_PART);
    }
    const { children } = parquetSchema(metadata);
    const columns = children.map((child) => child.element.name);
    const fields = notedSchema(metadata)?.fields;
    const readers = children.map((child, at) =>
      readerOf(
        child,
        fields?.find(({ name }) => name === columns[at]),
      ),
    );
    const options = {
      metadata: { ...metadata, schema: metadata.schema.map(bareElement) },
      compressors,
      parsers,
      utf8: false,
    };
    const table = {
      source: name,
      columns,
      classNames: readClassNames(notesOf(metadata).get(FEATURES_KEY)),
      content,
      savedAs: 'parquet' as const,
      types: JSON.stringify(metadata.schema),
    };

    let rowStart = 0;
    for (const [group, { num_rows, total_byte_size }] of metadata.row_groups.entries()) {
      const file = cachedAsyncBuffer(bufferOf(blob));
      const size = Number(num_rows);
      const step = Math.min(BATCH.rows, Math.ceil((size * BATCH.bytes) / Number(total_byte_size)));
      for (let offset = 0; offset < size; offset += step) {
        const rowEnd = rowStart + Math.min(step, size - offset);
        let rows: Batch['rows'] = [];
        const onComplete = (records: Value[][]) => {
          for (const cells of records)
            for (let at = 0; at < cells.length; at++) cells[at] = readers[at](cells[at] as never);
          rows = records.map((cells, index) => ({ row: rowStart + index + 1, cells }));
        };
        await parquetRead({ ...options, file, rowStart, rowEnd, onComplete });
        yield { ...table, rows, parquet: { blob, metadata, group, endsGroup: offset + step >= size } };
        rowStart = rowEnd;
      }
    }
    if (rowStart === 0) yield { ...table, rows: [] };
  } catch (error) {
    if (error instanceof InputError) throw error;
    throw new InputError(
      `${name} is not a whole Parquet file (${messageOf(error)}). Download or save it again.`,
    );
  }
}

async function blobOf(content: Content, name: string): Promise<Blob> {
  if (!content.file) return new Blob([new Uint8Array(await wholeBytes(content, name))]);
  checkLimit('bytes of Parquet', statSync(content.file).size, name, 'Save it as several files in a folder.');
  return openAsBlob(content.file);
}

function bufferOf(blob: Blob): AsyncBuffer {
  return { byteLength: blob.size, slice: (start, end) => blob.slice(start, end).arrayBuffer() };
}
