import { expect, test } from 'vitest';
import { faultTest } from '../support/fault-test.js';

/** The kinds that cost many seconds each strike less often. */
const COUNTS = {
  'S3 answers 503': 200,
  'S3 cuts a body': 200,
  'S3 acts but never answers': 170,
  'S3 answers slowly': 150,
  'S3 goes silent in a body': 2,
  'S3 is down for a second': 50,
  'kill the S3 server': 6,
  'kill the command': 60,
  'damage a shard': 30,
  'run gc beside it': 28,
  'kill a worker': 24,
  'kill an engine': 24,
  'freeze a worker': 10,
  'freeze an engine': 10,
  'kill the control worker': 18,
  'kill Temporal': 18,
};

test('a fleet loses nothing to 1,000 seeded faults', async () => {
  const seed = Number(process.env.FAULT_SEED ?? 2);
  const figures = await faultTest({ seed, counts: COUNTS, shards: 40 });
  console.log({ seed, ...figures });
  expect(figures.faults).toEqual(COUNTS);
  expect(Object.keys(figures.during)).toEqual(['sweep', 'select', 'predict', 'night', 'gc']);
  expect(figures.repeatedAttempts).toBeGreaterThan(0);
}, 7_200_000);
