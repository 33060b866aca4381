import { readFileSync, rmSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { tableFromIPC } from 'apache-arrow';
import { afterEach, expect, test, vi } from 'vitest';
import { formatPlan } from '../../../cli/print/plan.js';
import { plan } from '../../../runs/sweep/plan.js';
import { copyOfExample, RUNS } from '../../release/released.js';
import { ticketSweep } from '../../support/tickets.js';
import { shardFiles, workspace } from '../../support/workspace.js';

afterEach(() => void vi.unstubAllEnvs());

test('a model that has run is timed by its newest shards, and stored cells take no time', async () => {
  const cwd = copyOfExample();
  const config = path.join(cwd, 'sweep.yaml');
  const stored = await plan(config);
  const [pace] = stored.paces;
  expect(stored.seconds).toBe(0);
  expect(pace.basis).toBe('measured');
  expect(formatPlan(stored)).toMatch(/tokens\/s, measured on .* from its last \d+ shards in this store/);

  // With only the sweep's own shards left, planning the same cells afresh must give the time that it records.
  const read = (file) => tableFromIPC(readFileSync(file));
  const files = shardFiles(path.join(cwd, 'store'));
  const summary = path.join(cwd, 'store/v1/runs', RUNS.sweep, 'shards.json');
  const own = JSON.parse(readFileSync(summary, 'utf8')).keys.map((key) => path.join(cwd, 'store', key));
  for (const file of files.filter((file) => !own.includes(file))) rmSync(file);
  const recorded = files
    .filter((file) => own.includes(file) && file.includes('/cells/'))
    .reduce((sum, file) => sum + Number(read(file).schema.metadata.get('engine_seconds')), 0);
  writeFileSync(config, `${readFileSync(config, 'utf8')}\nfresh: true\n`);
  expect((await plan(config)).seconds / recorded).toBeCloseTo(1, 1);

  for (const file of own) writeFileSync(file, 'damaged');
  expect((await plan(config)).paces).toMatchObject([
    { basis: 'assumed', device: 'cpu', parameters: 81_912_576 },
  ]);
});

test('a new model is timed by its weights or its name, and otherwise not at all', async () => {
  const cwd = workspace({
    ...ticketSweep(['lab/new-1.5B-chat', 'lab/fetched-7b', './own', 'lab/sizeless']),
    'own/config.json': { dtype: 'bfloat16' },
    'own/model.safetensors': 'x'.repeat(2000),
    'own/pytorch_model.bin': 'x'.repeat(2000),
    'hub/models--lab--fetched-7b/snapshots/abc/config.json': {},
    'hub/models--lab--fetched-7b/snapshots/abc/pytorch_model.bin': 'x'.repeat(2000),
  });
  vi.stubEnv('SPELLSWEEP_DEVICE', 'cpu');
  vi.stubEnv('HF_HUB_CACHE', path.join(cwd, 'hub'));
  const planned = await plan(path.join(cwd, 'sweep.yaml'));
  expect(planned.paces.map((pace) => pace.parameters)).toEqual([1.5e9, 500, 1000, undefined]);
  const [first] = planned.tasks;
  expect(first.seconds).toBeCloseTo((first.tokens * 2 * 1.5e9) / 1e11);
  expect([planned.tasks[3].seconds, planned.seconds]).toEqual([null, null]);
  expect(formatPlan(planned)).toContain('assumed for 1.5B parameters on a small CPU at 100 GFLOP/s');
  expect(formatPlan(planned)).toMatch(/lab\/sizeless: its size .*unknown/);
});
