import { DataType, DateUnit, Vector, type Data, type Field } from 'apache-arrow';
import { decimalOf, Moment, NANOS, Numeral, textOf, type Value } from '../core/values.js';

/** By Arrow's `TimeUnit`. */
export const NANOS_IN_UNIT = [NANOS.second, NANOS.millisecond, 1000n, 1n];

/** The batches of a file share its dictionaries. */
const dictionaries = new WeakMap<object, Value[]>();

export function isUuid(field?: Field): boolean {
  return field?.metadata.get('ARROW:extension:name') === 'arrow.uuid';
}

/** A column of one batch. It reads the buffers where the library's own getters would round. */
export function valuesOf(data: Data, field?: Field): Value[] {
  if (DataType.isNull(data.type)) return Array.from({ length: data.length }, () => null);
  const read = nestedReader(data) ?? momentReader(data) ?? plainReader(data, field);
  return Array.from({ length: data.length }, (_, index) => (data.getValid(index) ? read(index) : null));
}

type Reader = (index: number) => Value;

function plainReader(data: Data, field?: Field): Reader {
  const { type } = data;
  if (DataType.isDecimal(type)) return (index) => decimalAt(data, index, type.bitWidth, type.scale);
  if (DataType.isDictionary(type)) {
    const chunks = (data.dictionary?.data ?? []) as readonly Data[];
    const entries = dictionaries.get(chunks) ?? chunks.flatMap((chunk) => valuesOf(chunk));
    dictionaries.set(chunks, entries);
    return (index) => entries[Number(rawAt(data, index))];
  }
  const vector = new Vector([data]);
  return (index) => {
    const value: unknown = vector.get(index);
    if (DataType.isInt(type)) return new Numeral(String(value));
    if (value instanceof Uint8Array) return isUuid(field) ? uuidText(Buffer.from(value)) : value;
    if (ArrayBuffer.isView(value)) return [...(value as Int32Array)];
    // A list or a struct inside a union.
    if (typeof value === 'object' && value !== null) return (value as Vector).toString();
    if (typeof value === 'bigint') return new Numeral(String(value));
    // A decoder drops a byte order mark at the start of a text.
    return typeof value === 'string' && startsWithMark(data, index) ? `\uFEFF${value}` : (value as Value);
  };
}

function startsWithMark(data: Data, index: number): boolean {
  const offsets = data.valueOffsets as ArrayLike<number | bigint> | undefined;
  if (!offsets) return false;
  const bytes = (data.values as Uint8Array).subarray(Number(offsets[index]), Number(offsets[index + 1]));
  return bytes[0] === 0xef && bytes[1] === 0xbb && bytes[2] === 0xbf;
}

function uuidText(bytes: Buffer): string {
  return bytes.toString('hex').replace(/^(.{8})(.{4})(.{4})(.{4})/, '$1-$2-$3-$4-');
}

function rawAt(data: Data, index: number): bigint {
  return BigInt((data.values as ArrayLike<number | bigint>)[index]);
}

function decimalAt(data: Data, index: number, bits: number, scale: number): Value {
  const words = (data.values as Uint32Array).subarray((index * bits) / 32, ((index + 1) * bits) / 32);
  const unsigned = words.reduceRight((sum, word) => (sum << 32n) + BigInt(word), 0n);
  return decimalOf(BigInt.asIntN(bits, unsigned), scale);
}

function momentReader(data: Data): Reader | undefined {
  const { type } = data;
  const counting = (kind: Moment['kind'], unit: bigint): Reader => {
    return (index) => new Moment(kind, rawAt(data, index) * unit);
  };
  if (DataType.isDate(type))
    return counting('date', type.unit === DateUnit.DAY ? NANOS.day : NANOS.millisecond);
  if (DataType.isTimestamp(type))
    return counting(type.timezone ? 'instant' : 'timestamp', NANOS_IN_UNIT[type.unit]);
  if (DataType.isTime(type)) return counting('time', NANOS_IN_UNIT[type.unit]);
  if (DataType.isDuration(type)) return counting('duration', NANOS_IN_UNIT[type.unit]);
  return undefined;
}

function nestedReader(data: Data): Reader | undefined {
  const { type } = data;
  if (data.children.length === 0 || DataType.isUnion(type)) return undefined;
  const childrenOf = (parent: Data) =>
    parent.children.map((child, at) => valuesOf(child, parent.type.children[at]));
  const offsets = data.valueOffsets as ArrayLike<number | bigint>;
  const itemsAt = (items: Value[], index: number) =>
    DataType.isFixedSizeList(type)
      ? items.slice(index * type.listSize, (index + 1) * type.listSize)
      : items.slice(Number(offsets[index]), Number(offsets[index + 1]));

  if (DataType.isMap(type)) {
    const [keys, items] = childrenOf(data.children[0]);
    return (index) => {
      const values = itemsAt(items, index);
      return new Map(itemsAt(keys, index).map((key, at) => [textOf(key), values[at]]));
    };
  }
  const children = childrenOf(data);
  if (!DataType.isStruct(type)) return (index) => itemsAt(children[0], index);
  return (index) => new Map(type.children.map(({ name }, at) => [name, children[at][index]]));
}
