import { spawnSync } from 'node:child_process';
import { cpSync, renameSync, symlinkSync } from 'node:fs';
import path from 'node:path';
import { beforeEach, expect, onTestFinished, test, vi } from 'vitest';
import { cancel } from '../../../client/cancel.js';
import { gc, rm } from '../../../client/cleanup.js';
import { openRun } from '../../../client/results.js';
import { runs, status } from '../../../client/status.js';
import { thisProcess } from '../../../lib/pids.js';
import { Lease, Start } from '../../../lib/store/leases.js';
import { RunLease } from '../../../runs/catalog/lease.js';
import { newWorkflowId } from '../../../runs/catalog/state.js';
import { until } from '../../support/cli.js';
import { ticketSweep } from '../../support/tickets.js';
import { workspace } from '../../support/workspace.js';
import { begin } from '../cleanup/stored-sweep.js';

const ENDED = spawnSync('true').pid;
const secondsAgo = (seconds) => new Date(Date.now() - 1000 * seconds).toISOString();

let cwd, store, run;
beforeEach(async () => {
  vi.stubEnv('TEMPORAL_ADDRESS', undefined);
  cwd = workspace(ticketSweep(['a/one'], { store: 'a store' }));
  run = await begin(path.join(cwd, 'sweep.yaml'));
  store = run.store.location;
});

async function heldBy(owner, seconds) {
  await run.setStatus({ state: 'running', store, owner });
  const lease = { ...owner, id: 'theirs', renewedAt: secondsAgo(seconds), live: {} };
  await run.store.write(`v1/runs/${run.id}/lease.json`, lease);
}

/** What `runs`, `status` and `gc` each take the run for. */
async function statesIn(location = store) {
  const options = { store: location };
  const { running } = await gc({ ...options, dryRun: true });
  const [[listed], shown] = [await runs(options), await status(run.id, options)];
  expect([listed.state, running.length > 0]).toEqual([shown.state, shown.state === 'running']);
  return shown.state;
}

function movedTo(name, move) {
  move(store, path.join(cwd, name), { recursive: true });
  return path.join(cwd, name);
}

function leap(seconds) {
  vi.useFakeTimers({ toFake: ['Date'], now: Date.now() + 1000 * seconds, shouldAdvanceTime: true });
  onTestFinished(() => void vi.useRealTimers());
}

test.each([
  ['another host, heard 110 s ago', { host: 'node17', pid: ENDED }, 110, 'running'],
  ['another host, silent for 121 s', { host: 'node17', pid: process.pid }, 121, 'interrupted'],
  ['a killed process here', { ...thisProcess(), pid: ENDED }, 0, 'interrupted'],
  ['a suspended process here', thisProcess(), 121, 'interrupted'],
  ['another container with this hostname', { ...thisProcess(), pid: ENDED, space: 'other' }, 0, 'running'],
])('a local run of %s has one state for every command', async (_, owner, seconds, state) => {
  await heldBy(owner, seconds);
  expect(await statesIn()).toBe(state);
  const removal = await rm([run.id], { store }).catch((error) => error.message);
  expect(removal).toEqual(
    state === 'running'
      ? expect.stringContaining(`\`spellsweep cancel ${run.id} --store '${store}'\``)
      : { removed: [run.id] },
  );
});

test('a local run is cancelled through the store, and keeps its failures', async () => {
  const failures = [{ model: 0, message: 'It ran out of memory.', input: false }];
  const { cancelling } = await RunLease.during(run, 'starting', {}, async (lease) => {
    await run.setStatus({ state: 'running', store, owner: thisProcess() });
    expect(await status(run.id, { store })).toMatchObject({ state: 'running', step: 'starting' });
    lease.live.failures = failures;
    await until('it is told', async () => (await status(run.id, { store })).failures.length > 0);
    const cancelling = cancel(run.id, { store });
    await until('it stops', () => lease.signal.aborted);
    return { cancelling };
  });
  expect(await cancelling).toMatchObject({
    state: 'cancelled',
    failures: [{ message: failures[0].message }],
  });
});

test.each([
  ['wakes after two minutes', () => leap(125), /held up for over two minutes/],
  ['is taken over', () => heldBy({ host: 'node17', pid: 1 }, 0), /another command has taken it over/],
])('a local run that %s stops by itself', async (_, disturb, message) => {
  const holding = RunLease.during(run, 'starting', {}, async (lease) => {
    await disturb();
    return lease.lost;
  });
  await expect(holding).rejects.toThrow(message);
});

test("a copy's run is interrupted and can be given up, while the original goes on under any path", async () => {
  await run.setStatus({ state: 'running', store, server: 'fleet:7233' });
  const [copy, link] = [movedTo('copy', cpSync), movedTo('link', (from, to) => symlinkSync(from, to))];
  const ids = [store, link, copy].map(async (own) => newWorkflowId(await openRun(run.id, { store: own })));
  const [original, linked, copied] = await Promise.all(ids);
  expect([linked === original, copied === original]).toEqual([true, false]);

  expect(await statesIn(copy)).toBe('interrupted');
  expect(await cancel(run.id, { store: copy })).toMatchObject({ state: 'cancelled' });
  await rm([run.id], { store: copy });
  expect([await statesIn(store), await statesIn(link)]).toEqual(['running', 'running']);
});

test.each([
  ['without its server', () => store, /Set TEMPORAL_ADDRESS/],
  ['in a store that has moved', () => movedTo('moved', renameSync), /may be a copy/],
])('a run on a fleet %s says what is unseen, and how to give it up', async (_, locate, cause) => {
  await run.setStatus({ state: 'running', store, server: 'fleet:7233' });
  const options = { store: locate() };
  expect((await status(run.id, options)).warnings).toEqual([expect.stringMatching(cause)]);
  await expect(cancel(run.id, options)).rejects.toThrow(`spellsweep cancel ${run.id} --force --store`);
  expect(await cancel(run.id, { ...options, force: true })).toMatchObject({ state: 'cancelled' });
});

test('a command that was held up while it started work learns that gc may have run', async () => {
  const starting = Start.during({}, async (start) => {
    await start.hold(run.store);
    leap(100);
  });
  await expect(starting).rejects.toThrow('held up for too long');
});

test("gc's lease is respected in another container with this hostname", async () => {
  const holder = { ...thisProcess(), pid: ENDED, space: 'other', renewedAt: secondsAgo(0) };
  await run.store.write('v1/leases/gc-theirs.json', holder);
  const waiting = new AbortController();
  const taking = Lease.take(run.store, 'start', { onWait: () => waiting.abort(), signal: waiting.signal });
  await expect(taking).rejects.toThrow('Stopped while waiting');
});
