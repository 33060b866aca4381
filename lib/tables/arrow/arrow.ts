import { Readable } from 'node:stream';
import * as arrow from 'apache-arrow';
import { decompress as decompressZstd } from 'fzstd';
import { decompressFrameSync } from 'lz4-napi';
import { InputError } from '../../errors.js';
import type { Chunks } from '../../files.js';
import { checkLimit, USE_A_PART } from '../../limits.js';
import { FEATURES_KEY, readClassNames } from '../core/notes.js';
import type { Reading } from '../core/options.js';
import { addedOrBlank, type Added, type Batch, type Output } from '../core/table.js';
import { wholeBytes, type Content } from '../core/unpack.js';
import type { Value } from '../core/values.js';
import { extendedSchema } from './types.js';
import { valuesOf } from './values.js';

const END_OF_STREAM = Buffer.from('ffffffff00000000', 'hex');
const END_OF_FILE = Buffer.from('ARROW1');

/** Reads an Arrow file or stream. Feather is an Arrow file, which pandas compresses. */
export async function* readArrow(content: Content, { name }: Reading): AsyncGenerator<Batch> {
  const table = parse(await wholeBytes(content, name), name);
  const { schema } = table;
  const rows = table.batches.flatMap(({ data, numRows }) => {
    const columns = data.children.map((column, at) => valuesOf(column, schema.fields[at]));
    return Array.from({ length: numRows }, (_, index) => columns.map((values) => values[index]));
  });
  yield {
    source: name,
    columns: schema.fields.map((field) => field.name),
    rows: rows.map((cells, index) => ({ row: index + 1, cells })),
    classNames: readClassNames(schema.metadata.get(FEATURES_KEY)),
    content,
    savedAs: 'arrow',
    schema,
    types: JSON.stringify(schema.fields.map(({ name, type, nullable }) => [name, String(type), nullable])),
    append: (added) => [
      arrow.tableToIPC(appended(table, added), content.start.startsWith('ARROW1') ? 'file' : 'stream'),
    ],
  };
}

function parse(bytes: Buffer, name: string): arrow.Table {
  let unpacked = 0;
  const limited = (decompress: (packed: Uint8Array) => Uint8Array) => ({
    decode(packed: Uint8Array) {
      const buffer = decompress(packed);
      checkLimit('bytes when unpacked', (unpacked += buffer.length), name, USE_A_PART);
      // Arrow lays typed arrays over the buffer, which must therefore start at an aligned address.
      return buffer.byteOffset % 8 === 0 ? buffer : new Uint8Array(buffer);
    },
  });
  // lz4js, which Arrow suggests, misreads the frames that Polars writes, since their blocks have checksums.
  arrow.compressionRegistry.set(
    arrow.CompressionType.LZ4_FRAME,
    limited((packed) => decompressFrameSync(Buffer.from(packed))),
  );
  arrow.compressionRegistry.set(arrow.CompressionType.ZSTD, limited(decompressZstd));

  const broken = new InputError(
    `${name} is not a whole Arrow or Feather (version 2) file. Download or save it again.`,
  );
  // The library reads a stream that was cut between two batches as a shorter table.
  if (![END_OF_STREAM, END_OF_FILE].some((end) => bytes.subarray(-end.length).equals(end))) throw broken;
  try {
    const table = arrow.tableFromIPC(bytes);
    checkLimit('rows', table.numRows, name, USE_A_PART);
    return table;
  } catch (error) {
    throw error instanceof InputError ? error : broken;
  }
}

function appended(table: arrow.Table, added: Added): arrow.Table {
  const schema = extendedSchema(table.schema, added);
  let row = 0;
  const batches = table.batches.map(({ data, numRows }) =>
    batchOf(
      schema,
      Array.from({ length: numRows }, () => addedOrBlank(added, ++row)),
      data.children,
    ),
  );
  return new arrow.Table(batches);
}

/** Its values must be plain JavaScript ones, as a `ColumnType` has. */
export function writeArrow({ schema = new arrow.Schema(), batches }: Output): Chunks {
  async function* recordBatches(): AsyncGenerator<arrow.RecordBatch> {
    for await (const rows of batches) yield batchOf(schema, rows);
  }
  return Readable.from(recordBatches()).compose(arrow.RecordBatchFileWriter.throughNode()) as Chunks;
}

/** `rows` has the values of the columns that come after those which are `ready`. */
function batchOf(schema: arrow.Schema, rows: Value[][], ready: arrow.Data[] = []): arrow.RecordBatch {
  const fresh = schema.fields.slice(ready.length).map(({ type }, at) => {
    const builder = arrow.makeBuilder({ type: type as arrow.DataType, nullValues: [null, undefined] });
    for (const values of rows) builder.append(values[at]);
    return builder.finish().flush() as arrow.Data;
  });
  const type = new arrow.Struct(schema.fields);
  return new arrow.RecordBatch(
    schema,
    arrow.makeData({ type, length: rows.length, children: [...ready, ...fresh] }),
  );
}
