import { readFileSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import fc from 'fast-check';
import { expect, onTestFinished, vi } from 'vitest';
import { gc as collect, runs } from '../../client/index.js';
import { localTemporal, withClient } from '../../client/temporal/connection.js';
import { parseShardKey } from '../../lib/store/shard-key.js';
import { openObjects } from '../../lib/store/store.js';
import { cliJson, until } from './cli.js';
import { faultJobs, repeated, storeAt } from './fault-jobs.js';
import { startFaultyFleet } from './faulty-fleet.js';
import { allHistories, readableHistory } from './histories.js';
import { testModel } from './tools.js';

/** Longer than all the attempts of an activity, so only a hang reaches it. */
const HANG_SECONDS = 420;
/** A run gives up on a store that damages shards again and again. */
const MOST_DAMAGED = 2;

const VANISHING = 'the host vanishes';

const MISHAPS = {
  'S3 answers 503': 'refused',
  'S3 answers slowly': 'slow',
  'S3 acts but never answers': 'unanswered',
  'S3 cuts a body': 'cut',
  'S3 goes silent in a body': 'silent',
};

/**
 * Runs jobs on a fleet until each kind of fault has struck as often as `counts` says, while a job was going.
 * Each job must end with the undisturbed outcome and all the shards that it ever had.
 */
export async function faultTest({ seed, counts, shards }) {
  let ledger = new Ledger();
  const fleet = await startFaultyFleet((method, key) => ledger.note(method, key));
  onTestFinished(fleet.stop);
  for (const [name, value] of Object.entries(fleet.directEnv)) vi.stubEnv(name, value);
  const objects = await openObjects(storeAt(''));
  const jobs = faultJobs({ model: await testModel(), shards, objects, env: fleet.env });
  const figures = { faults: {}, during: {}, jobs: 0, shards: 0, storedTwice: 0, repeatedCommands: 0 };

  const all = Object.entries<number>(counts).flatMap(([kind, count]) => Array(count).fill(kind));
  const [order] = fc.sample(fc.shuffledSubarray(all, { minLength: all.length }), { seed, numRuns: 1 });
  const victims = fc.sample(fc.nat(), { seed, numRuns: all.length });
  const undisturbed = {};

  for (let turn = 0; order.length > 0; turn++) {
    const kind = Object.keys(jobs)[turn % Object.keys(jobs).length];
    // A local run takes long to start, and has a fault of its own.
    if (kind === 'local' && !order.includes(VANISHING)) continue;
    if (!undisturbed[kind]) {
      const calm = await jobs[kind](`calm-${kind}`);
      undisturbed[kind] = await calm.outcome(await calm.ended);
    }
    const job = await jobs[kind](`job-${++figures.jobs}`);
    ledger = new Ledger();
    const beside: any[] = [];
    const faults = faultsOf({ kind, job, fleet, objects, ledger, beside });
    let hasEnded = false;
    void job.ended.catch(() => undefined).then(() => (hasEnded = true));
    const meanwhile = async (check) => {
      await until(`${kind} ${job.folder} moves on`, () => hasEnded || check(), HANG_SECONDS);
      return !hasEnded;
    };

    for (let at; (at = order.findIndex((name) => faults()[name])) >= 0; order.splice(at, 1)) {
      const name = order[at];
      if (!(await faults()[name](meanwhile, victims[order.length - 1]))) break;
      figures.faults[name] = (figures.faults[name] ?? 0) + 1;
      figures.during[kind] = (figures.during[kind] ?? 0) + 1;
    }
    fleet.proxy.spoil();
    await meanwhile(() => false);
    const ended = await job.ended;
    await Promise.all([fleet.wake(), ...beside.map((gc) => gc.ended)]);
    // What was damaged after the job had read it is mended as a user would mend it.
    const left = await objects.list(`${job.folder}/v1/`);
    if (left.some((key) => ledger.damaged.has(key)))
      await cliJson(['resume', ended.run, '--store', storeAt(job.folder)], { env: fleet.directEnv });

    expect(await job.outcome(ended), `${kind} ${job.folder}`).toEqual(undisturbed[kind]);
    expect(ledger.lost).toEqual([]);
    expect(await objects.list(`${job.folder}/v1/`)).toEqual(expect.arrayContaining(ledger.sound()));
    figures.shards += ledger.writes;
    figures.storedTwice += ledger.twins;
    figures.repeatedCommands += job.command?.repeats ?? 0;
    console.error(`${kind} ${job.folder} is whole. ${order.length} faults are left.`);
  }

  const histories = await withClient(localTemporal(fleet.env.TEMPORAL_ADDRESS), allHistories);
  const events = histories.flatMap(({ history }) => history.events);
  expect(events.flatMap((event) => event.workflowExecutionFailedEventAttributes ?? [])).toEqual([]);
  const repeatedAttempts = events.reduce(
    (sum, event) => sum + (event.activityTaskStartedEventAttributes?.attempt ?? 1) - 1,
    0,
  );
  const written = [fleet.logs(), ...histories.map(({ history }) => readableHistory(history))];
  for (const key of await objects.list('job-1/'))
    written.push(Buffer.from((await objects.get(key))!).toString());
  expect(written.join()).toContain(storeAt('job-1'));
  for (const secret of [fleet.env.AWS_ACCESS_KEY_ID, fleet.env.AWS_SECRET_ACCESS_KEY, fleet.env.HF_TOKEN]) {
    expect(written.some((text) => text.includes(secret))).toBe(false);
  }
  return { ...figures, repeatedAttempts };
}

/** Gives the faults that can befall a job now. Each waits for its moment, and tells whether that came before the end. */
function faultsOf({ kind, job, fleet, objects, ledger, beside }) {
  const { proxy } = fleet;
  const spoiling = (mishap) => async (meanwhile) => {
    if (!(await meanwhile(() => proxy.unspoilt() >= 2))) return false;
    proxy.spoil(mishap);
    await meanwhile(() => !proxy.isWaiting());
    return !proxy.isWaiting();
  };

  // A job may rightly give up if it gets nowhere between many faults.
  let stepsAtLast = -1;
  const afterAStep =
    ({ strike, isReady = () => true }: any) =>
    async (meanwhile, victim) => {
      if (!(await meanwhile(() => ledger.steps > stepsAtLast && isReady()))) return false;
      await strike(victim);
      stepsAtLast = ledger.steps;
      return true;
    };

  const damage = {
    isReady: () => ledger.sound().length > 0,
    async strike(victim) {
      const key = ledger.sound()[victim % ledger.sound().length];
      ledger.damaged.add(key);
      await objects.put(key, (await objects.get(key))!.subarray(0, 100));
    },
  };
  const gc = () =>
    beside.push(repeated(['gc', '--grace', '0', '--store', storeAt(job.folder)], { env: fleet.env }));

  /** Does something to a job's command, which is not repeated meanwhile. */
  const pausing = (hurt) => ({
    isReady: () => ledger.writes > 0,
    strike: () => (job.command.pause = hurt()),
  });
  const vanish = pausing(async () => {
    const store = storeAt(job.folder);
    await job.command.kill();
    // No process on this machine stands for it any more, and most of its two minutes have passed.
    const key = (await objects.list(`${job.folder}/v1/runs/`)).find((own) => own.endsWith('/lease.json'));
    if (!key) return;
    const lease = JSON.parse(Buffer.from(await objects.get(key)).toString());
    const renewedAt = new Date(Date.now() - 115_000).toISOString();
    await objects.put(key, Buffer.from(JSON.stringify({ ...lease, host: 'gone', renewedAt })));
    await until('its run has ended', async () =>
      (await runs({ store })).every(({ state }) => state !== 'running'),
    );
    expect(await collect({ store, grace: 0 })).toMatchObject({ running: [] });
  });
  const overwrite = pausing(async () => {
    const file = path.join(job.model, 'model.safetensors');
    const weights = readFileSync(file);
    // In place, with the last bytes of its tensors in another order.
    const other = Buffer.from(weights);
    other.subarray(-2048).swap64().swap32();
    writeFileSync(file, other, { flag: 'r+' });
    await sleep(2000);
    writeFileSync(file, weights, { flag: 'r+' });
  });

  // The fleet's faults would wait for workers that a local run doesn't use.
  const onFleet = kind === 'local' ? { [VANISHING]: vanish } : fleet.faults;
  const withRun = { ...onFleet, 'run gc beside it': { isReady: () => ledger.writes > 0, strike: gc } };
  const stepwise = () => ({
    'S3 is down for a second': { strike: () => proxy.refuseAllFor(1000) },
    ...(job.command && kind !== 'local' && { 'kill the command': { strike: job.command.kill } }),
    ...(kind !== 'gc' && withRun),
    ...(kind !== 'gc' && job.command && { 'overwrite the weights': overwrite }),
    ...(kind !== 'gc' && ledger.damaged.size < MOST_DAMAGED && { 'damage a shard': damage }),
  });
  return () =>
    Object.fromEntries([
      ...Object.entries(MISHAPS).map(([name, mishap]) => [name, spoiling(mishap)]),
      ...Object.entries(stepwise()).map(([name, fault]) => [name, afterAStep(fault)]),
    ]);
}

/** The shards that the S3 server took during one job, and what became of them. */
class Ledger {
  private readonly stored = new Set<string>();
  readonly damaged = new Set<string>();
  /** Deleted while sound, with no other copy of their cells. */
  readonly lost: string[] = [];
  steps = 0;
  writes = 0;
  twins = 0;

  note(method, key) {
    if (!parseShardKey(key) || key.includes('/damaged/') || (method === 'PUT' && this.stored.has(key)))
      return;
    this.steps++;
    const rectangle = key.split('.').slice(0, -3).join('.');
    const hasTwin = this.sound().some((other) => other !== key && other.startsWith(`${rectangle}.`));
    if (method === 'PUT') {
      this.stored.add(key);
      this.writes++;
      this.twins += Number(hasTwin);
    } else if (this.stored.delete(key) && !this.damaged.has(key) && !hasTwin) this.lost.push(key);
  }

  sound() {
    return [...this.stored].filter((key) => !this.damaged.has(key));
  }
}
