// A sample's hash names its blob, and its texts name its cells. So a reader that changes one makes users score again.
import { readFileSync } from 'node:fs';
import path from 'node:path';
import { beforeAll, expect, test } from 'vitest';
import { hashValue } from '../../lib/hash.js';
import { packagePath } from '../../lib/paths.js';
import { sampleOf } from '../lib/datasets/support.js';
import { typedFiles } from '../support/typed-files.js';
import { workspace } from '../support/workspace.js';

/** What commit 55ed1f7 drew from each data fixture: with its labels, and from each column that it could read. */
const RECORDED = readFileSync(packagePath('test/fixtures/release/sample-hashes.jsonl'), 'utf8')
  .trim()
  .split('\n')
  .map((line) => JSON.parse(line));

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
    for (const { hash, ...task } of RECORDED.filter(({ data }) => data.file === file))
      expect(hashValue(await drawn(task)), JSON.stringify(task)).toBe(hash);
  },
);
