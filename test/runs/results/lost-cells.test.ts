import path from 'node:path';
import { expect, test } from 'vitest';
import { catalogOf } from '../../../runs/kinds.js';
import { prepareSelect } from '../../../runs/select/prepare.js';
import { finishRace } from '../../../runs/select/race.js';
import { finishRun } from '../../../runs/sweep/finish.js';
import { PROMPTS, tickets, ticketSweep, toCsv } from '../../support/tickets.js';
import { workspace } from '../../support/workspace.js';
import { begin, pinOf, score } from '../cleanup/stored-sweep.js';

async function scoredWithout(folder) {
  const run = await begin(path.join(workspace(ticketSweep(['lab/one'], { store: 'store' })), 'sweep.yaml'));
  await score(run);
  const [key] = await run.store.objects.list(`v1/${folder}/`);
  await run.store.objects.remove(key);
  return run;
}
const finish = (run, failures: any[] = []) => finishRun(run, { computed: 0, failures, final: false });
const calibrations = ({ results }) => [
  ...new Set(results[0].selectors.contenders.map((own) => own.calibration)),
];

test.each(['cells', 'content-free'])(
  'a shard of %s that is gone by the analysis is computed again',
  async (folder) => {
    const run = await scoredWithout(folder);
    expect(await finish(run)).toEqual({ damaged: 1 });
    expect(await run.read('summary')).toBeUndefined();
    await score(run);
    expect(await finish(run)).toEqual({ damaged: 0 });
    expect(calibrations(await run.summary())).toEqual(['none', 'cbm', 'cc', 'pmi']);
  },
);

test('a model that fails on its last shard, the content-free one, fails its run', async () => {
  const run = await scoredWithout('content-free');
  await finish(run, [{ model: 0, message: 'Its folder has changed.', input: true }]);
  expect(await run.summary()).toMatchObject({
    state: 'failed',
    missing: [{ reason: 'Its folder has changed.' }],
  });
});

test("a task that can't be scored on an empty input keeps its result, and says what that lacks", async () => {
  const run = await scoredWithout('content-free');
  await finish(run, [{ model: 0, task: 0, message: 'The context is empty.', input: true }]);
  const summary = await run.summary();
  expect(summary.state).toBe('completed');
  expect(calibrations(summary)).toEqual(['none', 'cbm']);
  expect(summary.results[0].warnings.at(-1)).toMatch(/without cc and pmi.* The context is empty\.$/);
});

test('a race that lacks cells at its end goes on, and fails only on its last try', async () => {
  const folder = workspace({ 'rows.csv': toCsv(tickets(200)), 'prompts.txt': PROMPTS.join('\n') });
  const [rows, prompts, location] = ['rows.csv', 'prompts.txt', 'store'].map((own) => path.join(folder, own));
  const { store, spec } = await prepareSelect(
    rows,
    { model: 'lab/one', prompts, k: 1, store: location },
    undefined,
  );
  const run = await catalogOf(store).runFor(spec);
  await run.savePins([pinOf('lab/one')]);
  expect(await finishRace(run, { computed: 0, failures: [], final: false })).toBeNull();
  expect(await run.read('summary')).toBeUndefined();
  await finishRace(run, { computed: 0, failures: [], final: true });
  expect((await run.summary()).state).toBe('failed');
});
