import { readFileSync, rmSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { beforeEach, expect, test, vi } from 'vitest';
import { openRun, readRows, readSummary } from '../../../client/results.js';
import { runs, status } from '../../../client/status.js';
import { catalogOf } from '../../../runs/kinds.js';
import { finishRun } from '../../../runs/sweep/finish.js';
import { unpinFailedFolders } from '../../../runs/work/missing.js';
import { copyOfExample, RUNS } from '../../release/released.js';

const DAMAGES = {
  cut: (text) => text.slice(0, text.length / 2),
  empty: () => '',
  null: () => 'null',
  'a list': () => '[]',
  'no format': () => '{}',
  'only a format': () => '{"format":1}',
  'other fields': () => '{"format":1,"other":2}',
};
const OUTCOME = { computed: 0, failures: [], final: true };

let options;
beforeEach(() => void (options = { store: path.join(copyOfExample(), 'store') }));

const fileOf = (run, name) => path.join(options.store, 'v1/runs', run, `${name}.json`);
const damage = (run, name, change: (text: string) => string = DAMAGES.null) =>
  writeFileSync(fileOf(run, name), change(readFileSync(fileOf(run, name), 'utf8')));
const cellsOf = async (run) => {
  const rows: unknown[] = [];
  for await (const row of (await readRows(run, 'cells', options)).rows) rows.push(row);
  return rows;
};

test.each(Object.entries(DAMAGES))('a file that is %s is named, with what to do', async (_, change) => {
  const { sweep } = RUNS;
  const steps = [
    ['shards', () => cellsOf(sweep), 'resume'],
    ['pins', () => cellsOf(sweep), 'repeat the command'],
    ['summary', () => readSummary(sweep, options), 'resume'],
    ['status', () => status(sweep, options), 'resume'],
    ['spec', () => status(sweep, options), 'repeat the command'],
  ] as const;
  for (const [name, command, fix] of steps) {
    damage(sweep, name, change);
    await expect(command()).rejects.toThrow(new RegExp(`${name}.json is damaged or missing.*${fix}`));
  }
});

test.each(['pins', 'shards'])(
  'without %s.json, a finished run gives a message and not an empty export',
  async (name) => {
    for (const run of [RUNS.sweep, RUNS.race]) {
      rmSync(fileOf(run, name));
      await expect(cellsOf(run)).rejects.toThrow(`${name}.json is damaged or missing`);
    }
  },
);

test('pins that vanish while a run is scored are not blamed on its shards', async () => {
  for (const name of ['pins', 'summary']) rmSync(fileOf(RUNS.sweep, name));
  await expect(finishRun(await openRun(RUNS.sweep, options), OUTCOME)).rejects.toThrow(
    'pins.json is damaged',
  );
});

test('`runs` lists damaged runs in their order, and the others open', async () => {
  const before = await runs(options);
  damage(RUNS.sweep, 'spec');
  damage(RUNS.race, 'status');
  damage(RUNS.fewShot, 'spec', (text) => text.replace('"format":1', '"format":2'));
  rmSync(fileOf(RUNS.firstNight, 'spec'));
  const errors = {
    [RUNS.sweep]: 'spec.json is damaged',
    [RUNS.race]: 'status.json is damaged',
    [RUNS.fewShot]: 'Upgrade',
    [RUNS.firstNight]: 'spec.json is damaged or missing',
  };
  expect(await runs(options)).toMatchObject(
    before.map(({ run, name, createdAt, state }) =>
      errors[run]
        ? { run, name, createdAt, state: 'damaged', error: expect.stringContaining(errors[run]) }
        : { run, state },
    ),
  );
  expect(await status(undefined, options)).toMatchObject({ run: RUNS.secondNight, state: 'completed' });
  expect((await readSummary('nightly', options)).run).toBe(RUNS.secondNight);
});

test('an older run never passes for the latest, where that one is damaged', async () => {
  damage(RUNS.secondNight, 'spec');
  for (const name of ['nightly', undefined]) {
    await expect(status(name, options)).rejects.toThrow(`The latest run may be ${RUNS.secondNight}`);
  }
  expect((await status('fixture', options)).run).toBe(RUNS.sweep);
});

test.each(['spec', 'status', 'pins'])(
  'the command of an unfinished run with a damaged %s gets a new run',
  async (name) => {
    const run = await openRun(RUNS.sweep, options);
    const again = () => catalogOf(run.store).runFor({ ...run.spec, createdAt: undefined } as any);
    await run.setStatus({ state: 'cancelled' });
    expect((await again()).id).toBe(run.id);
    damage(run.id, name);
    expect((await again()).id).not.toBe(run.id);
  },
);

test("a resumed run's steps write the derived files again", async () => {
  const run = await openRun(RUNS.sweep, options);
  const cells = await cellsOf(run.id);
  for (const name of ['status', 'summary', 'shards']) damage(run.id, name);
  await unpinFailedFolders(run);
  await finishRun(run, OUTCOME);
  expect((await status(run.id, options)).state).toBe('completed');
  expect(await cellsOf(run.id)).toEqual(cells);
});

test('the analysis of a failed task passes over the error that failed it, and no other', async () => {
  const run = await openRun(RUNS.sweep, options);
  vi.spyOn(run, 'cells').mockRejectedValue(new Error('The store is out of reach.'));
  const failedWith = (message) =>
    finishRun(run, { ...OUTCOME, failures: [{ model: 0, message, input: false }] });
  await expect(failedWith('The model gave NaN.')).rejects.toThrow('out of reach');
  await failedWith('The store is out of reach.');
  expect((await run.summary()).missing[0].reason).toBe('The store is out of reach.');
});
