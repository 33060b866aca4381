// A sample's hash names its blob, and its texts name its cells. So a reader that changes one makes users score again.
import { readFileSync } from 'node:fs';
import path from 'node:path';
import { beforeAll, expect, test } from 'vitest';
import { hashValue } from '../../lib/hash.js';
import { packagePath } from '../../lib/paths.js';
import { pairsIn, sampleOf } from '../lib/datasets/support.js';
import { typedFiles } from '../support/typed-files.js';
import { workspace } from '../support/workspace.js';

/** What commit 55ed1f7 drew from each data fixture: with its labels, and from each column that it could read. */
const RECORDED = readFileSync(packagePath('test/fixtures/release/sample-hashes.jsonl'), 'utf8')
  .trim()
  .split('\n')
  .map((line) => JSON.parse(line));

const ARROW_TYPES = {
  // These were rounded to a float, and a time or a duration was a count of microseconds.
  id: ['9876543210987654321', '9876543210987654322'],
  clock: ['13:14:15'],
  wait: ['30:00:00'],
  // From Arrow, a nanosecond before 1970 was read as 1970.
  sent: ['2023-11-14T22:13:20.123Z', '1969-12-31T23:59:59.999Z'],
};
/** Number formats were dropped, and times had a date in 1899. */
const AS_EXCEL_SHOWS = {
  zip: ['00042', '007'],
  share: ['25.6%', '2'],
  sent: ['2024-02-29 13:14:15', '1999-01-01'],
  clock: ['9:05:00'],
  wait: ['30:00:00'],
};

/** The columns that the release misread, with their right texts. These alone have other hashes, on purpose. */
const MENDED = {
  'release/samples/floats.jsonl': { label: ['1.0', '0.0'], price: ['2.50', '1e3'] },
  'typed/arrows': ARROW_TYPES,
  'typed/parquets': ARROW_TYPES,
  'typed/typed.feather': ARROW_TYPES,
  'typed/typed.parquet': ARROW_TYPES,
  'typed/mac.xlsx': AS_EXCEL_SHOWS,
  'typed/typed.xlsx': AS_EXCEL_SHOWS,
};

const typed = workspace();
beforeAll(() => typedFiles(typed, 'write'));

function drawn({ data, ...settings }) {
  const file = data.file.startsWith('typed/')
    ? path.join(typed, path.basename(data.file))
    : packagePath('test/fixtures', data.file);
  return sampleOf({ ...data, file }, settings);
}

test.each([...new Set(RECORDED.map(({ data }) => data.file))])(
  '%s gives the released samples',
  async (file) => {
    for (const { hash, ...task } of RECORDED.filter(({ data }) => data.file === file)) {
      const [sample, mended] = [await drawn(task), MENDED[file]?.[task.data.text]];
      if (mended) expect(pairsIn(sample).map(([input]) => input)).toEqual(mended);
      else expect(hashValue(sample), JSON.stringify(task)).toBe(hash);
    }
  },
);
