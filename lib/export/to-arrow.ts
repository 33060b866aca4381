import * as arrow from 'apache-arrow';
import { fitsFloat, isInteger, Moment, NANOS, Numeral, textOf, type Value } from './values.js';

/** A type that holds a column's values exactly, and each value as that type stores it. */
interface Typing {
  type: arrow.DataType;
  store: (value: Value) => unknown;
}

const DECIMAL_DIGITS = 38;
const PLAIN_DIGITS = /^-?(\d+)\.?(\d*)$/;
const TEXT: Typing = { type: new arrow.Utf8(), store: textOf };

/** Sees a table's rows in batches, and then gives each column the type that all its values share, or else text. */
export class ArrowTypes {
  /** For each column, one value of each form that it has. */
  private readonly examples = new Map<string, Map<string, Value>>();

  see(column: string, values: Value[]): void {
    const examples = this.examples.get(column) ?? new Map<string, Value>();
    this.examples.set(column, examples);
    for (const value of values) if (value != null) examples.set(formOf(value), value);
  }

  batchOf(columns: string[], rows: Value[][]): arrow.RecordBatch {
    const children = columns.map((name, at) => {
      const { type, store } = typingOf([...(this.examples.get(name)?.values() ?? [])]);
      return columnAs(
        type,
        rows.map((row) => (row[at] == null ? null : store(row[at]))),
      );
    });
    const fields = columns.map((name, at) => new arrow.Field(name, children[at].type, true));
    return batchOf(new arrow.Schema(fields), children, rows.length);
  }
}

/** All that `typingOf` asks of a value. */
function formOf(value: Value): string {
  if (value instanceof Moment) return `${value.kind} ${fitsMicroseconds(value)}`;
  if (!(value instanceof Numeral)) return typeof value;
  const digits = PLAIN_DIGITS.exec(value.text)
    ?.slice(1)
    .map(({ length }) => length);
  return [isInteger(value) && fitsInt64(BigInt(value.text)), fitsFloat(value), digits].join();
}

export function batchOf(schema: arrow.Schema, children: arrow.Data[], length: number): arrow.RecordBatch {
  const type = new arrow.Struct(schema.fields);
  return new arrow.RecordBatch(schema, arrow.makeData({ type, length, children }));
}

/** A date or a timestamp is given as its count of the type's unit, since the library's builder would round it. */
export function columnAs(type: arrow.DataType, stored: unknown[]): arrow.Data {
  if (arrow.DataType.isTimestamp(type)) return columnAs(new arrow.Int64(), stored).clone(type);
  if (arrow.DataType.isDate(type)) return columnAs(new arrow.Int32(), stored).clone(type);
  const builder = arrow.makeBuilder({ type, nullValues: [null] });
  for (const value of stored) builder.append(value);
  return builder.finish().flush() as arrow.Data;
}

function typingOf(values: Value[]): Typing {
  if (values.length === 0) return TEXT;
  if (values.every((value) => typeof value === 'boolean')) return { type: new arrow.Bool(), store: Boolean };
  if (values.every((value) => value instanceof Moment)) return momentTyping(values);
  if (!values.every((value) => value instanceof Numeral || typeof value === 'number')) return TEXT;

  const numerals = values.filter((value) => value instanceof Numeral);
  const hasFloats = numerals.length < values.length;
  if (!hasFloats && numerals.every((numeral) => isInteger(numeral) && fitsInt64(BigInt(numeral.text))))
    return { type: new arrow.Int64(), store: (value) => BigInt(textOf(value)) };
  if (numerals.every(fitsFloat))
    return { type: new arrow.Float64(), store: (value) => Number(textOf(value)) };
  return hasFloats ? TEXT : decimalTyping(numerals);
}

export function fitsInt64(count: bigint): boolean {
  return BigInt.asIntN(64, count) === count;
}

function decimalTyping(numerals: Numeral[]): Typing {
  let [before, scale] = [0, 0];
  for (const { text } of numerals) {
    const digits = PLAIN_DIGITS.exec(text);
    if (!digits) return TEXT;
    [before, scale] = [Math.max(before, digits[1].length), Math.max(scale, digits[2].length)];
  }
  if (before + scale > DECIMAL_DIGITS) return TEXT;
  const store = (value: Value) => {
    const [whole, fraction = ''] = textOf(value).split('.');
    const scaled = BigInt(whole + fraction.padEnd(scale, '0'));
    return new Uint32Array(BigUint64Array.of(scaled, scaled >> 64n).buffer);
  };
  return { type: new arrow.Decimal(scale, DECIMAL_DIGITS), store };
}

function momentTyping(moments: Moment[]): Typing {
  const only = (...kinds: Moment['kind'][]) => moments.every(({ kind }) => kinds.includes(kind));
  if (only('date'))
    return { type: new arrow.DateDay(), store: (value) => Number((value as Moment).nanos / NANOS.day) };
  if (!moments.every(fitsMicroseconds)) return TEXT;
  const store = (value: Value) => (value as Moment).nanos / 1000n;
  if (only('date', 'timestamp')) return { type: new arrow.TimestampMicrosecond(), store };
  if (only('instant')) return { type: new arrow.TimestampMicrosecond('UTC'), store };
  if (only('time')) return { type: new arrow.TimeMicrosecond(), store };
  return only('time', 'duration') ? { type: new arrow.DurationMicrosecond(), store } : TEXT;
}

function fitsMicroseconds({ nanos }: Moment): boolean {
  return nanos % 1000n === 0n && fitsInt64(nanos / 1000n);
}
