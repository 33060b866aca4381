/** Arrow's types stand for the types of columns in Parquet too. */
import * as arrow from 'apache-arrow';
import { extendedNotes } from '../core/notes.js';
import type { Added } from '../core/table.js';
import {
  exactOf,
  fitsFloat,
  isInteger,
  Moment,
  Numeral,
  type ColumnType,
  type Exact,
  type Value,
} from '../core/values.js';

const DECIMAL_DIGITS = 38;
const PLAIN_DIGITS = /^-?(\d+)\.?(\d*)$/;

const listOf = (item: arrow.DataType) => new arrow.List(new arrow.Field('item', item, true));
const TYPES: Record<ColumnType, arrow.DataType> = {
  text: new arrow.Utf8(),
  integer: new arrow.Int32(),
  number: new arrow.Float64(),
  boolean: new arrow.Bool(),
  texts: listOf(new arrow.Utf8()),
  numbers: listOf(new arrow.Float64()),
};

export function schemaOf(columns: string[], types: ColumnType[]): arrow.Schema {
  return new arrow.Schema(columns.map((name, at) => new arrow.Field(name, TYPES[types[at]], true)));
}

export function extendedSchema({ fields, metadata }: arrow.Schema, added: Added): arrow.Schema {
  const more = schemaOf(added.columns, added.types).fields;
  return new arrow.Schema([...fields, ...more], extendedNotes(metadata, added));
}

/** Reads all the rows, and gives each column the type that all its values share, or else text. */
export async function inferSchema(
  columns: string[],
  batches: AsyncIterable<Value[][]>,
): Promise<arrow.Schema> {
  // For each column, one value of each form that it has.
  const examples = columns.map(() => new Map<string, Exact>());
  for await (const rows of batches) {
    for (const values of rows)
      values.map(exactOf).forEach((value, at) => value != null && examples[at].set(formOf(value), value));
  }
  return new arrow.Schema(
    columns.map((name, at) => new arrow.Field(name, typeOf([...examples[at].values()]), true)),
  );
}

/** All that `typeOf` asks of a value. */
function formOf(value: Exact): string {
  if (value instanceof Moment) return `${value.kind} ${fitsMicroseconds(value)}`;
  if (!(value instanceof Numeral)) return typeof value;
  const digits = PLAIN_DIGITS.exec(value.text)
    ?.slice(1)
    .map(({ length }) => length);
  return [isInteger(value) && fitsInt64(BigInt(value.text)), fitsFloat(value), digits].join();
}

function typeOf(values: Exact[]): arrow.DataType {
  if (values.length === 0) return TYPES.text;
  if (values.every((value) => typeof value === 'boolean')) return TYPES.boolean;
  if (values.every((value) => value instanceof Moment)) return momentType(values);
  if (!values.every((value) => value instanceof Numeral || typeof value === 'number')) return TYPES.text;

  const numerals = values.filter((value) => value instanceof Numeral);
  const hasFloats = numerals.length < values.length;
  if (!hasFloats && numerals.every((numeral) => isInteger(numeral) && fitsInt64(BigInt(numeral.text))))
    return new arrow.Int64();
  if (numerals.every(fitsFloat)) return TYPES.number;
  return hasFloats ? TYPES.text : decimalType(numerals);
}

function fitsInt64(count: bigint): boolean {
  return BigInt.asIntN(64, count) === count;
}

function decimalType(numerals: Numeral[]): arrow.DataType {
  let [before, scale] = [0, 0];
  for (const { text } of numerals) {
    const digits = PLAIN_DIGITS.exec(text);
    if (!digits) return TYPES.text;
    [before, scale] = [Math.max(before, digits[1].length), Math.max(scale, digits[2].length)];
  }
  return before + scale > DECIMAL_DIGITS ? TYPES.text : new arrow.Decimal(scale, DECIMAL_DIGITS);
}

function momentType(moments: Moment[]): arrow.DataType {
  const only = (...kinds: Moment['kind'][]) => moments.every(({ kind }) => kinds.includes(kind));
  if (only('date')) return new arrow.DateDay();
  if (!moments.every(fitsMicroseconds)) return TYPES.text;
  if (only('date', 'timestamp')) return new arrow.TimestampMicrosecond();
  if (only('instant')) return new arrow.TimestampMicrosecond('UTC');
  if (only('time')) return new arrow.TimeMicrosecond();
  return only('time', 'duration') ? new arrow.DurationMicrosecond() : TYPES.text;
}

function fitsMicroseconds({ nanos }: Moment): boolean {
  return nanos % 1000n === 0n && fitsInt64(nanos / 1000n);
}
