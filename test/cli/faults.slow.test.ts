import { expect, onTestFinished, test, vi } from 'vitest';
import { openObjects } from '../../lib/store/store.js';
import { faultJobs, storeAt } from '../support/fault-jobs.js';
import { faultTest } from '../support/fault-test.js';
import { startFaultyFleet } from '../support/faulty-fleet.js';
import { testModel } from '../support/tools.js';

/** The kinds that cost many seconds each strike less often. */
const COUNTS = {
  'S3 answers 503': 184,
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
  'overwrite the weights': 10,
  'the host vanishes': 6,
};

test('a night computes a shard again that is damaged between its sweep and its comparison', async () => {
  let lastShard, victim;
  let isArmed = false;
  const fleet = await startFaultyFleet(async (method, key) => {
    if (method === 'PUT' && key.endsWith('.arrow')) lastShard = key;
    if (!isArmed || victim || !key.endsWith('/summary.json')) return;
    victim = lastShard;
    await objects.put(victim, (await objects.get(victim))!.subarray(0, 100));
  });
  onTestFinished(fleet.stop);
  for (const [name, value] of Object.entries(fleet.directEnv)) vi.stubEnv(name, value);
  const objects = await openObjects(storeAt(''));
  const jobs = faultJobs({ model: await testModel(), shards: 3, objects, env: fleet.env });
  const night = async () => {
    const { ended, outcome } = await jobs.night();
    return outcome(await ended);
  };

  const undisturbed = await night();
  isArmed = true;
  expect(await night()).toEqual({ ...undisturbed, outcome: 'passed' });
  expect(victim).toBeDefined();
  expect(await objects.list('nights/v1/cells/')).not.toContain(victim);
}, 300_000);

test('a fleet loses nothing to 1,000 seeded faults', async () => {
  const seed = Number(process.env.FAULT_SEED ?? 2);
  const figures = await faultTest({ seed, counts: COUNTS, shards: 40 });
  console.log({ seed, ...figures });
  expect(figures.faults).toEqual(COUNTS);
  expect(Object.keys(figures.during).sort()).toEqual(['gc', 'local', 'night', 'predict', 'select', 'sweep']);
  expect(figures.repeatedAttempts).toBeGreaterThan(0);
}, 7_200_000);
