import { InputError, type Wording } from './errors.js';

/** These keep what is held in memory well inside Node's heap. docs/data.md states them. */
export const LIMITS = {
  bytes: 256 * 2 ** 20,
  'bytes when unpacked': 512 * 2 ** 20,
  // Node 20 can't open a larger file as a Blob.
  'bytes of Parquet': 2 ** 32 - 1,
  rows: 2_000_000,
  columns: 10_000,
  cells: 50_000_000,
  characters: 1_000_000,
  'distinct labels': 1_000,
};

export function checkLimit(unit: keyof typeof LIMITS, amount: number, subject: string, fix: Wording): void {
  if (amount > LIMITS[unit]) {
    throw new InputError(`${subject} has more than ${LIMITS[unit].toLocaleString('en')} ${unit}. `, fix);
  }
}

export const USE_A_PART = 'Save a part of it as a smaller file, and use that.';
