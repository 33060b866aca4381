import { expect, test } from 'vitest';
import { faultTest } from '../support/fault-test.js';

const KINDS = [
  ...['S3 answers 503', 'S3 answers slowly', 'S3 acts but never answers', 'S3 cuts a body'],
  ...['S3 is down for a second', 'kill the S3 server', 'damage a shard', 'run gc beside it'],
  ...['kill a worker', 'freeze a worker', 'kill an engine', 'freeze an engine'],
  ...['kill the command', 'kill the control worker', 'kill Temporal'],
];

test('a fleet loses nothing to one fault of each kind', async () => {
  const counts = Object.fromEntries(KINDS.map((kind) => [kind, 1]));
  const figures = await faultTest({ seed: 1, counts, shards: 200 });
  expect(figures.faults).toEqual(counts);
  expect(figures.repeatedAttempts).toBeGreaterThan(0);
}, 1_200_000);
