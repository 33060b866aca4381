import { spawnSync } from 'node:child_process';
import { cpSync, readdirSync, readFileSync, utimesSync, writeFileSync } from 'node:fs';
import { hostname } from 'node:os';
import path from 'node:path';
import { beforeEach, expect, onTestFinished, test, vi } from 'vitest';
import { gc, rm } from '../../../client/cleanup.js';
import { readRows } from '../../../client/results.js';
import { runs } from '../../../client/status.js';
import { range, sumOf } from '../../../lib/lists.js';
import { Lease, Start } from '../../../lib/store/leases.js';
import { FolderObjects } from '../../../lib/store/objects.js';
import { Store } from '../../../lib/store/store.js';
import { writeSchedule } from '../../../runs/nightly/stored-schedule.js';
import { copyOfExample, RUNS } from '../../release/released.js';
import { until } from '../../support/cli.js';
import { LABELS, PROMPTS, ticketSweep, toCsv } from '../../support/tickets.js';
import { workspace, writeFiles } from '../../support/workspace.js';
import { complete, predictIn } from '../predict/made-up-run.js';
import { begin, finish, score, storedSweep } from './stored-sweep.js';

let cwd, store, now;
beforeEach(() => {
  vi.stubEnv('TEMPORAL_ADDRESS', undefined);
  cwd = workspace();
  store = path.join(cwd, 'store');
  now = { store, grace: 0 };
});

function config(model, settings = {}) {
  writeFiles(cwd, ticketSweep([model], { store, shard: { prompts: 1 }, ...settings }));
  return path.join(cwd, 'sweep.yaml');
}
const filesIn = (folder = '') => new FolderObjects(store).inventory(`v1/${folder}`);
const keysIn = async (folder?) => (await filesIn(folder)).map(({ key }) => key).sort();
const bytesIn = async () => sumOf(await filesIn(), ({ bytes }) => bytes);
async function cellsOf(run, location = store) {
  const rows: unknown[] = [];
  for await (const row of (await readRows(run, 'cells', { store: location })).rows) rows.push(row);
  return rows;
}

test('of the cells that runs share, gc frees only those of the removed run alone', async () => {
  const small = await storedSweep(config('a/one', { task: { prompts: PROMPTS.slice(0, 2) } }));
  const [own, cells] = [await keysIn('cells/'), await cellsOf(small.id)];
  const large = await storedSweep(config('a/one'));
  expect(await gc(now)).toMatchObject({ files: 0, bytes: 0 });
  expect(await rm(['tickets'], { store })).toEqual({ removed: [large.id] });

  const before = await bytesIn();
  const planned = await gc({ ...now, dryRun: true });
  expect(await gc({ store })).toMatchObject({ files: 0, bytesInGrace: planned.bytes });
  expect(await bytesIn()).toBe(before);
  expect(await gc(now)).toEqual({ ...planned, dryRun: false, bytes: before - (await bytesIn()) });
  expect([await keysIn('cells/'), await cellsOf(small.id)]).toEqual([own, cells]);
  expect(await score(small)).toBe(0);

  await rm([small.id], { store });
  await gc(now);
  const left = readdirSync(path.join(store, 'v1'), { recursive: true }).map(String);
  expect(left.filter((name) => /^(cells|content-free|blobs|runs|leases)\//.test(name))).toEqual([]);
});

test('a shard that is within the grace keeps its older lists, and is reused', async () => {
  const { id } = await storedSweep(config('a/one'));
  for (const key of await keysIn('blobs/')) utimesSync(path.join(store, key), 0, 0);
  await rm([id], { store });
  expect((await gc({ store })).files).toBeGreaterThan(0);
  expect(await finish(await begin(config('a/one')))).toBe(0);
});

test('a fresh run never gets the id or the cells of a removed one', async () => {
  const first = await begin(config('a/one', { fresh: true }));
  const shards = await finish(first);
  await rm([first.id], { store });
  const second = await begin(config('a/one', { fresh: true }));
  expect(second.id).not.toBe(first.id);
  expect(await finish(second)).toBe(shards);
});

test('a running run keeps all that it may reuse, and a stopped one what it has', async () => {
  const old = [await storedSweep(config('a/one')), await storedSweep(config('a/other'))];
  await rm(
    old.map(({ id }) => id),
    { store },
  );
  const running = await begin(config('a/one'));
  await expect(rm([running.id], { store })).rejects.toThrow(`spellsweep cancel ${running.id}`);
  const blobs = await keysIn('blobs/');
  expect(await gc(now)).toMatchObject({ running: [running.id], files: 5 });
  expect(await keysIn('blobs/')).toEqual(blobs);
  expect(await score(running)).toBe(0);

  await running.setStatus({ state: 'cancelled' });
  expect((await gc(now)).files).toBeGreaterThan(0);
  expect(await finish(running)).toBe(0);
});

test.each(['spec', 'status', 'pins', 'shards'])(
  'with a damaged %s.json, nothing is deleted',
  async (name) => {
    const [gone, damaged] = [await storedSweep(config('a/other')), await storedSweep(config('a/one'))];
    await rm([gone.id], { store });
    writeFileSync(path.join(store, 'v1/runs', damaged.id, `${name}.json`), '{');
    const before = await keysIn();
    await expect(gc(now)).rejects.toThrow(new RegExp(`Nothing was deleted.*${name}.json.*rm ${damaged.id}`));
    expect(await keysIn()).toEqual(before);
    await rm([damaged.id], { store });
    await gc(now);
    expect(await keysIn('cells/')).toEqual([]);
  },
);

test('wherever rm or gc is killed, the other runs stay whole and a repeat ends the work', async () => {
  const kept = await storedSweep(config('a/one'));
  const gone = await storedSweep(config('a/other', { rows: 5, name: 'gone' }));
  const cells = await cellsOf(kept.id);
  const tidy = async (location) => {
    if ((await runs({ store: location })).length > 1) await rm([gone.id], { store: location });
    await gc({ store: location, grace: 0 });
    return (await new FolderObjects(location).list('v1/')).filter((key) => !key.includes('leases')).sort();
  };
  const copy = () => {
    const location = workspace();
    cpSync(store, location, { recursive: true });
    return location;
  };
  const { remove } = FolderObjects.prototype;
  let allowed = Infinity;
  const spy = vi.spyOn(FolderObjects.prototype, 'remove').mockImplementation(function (this: any, key) {
    return key.includes('leases') || allowed-- > 0
      ? remove.call(this, key)
      : Promise.reject(new Error('killed'));
  });
  onTestFinished(() => spy.mockRestore());
  const expected = await tidy(copy());
  const steps = spy.mock.calls.filter(([key]) => !key.includes('leases')).length;
  expect(steps).toBeGreaterThan(10);
  for (const step of range(steps)) {
    const location = copy();
    allowed = step;
    await expect(tidy(location)).rejects.toThrow('killed');
    allowed = Infinity;
    expect((await runs({ store: location })).map(({ state }) => state)).not.toContain('damaged');
    expect(await tidy(location)).toEqual(expected);
    expect(await cellsOf(kept.id, location)).toEqual(cells);
  }
});

test('gc and a command that starts a run wait for each other, but not for a killed one', async () => {
  const opened = await Store.openOrCreate(store);
  const events: string[] = [];
  const { collecting } = await Start.during({}, async (start) => {
    await start.hold(opened);
    const collecting = gc({ ...now, onEvent: () => events.push('gc waits') }).then(() => events.push('gc'));
    await until('gc waits', () => events.length > 0);
    events.push('started');
    return { collecting };
  });
  await collecting;
  const lease = await Lease.take(opened, 'gc');
  const onWait = () => void lease.release().then(() => events.push('released'));
  await Start.during({ onWait }, (start) => start.hold(opened));
  expect(events).toEqual(['gc waits', 'started', 'gc', 'released']);

  const renewedAt = new Date().toISOString();
  await opened.write('v1/leases/gc-killed.json', { host: hostname(), pid: spawnSync('true').pid, renewedAt });
  await opened.write('v1/leases/gc-lost.json', { host: 'other', pid: 1, renewedAt: '2026-01-01T00:00:00Z' });
  await Start.during({ onWait: () => expect.unreachable() }, (start) => start.hold(opened));
  expect(await keysIn('leases/')).toEqual([]);
});

test("predict's chunks, sample and fit stay until its run is removed", async () => {
  const rows = (count) =>
    range(count).map((row) => ({
      text: `${LABELS[row % 3]} ${row}${' and so on'.repeat(1450)}`,
      label: LABELS[row % 3],
    }));
  writeFiles(cwd, { 'first.csv': toCsv(rows(30)), 'large.csv': toCsv(rows(300)) });
  const first = await predictIn(cwd, 'first.csv', { model: 'made/up', labels: LABELS });
  const large = await predictIn(cwd, 'large.csv', { run: first.run });
  const [written, cells] = [readFileSync(large.out, 'utf8'), await cellsOf(large.run)];
  expect(await keysIn('chunks/')).not.toEqual([]);
  await rm([first.run], { store });
  expect((await gc(now)).files).toBeGreaterThan(0);
  expect(await cellsOf(large.run)).toEqual(cells);
  const shards = [await keysIn('cells/'), await keysIn('chunks/')];
  expect(readFileSync((await complete(large.stored)).out, 'utf8')).toBe(written);
  expect([await keysIn('cells/'), await keysIn('chunks/')]).toEqual(shards);
  await rm([large.run], { store });
  await gc(now);
  expect([...(await keysIn('chunks/')), ...(await keysIn('blobs/'))]).toEqual([]);
});

test("the first release's runs and its schedule, which the store doesn't list, outlive gc", async () => {
  store = path.join(copyOfExample(), 'store');
  const ids = Object.values(RUNS);
  const [before, shards] = [await Promise.all(ids.map((id) => cellsOf(id))), await keysIn('cells/')];
  await gc({ store, grace: 0 });
  expect(await Promise.all(ids.map((id) => cellsOf(id)))).toEqual(before);
  expect(await keysIn('cells/')).toEqual(shards);

  await rm(ids, { store });
  const told: any[] = [];
  await gc({ store, grace: 0, onEvent: (event) => told.push(event) });
  expect(told).toMatchObject([{ text: expect.stringContaining('`spellsweep schedule update nightly`') }]);
  const opened = await Store.open(store);
  const blobs = await Promise.all((await keysIn('blobs/')).map((key) => opened.read<any>(key)));
  const { tasks } = blobs.find(({ value }) => value.name === 'nightly').value;
  for (const { sample, prompts } of tasks)
    await Promise.all([sample, prompts].map((hash) => opened.getBlob(hash)));

  await writeSchedule(opened, { name: 'nightly', plans: [] });
  await gc({ store, grace: 0 });
  expect(await keysIn('blobs/')).toEqual([]);
});

test("rm refuses a schedule's baseline and an unknown run, and then removes none", async () => {
  const [other, baseline] = [await storedSweep(config('a/other')), await storedSweep(config('a/one'))];
  await writeSchedule(other.store, {
    name: 'night',
    plans: [{ schedule: 'night', baseline: baseline.id } as any],
  });
  await expect(rm([other.id, baseline.id], { store })).rejects.toThrow('baseline of the schedule night');
  await expect(rm([other.id, '../runs'], { store })).rejects.toThrow('has no run "../runs"');
  await expect(rm([''], { store })).rejects.toThrow('Name the run');
  expect(await runs({ store })).toHaveLength(2);
});
