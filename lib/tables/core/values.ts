/** The cells of every format, in a form that rounds nothing. */

export const NANOS = { millisecond: 1_000_000n, second: 1_000_000_000n, day: 86_400_000_000_000n };

/** A JavaScript number is a float. Undefined is a key that a JSON record doesn't have. */
export type Exact =
  string | number | boolean | Numeral | Moment | Uint8Array | Value[] | Members | null | undefined;
export type Value = Exact | Shown;

/** An object, a struct or a map. A JavaScript object would move numeric keys to the front. */
export type Members = Map<string, Value>;

/** The types of the columns that spellsweep makes itself. */
export type ColumnType = 'text' | 'integer' | 'number' | 'boolean' | 'texts' | 'numbers';

/** A number with all its digits, as JSON writes it. */
export class Numeral {
  constructor(readonly text: string) {}
}

/** A value that its owner sees as another, as Excel shows 0.25 as 25%. A copy keeps the first, and a model gets the second. */
export class Shown {
  constructor(
    readonly exact: Exact,
    readonly seen: Exact,
  ) {}
}

export function exactOf(value: Value): Exact {
  return value instanceof Shown ? value.exact : value;
}

export function seenOf(value: Value): Exact {
  return value instanceof Shown ? value.seen : value;
}

/** A count of tenths, hundredths and so on. The zeros that only fill up its column's scale are not shown. */
export function decimalOf(count: bigint, scale: number): Value {
  if (scale <= 0) return new Numeral(String(count * 10n ** BigInt(-scale)));
  const digits = String(count < 0n ? -count : count).padStart(scale + 1, '0');
  const exact = new Numeral(`${count < 0n ? '-' : ''}${digits.slice(0, -scale)}.${digits.slice(-scale)}`);
  return new Shown(exact, fitsFloat(exact) ? Number(exact.text) : exact.text.replace(/\.?0+$/, ''));
}

/** A `timestamp` has no time zone, and an `instant` is in UTC. */
export type MomentKind = 'date' | 'timestamp' | 'instant' | 'time' | 'duration';

export class Moment {
  /** `nanos` counts from 1970 for a date, and from midnight for a time. */
  constructor(
    readonly kind: MomentKind,
    readonly nanos: bigint,
  ) {}

  /** ISO 8601. A duration is written like a time, with as many hours as it has. */
  get text(): string {
    const { kind, nanos } = this;
    if (kind === 'time' || kind === 'duration') return nanos < 0n ? `-${clock(-nanos)}` : clock(nanos);
    const ofDay = ((nanos % NANOS.day) + NANOS.day) % NANOS.day;
    const midnight = new Date(Number((nanos - ofDay) / NANOS.millisecond));
    // Some databases store "infinity" as the largest count, which is past any calendar.
    if (Number.isNaN(midnight.getTime())) return `${nanos} ns`;
    const [day] = midnight.toISOString().split('T');
    return kind === 'date' ? day : `${day}T${clock(ofDay)}${kind === 'instant' ? 'Z' : ''}`;
  }
}

function clock(nanos: bigint): string {
  const seconds = nanos / NANOS.second;
  const parts = [seconds / 3600n, (seconds / 60n) % 60n, seconds % 60n];
  const fraction = String(nanos % NANOS.second)
    .padStart(9, '0')
    .replace(/(000)+$/, '');
  return parts.map((part) => String(part).padStart(2, '0')).join(':') + (fraction && `.${fraction}`);
}

/** A value as a copy writes it, where the format has only text. */
export function textOf(cell: Value): string {
  const value = exactOf(cell);
  if (value == null) return '';
  if (typeof value !== 'object') return Object.is(value, -0) ? '-0.0' : String(value);
  if (value instanceof Uint8Array) return Buffer.from(value).toString('base64');
  if (Array.isArray(value)) return `[${value.map(jsonOf).join()}]`;
  return value instanceof Map ? `{${jsonMembers([...value.keys()], [...value.values()])}}` : value.text;
}

/** JSON has no NaN or infinity, so such a float becomes text. */
export function jsonOf(cell: Value): string {
  const value = exactOf(cell);
  if (value == null) return 'null';
  const isText =
    typeof value === 'string' ||
    value instanceof Moment ||
    value instanceof Uint8Array ||
    (typeof value === 'number' && !Number.isFinite(value));
  return isText ? JSON.stringify(textOf(value)) : textOf(value);
}

export function jsonMembers(keys: string[], values: Value[]): string {
  return keys
    .flatMap((key, at) => (values[at] === undefined ? [] : `${JSON.stringify(key)}:${jsonOf(values[at])}`))
    .join();
}

export function isInteger({ text }: Numeral): boolean {
  return /^-?\d+$/.test(text);
}

/** Whether a float gives the same number back, with every digit. */
export function fitsFloat({ text }: Numeral): boolean {
  const significant = (written: string) => written.replace(/e.*|[-.]/gi, '').replace(/^0+|0+$/g, '');
  return significant(text) === significant(String(Number(text)));
}

/**
 * The value at a path of keys, or undefined. In a list, a number takes one item, counted from 0, and a key is
 * taken from every item.
 */
export function valueAt(cell: Value, path: string[]): Value {
  if (path.length === 0) return cell;
  const value = seenOf(cell);
  if (Array.isArray(value)) {
    if (/^\d+$/.test(path[0])) return valueAt(value[Number(path[0])], path.slice(1));
    const items = value.map((item) => valueAt(item, path));
    return items.some((item) => item !== undefined) ? items : undefined;
  }
  if (!(value instanceof Map)) return undefined;
  // A key may itself hold dots.
  for (let length = path.length; length > 0; length--) {
    const name = path.slice(0, length).join('.');
    const key = value.has(name)
      ? name
      : [...value.keys()].find((own) => own.toLowerCase() === name.toLowerCase());
    if (key !== undefined) return valueAt(value.get(key), path.slice(length));
  }
  return undefined;
}
