import { DataType, Dictionary, Field, Schema, TimeUnit, Utf8 } from 'apache-arrow';
import { ByteWriter, ParquetWriter, type SchemaElement } from 'hyparquet-writer';
import { isUuid, NANOS_IN_UNIT } from '../arrow/values.js';
import type { Output } from '../core/table.js';
import { exactOf, NANOS, textOf, type Members, type Moment, type Value } from '../core/values.js';
import { withSchema } from './arrow-note.js';
import { PARQUET_UNITS } from './values.js';

/** A row group is held in memory until it is full. */
const GROUP = { rows: 100_000, size: 2 ** 25 };

/** An Arrow field in Parquet's terms, and each of its values as the library takes it. */
interface Column {
  elements: SchemaElement[];
  store: (value: Value) => unknown;
}

type Leaf = [element: Omit<SchemaElement, 'name'>, store: (value: never) => unknown];

export async function* writeParquet({ schema = new Schema(), batches }: Output): AsyncGenerator<Uint8Array> {
  const fields = schema.fields.map(writableField);
  const columns = fields.map((field) => columnOf(field));
  const writer = new ByteWriter();
  const output = new ParquetWriter({
    writer,
    schema: [{ name: 'schema', num_children: fields.length }, ...columns.flatMap(({ elements }) => elements)],
    kvMetadata: withSchema(schema.metadata, new Schema(fields, schema.metadata)),
  });
  let held = columns.map((): unknown[] => []);
  let size = 0;
  const flushed = (): Uint8Array => {
    const columnData = fields.map(({ name }, at) => ({ name, data: held[at], offsetIndex: false }));
    void output.write({ columnData, rowGroupSize: GROUP.rows });
    [held, size] = [columns.map(() => []), 0];
    return drained(writer);
  };
  for await (const rows of batches) {
    for (const values of rows) {
      columns.forEach(({ store }, at) => {
        const stored = store(values[at]);
        held[at].push(stored);
        size += sizeOf(stored);
      });
      if (held[0].length === GROUP.rows || size > GROUP.size) yield flushed();
    }
  }
  yield flushed();
  void output.finish();
  yield drained(writer);
}

function sizeOf(stored: unknown): number {
  if (Array.isArray(stored)) return stored.reduce((sum: number, item) => sum + sizeOf(item), 16);
  return 16 + (typeof stored === 'string' || stored instanceof Uint8Array ? stored.length : 0);
}

/** What the library has written since it was last asked. */
export function drained(writer: ByteWriter): Uint8Array {
  const bytes = new Uint8Array(writer.getBuffer());
  writer.index = 0;
  return bytes;
}

/** A type that Parquet lacks becomes text. Categories are written as they come, so they lose their order. */
function writableField(field: Field<DataType>): Field<DataType> {
  const { name, type, nullable, metadata } = field;
  if (!isWritable(type)) return new Field(name, new Utf8(), true);
  if (!DataType.isDictionary(type)) return field;
  const entries = DataType.isUtf8View(type.dictionary) ? new Utf8() : (type.dictionary as DataType);
  return new Field(name, new Dictionary(entries, type.indices, type.id, false), nullable, metadata);
}

function isWritable(type: DataType): boolean {
  if (DataType.isDictionary(type)) return isWritable(type.dictionary as DataType);
  const children = childrenOf(type);
  if (DataType.isUnion(type) || DataType.isInterval(type)) return false;
  if (DataType.isDecimal(type)) return type.scale >= 0;
  if (DataType.isStruct(type) && children.length === 0) return false;
  // A map's keys were read as text.
  if (DataType.isMap(type) && !/Utf8|int/i.test(String(type.keyType))) return false;
  return children.every((child) => isWritable(child.type));
}

function childrenOf(type: DataType): Field<DataType>[] {
  return (type.children as Field<DataType>[] | null) ?? [];
}

export function columnOf(field: Field<DataType>, name = field.name): Column {
  const type = DataType.isDictionary(field.type) ? (field.type.dictionary as DataType) : field.type;
  const column = ([element, store]: Leaf, ...inner: SchemaElement[]): Column => ({
    elements: [{ name, repetition_type: field.nullable ? 'OPTIONAL' : 'REQUIRED', ...element }, ...inner],
    store: (value) => (exactOf(value) == null ? null : store(exactOf(value) as never)),
  });
  const children = childrenOf(type);
  if (children.length === 0) return column(leafOf(type, field));
  if (DataType.isStruct(type)) {
    const members = children.map((child) => columnOf(child));
    const store = (value: Members) =>
      Object.fromEntries(children.map((child, at) => [child.name, members[at].store(value.get(child.name))]));
    return column([{ num_children: children.length }, store], ...members.flatMap(({ elements }) => elements));
  }
  if (DataType.isMap(type)) {
    const [keys, items] = childrenOf(children[0].type).map((child, at) =>
      columnOf(child, ['key', 'value'][at]),
    );
    const store = (map: Members) => [...map].map(([key, item]) => [keys.store(key), items.store(item)]);
    const entry: SchemaElement = { name: 'key_value', repetition_type: 'REPEATED', num_children: 2 };
    return column(
      [{ converted_type: 'MAP', num_children: 1 }, store],
      entry,
      ...keys.elements,
      ...items.elements,
    );
  }
  const items = columnOf(children[0], 'element');
  const store = (list: Value[]) => list.map(items.store);
  const entry: SchemaElement = { name: 'list', repetition_type: 'REPEATED', num_children: 1 };
  return column([{ converted_type: 'LIST', num_children: 1 }, store], entry, ...items.elements);
}

function leafOf(type: DataType, field: Field): Leaf {
  const asNumber = (value: Value) => (typeof value === 'number' ? value : Number(textOf(value)));
  const asIs = (value: Value) => value;
  const fixed = (type_length: number) => ({ type: 'FIXED_LEN_BYTE_ARRAY' as const, type_length });
  if (DataType.isNull(type)) return [{ type: 'INT32', logical_type: { type: 'NULL' } }, asIs];
  if (DataType.isBool(type)) return [{ type: 'BOOLEAN' }, asIs];
  if (DataType.isInt(type)) {
    const converted_type =
      `${type.isSigned ? 'INT' : 'UINT'}_${type.bitWidth}` as SchemaElement['converted_type'];
    if (type.bitWidth < 64) return [{ type: 'INT32', converted_type }, asNumber];
    return [{ type: 'INT64', converted_type }, (value) => BigInt(textOf(value))];
  }
  if (DataType.isFloat(type)) {
    const byPrecision: Leaf[0][] = [
      { ...fixed(2), logical_type: { type: 'FLOAT16' } },
      { type: 'FLOAT' },
      { type: 'DOUBLE' },
    ];
    return [byPrecision[type.precision], asNumber];
  }
  if (DataType.isDecimal(type)) {
    const { scale, precision, bitWidth } = type;
    const store = (value: Value) => {
      const [whole, fraction = ''] = textOf(value).split('.');
      return BigInt(whole + fraction.padEnd(scale, '0'));
    };
    return [{ ...fixed(bitWidth / 8), converted_type: 'DECIMAL', scale, precision }, store];
  }
  if (DataType.isDate(type))
    return [{ type: 'INT32', converted_type: 'DATE' }, ({ nanos }: Moment) => Number(nanos / NANOS.day)];
  if (DataType.isDuration(type))
    return [{ type: 'INT64' }, ({ nanos }: Moment) => nanos / NANOS_IN_UNIT[type.unit]];
  if (DataType.isTimestamp(type) || DataType.isTime(type)) {
    const unit =
      type.unit === TimeUnit.NANOSECOND ? 'NANOS' : type.unit === TimeUnit.MICROSECOND ? 'MICROS' : 'MILLIS';
    const count = ({ nanos }: Moment) => nanos / PARQUET_UNITS[unit];
    if (DataType.isTimestamp(type))
      return [
        { type: 'INT64', logical_type: { type: 'TIMESTAMP', isAdjustedToUTC: !!type.timezone, unit } },
        count,
      ];
    const logical_type = { type: 'TIME', isAdjustedToUTC: false, unit } as const;
    if (unit !== 'MILLIS') return [{ type: 'INT64', logical_type }, count];
    return [{ type: 'INT32', logical_type }, (value) => Number(count(value))];
  }
  if (isUuid(field)) return [{ ...fixed(16), logical_type: { type: 'UUID' } }, asIs];
  if (DataType.isFixedSizeBinary(type)) return [fixed(type.byteWidth), asIs];
  if (DataType.isBinary(type) || DataType.isLargeBinary(type) || DataType.isBinaryView(type))
    return [{ type: 'BYTE_ARRAY' }, asIs];
  return [{ type: 'BYTE_ARRAY', converted_type: 'UTF8' }, textOf];
}
