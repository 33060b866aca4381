import { readdirSync } from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { folderName } from '../../../lib/export/folder-name.js';
import { harnessResults } from '../../../lib/export/harness-results.js';
import { writeEvents } from '../../../lib/export/tensorboard.js';
import { range } from '../../../lib/lists.js';
import { Store } from '../../../lib/store/store.js';
import { summarise, summariseTask } from '../../../lib/summary/summarise.js';
import { withEventsWritten } from '../../../runs/nightly/tensorboard.js';
import { scoredTask } from '../../fixtures/analysis/scored-task.js';
import { readEvents } from '../../support/tensorboard.js';
import { workspace } from '../../support/workspace.js';

/** Each model is right on so many of four rows. */
function summaryOf(run, models) {
  const tasks = models.flatMap(([model, right]) =>
    ['a', 'b'].map((task) =>
      scoredTask(
        range(4).map((row) => ({ gold: Number(row >= right), scores: [-1, -2] })),
        { task, model, metrics: ['acc'] },
      ),
    ),
  );
  const groups = [
    { name: 'both', children: ['a', 'b'], tasks: ['a', 'b'], metrics: [{ name: 'acc', bySize: true }] },
  ];
  const planned = tasks.map(({ model, task }) => ({ model: model.id, task }));
  return summarise(
    { run, createdAt: '2026-01-02T03:04:05.678Z', planned, groups, missing: [] } as any,
    tasks.map(summariseTask),
  );
}
const checkpoint = (step) => ({
  id: `./train/checkpoint-${step}`,
  series: './train/checkpoint-*',
  trainingStep: step,
});

test("TensorBoard's reader finds every metric by step, however often and in whatever order runs are written", async () => {
  const logs = workspace();
  const late = summaryOf('late', [
    [checkpoint(3e9), 4],
    [{ id: 'lab/model' }, 1],
  ]);
  const early = summaryOf('early', [
    [checkpoint(100), 2],
    [checkpoint(20), 1],
    [{ id: 'lab/model' }, 3],
  ]);
  for (const summary of [late, early, late, early]) await writeEvents(summary, logs);
  const found = await readEvents(logs);
  expect(Object.keys(found).sort()).toEqual(['lab__model', 'train__checkpoint']);
  const training = found.train__checkpoint;
  expect(Object.keys(training)).toEqual([
    'suite/accuracy',
    'suite/bitsPerByte',
    ...['both', 'a', 'b'].flatMap((name) => [`${name}/acc`, `${name}/bitsPerByte`]),
  ]);
  expect(training['both/acc']).toEqual([
    [20, 0.25],
    [100, 0.5],
    [3e9, 1],
  ]);
  expect(training['suite/accuracy']).toEqual([
    [20, -0.5],
    [100, 0],
    [3e9, 1],
  ]);
  expect(found.lab__model['a/acc']).toEqual([
    [0, 0.25],
    [1, 0.75],
  ]);
  expect(readdirSync(logs, { recursive: true })).toHaveLength(2 + 5);
});

test("a model's name stays one folder, and two names never share it", () => {
  const names = ['../up', '..', 'a b', 'a?b', 'a_b', '$(rm)', '東'.repeat(200), `${'東'.repeat(200)}x`].map(
    folderName,
  );
  expect(new Set(names).size).toBe(names.length);
  for (const name of names)
    expect([/^[^./][^/$( ]*$/.test(name), Buffer.byteLength(name) < 256]).toEqual([true, true]);
});

test("each model gets a file of the harness's results, with its groups", () => {
  const files = harnessResults(
    summaryOf('run', [
      [{ id: 'lab/one' }, 1],
      [{ id: 'lab/two' }, 3],
    ]),
  );
  expect(files.map(({ file }) => file)).toEqual(
    ['one', 'two'].map((name) => `lab__${name}/results_2026-01-02T03-04-05.678000.json`),
  );
  expect(files[1].json).toMatchObject({
    results: {
      a: { alias: 'a', 'acc,none': 0.75, 'acc_stderr,none': 0.25 },
      both: { 'acc,none': 0.75, sample_len: 8 },
    },
    groups: { both: { 'acc,none': 0.75 } },
    group_subtasks: { both: ['a', 'b'] },
    'n-samples': { a: { original: 4, effective: 4 } },
    higher_is_better: { a: { acc: true } },
    model_name: 'lab/two',
  });
});

test("logs that can't be written change no night's outcome, and leave a note", async () => {
  const tensorboard = path.join(workspace({ logs: 'a file' }), 'logs');
  const night: any = { run: 'n-1', outcome: 'passed' };
  const store = await Store.openOrCreate(workspace({}));
  const command = `spellsweep export n-1 --format tensorboard --out ${tensorboard} --store ${store.location}`;
  expect(
    await withEventsWritten(store, night, { tensorboard }, summaryOf('n-1', [[checkpoint(1), 1]])),
  ).toEqual({
    ...night,
    notes: [expect.stringMatching(`^TensorBoard got no metrics\\. Can't write .*${command}`)],
  });
});
