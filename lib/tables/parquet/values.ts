/** The library would round decimals and times, and reorder a map's keys. So it reads those bare, and they are made here. */
import { DataType, type Field } from 'apache-arrow';
import type { SchemaElement, SchemaTree } from 'hyparquet';
import { isListLike, isMapLike } from 'hyparquet/src/schema.js';
import { NANOS_IN_UNIT } from '../arrow/values.js';
import { decimalOf, Moment, NANOS, Numeral, Shown, textOf, type Value } from '../core/values.js';
import { parseJson } from '../json/syntax.js';

type Reader = (raw: never) => Value;

export const PARQUET_UNITS = { MILLIS: NANOS.millisecond, MICROS: 1000n, NANOS: 1n };
const BARE = /^(DECIMAL|DATE|TIME|MAP|BSON|INTERVAL|GEO)/;

export function bareElement(element: SchemaElement): SchemaElement {
  const kind = kindOf(element);
  if (kind === 'ENUM' || kind === 'JSON') return { ...element, converted_type: 'UTF8' };
  return BARE.test(kind) ? { ...element, converted_type: undefined, logical_type: undefined } : element;
}

function kindOf({ logical_type, converted_type }: SchemaElement): string {
  return logical_type?.type ?? converted_type ?? '';
}

/** Reads what the library gives for a node of the schema. Like it, this skips the level that only repeats a list's items. */
export function readerOf(node: SchemaTree, field?: Field<DataType>, isWrapper = false): Reader {
  const read = definedReader(node, field, isWrapper);
  if (node.element.repetition_type === 'REPEATED') return (items: never[]) => items.map((item) => read(item));
  return (raw) => (raw == null ? null : read(raw));
}

function definedReader(node: SchemaTree, field: Field<DataType> | undefined, isWrapper: boolean): Reader {
  const { children, element } = node;
  const inner = (parent: Field<DataType> | undefined, at: number) =>
    parent?.type.children?.[at] as Field<DataType> | undefined;
  if (children.length === 0) return leafReader(element, field?.type);
  if (isWrapper && children.length === 1) return readerOf(children[0], field);
  if (isListLike(node)) return readerOf(children[0], inner(field, 0), true);
  if (kindOf(element) === 'VARIANT') return plainValue;
  const struct = isMapLike(node) ? children[0] : node;
  const names = struct.children.map((child) => child.element.name);
  const readers = struct.children.map((child, at) =>
    readerOf(child, inner(struct === node ? field : inner(field, 0), at)),
  );
  const member = (raw: Record<string, never>, at: number) => readers[at](raw[names[at]]);
  if (struct === node) return (raw) => new Map(names.map((name, at) => [name, member(raw, at)]));
  return (raw: Record<string, never[]>) =>
    new Map(raw[struct.element.name].map((entry) => [textOf(member(entry, 0)), member(entry, 1)]));
}

function leafReader(element: SchemaElement, noted?: DataType): Reader {
  const { type, logical_type: logical, scale = 0 } = element;
  const kind = kindOf(element);
  const counting = (moment: Moment['kind'], unit: bigint) => (count: number | bigint) =>
    new Moment(moment, BigInt(count) * unit);
  if (kind === 'DECIMAL')
    return (raw) => decimalOf(countOf(raw), logical?.type === 'DECIMAL' ? logical.scale : scale);
  if (kind === 'DATE') return counting('date', NANOS.day);
  if (kind.startsWith('TIME')) {
    const stated = logical?.type === 'TIME' || logical?.type === 'TIMESTAMP' ? logical : undefined;
    const unit = PARQUET_UNITS[stated?.unit ?? (kind.endsWith('MILLIS') ? 'MILLIS' : 'MICROS')];
    if (!kind.startsWith('TIMESTAMP')) return counting('time', unit);
    return counting(stated?.isAdjustedToUTC === false ? 'timestamp' : 'instant', unit);
  }
  if (DataType.isDuration(noted)) return counting('duration', NANOS_IN_UNIT[noted.unit]);
  if (kind === 'JSON') return (text: string) => new Shown(text, parseJson(text));
  if (type === 'INT32' || type === 'INT64') return (raw: number) => new Numeral(String(raw));
  return (raw) => raw;
}

/** Bytes hold a count in two's complement, the highest first. */
function countOf(raw: number | bigint | Uint8Array): bigint {
  if (!(raw instanceof Uint8Array)) return BigInt(raw);
  return BigInt.asIntN(8 * raw.length, BigInt(`0x0${Buffer.from(raw).toString('hex')}`));
}

/** A variant has no schema. */
function plainValue(raw: unknown): Value {
  if (typeof raw === 'bigint') return new Numeral(String(raw));
  if (raw instanceof Date) return new Moment('instant', BigInt(raw.getTime()) * NANOS.millisecond);
  if (Array.isArray(raw)) return raw.map(plainValue);
  if (typeof raw !== 'object' || raw === null || raw instanceof Uint8Array || raw instanceof Moment)
    return raw as Value;
  return new Map(Object.entries(raw).map(([key, inner]) => [key, plainValue(inner)]));
}
