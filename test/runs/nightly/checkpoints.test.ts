import { parseHTML } from 'linkedom';
import { beforeEach, expect, test } from 'vitest';
import { writeShard } from '../../../lib/store/shards.js';
import { Store } from '../../../lib/store/store.js';
import { catalogOf } from '../../../runs/kinds.js';
import { beginNight } from '../../../runs/nightly/begin.js';
import { historyOf } from '../../../runs/nightly/history.js';
import { judgeNight } from '../../../runs/nightly/judge.js';
import { endNight, nightOf, readComparison } from '../../../runs/nightly/night.js';
import { planNights } from '../../../runs/nightly/prepare.js';
import { reportOf } from '../../../runs/results/publish.js';
import { finishRun } from '../../../runs/sweep/finish.js';
import { inventTask, numberedPrompts } from '../../fixtures/analysis/invented-run.js';
import { workspace } from '../../support/workspace.js';

const GLOB = { id: 'step-*', folder: '/step-*', isGlob: true, pool: 'default' };
const [GOOD, BAD] = [0, 50].map((bias) => inventTask({ examples: 10, prompts: numberedPrompts(4), bias }));

let store, day;
beforeEach(async () => {
  store = await Store.openOrCreate(workspace());
  day = 0;
});

/** The next night, on which the glob matches these steps. The cells are invented, and worse for a step that ends in 3. */
async function fire(steps, { fresh, baseline, failing = [], present }: any = {}) {
  const catalog = catalogOf(store);
  const task = {
    name: 'topics',
    kind: 'classification',
    sample: await store.putBlob(GOOD.sample),
    prompts: await store.putBlob(GOOD.prompts),
    cells: 40,
  };
  const spec: any = { name: 'nightly', models: [GLOB], tasks: [task], fresh };
  const plan = await planNights(catalog, spec, {
    schedule: 'nightly',
    rules: { maxDrop: 0.02 },
    maxHours: 1,
    baseline,
  });
  const time = new Date(Date.UTC(2027, 0, ++day)).toISOString().replace('.000', '');
  const named = nightOf('nightly', { workflowId: time, firstExecutionRunId: time });
  const matches = steps.map((step) => ({
    model: { id: `step-${step}`, folder: `/step-${step}`, glob: GLOB.id, pool: 'default' },
    state: 'whole',
  }));
  const { run, night: begun } = await beginNight(catalog, plan, named, [matches]);
  if (!run) return begun as any;

  const pins: any = run.spec.models.map(({ id }) => ({
    id,
    revision: id,
    dtype: 'float32',
    parameters: 1e6,
    positions: 1024,
  }));
  await run.savePins(pins);
  const whole = async (items) => ({ list: await store.putBlob(items), from: 0, to: items.length });
  const failures: any[] = [];
  for (const [model, pin] of pins.entries()) {
    const { prefix, examples, prompts } = await run.cells({ model, task: 0 }, pin);
    const rectangle = { examples: await whole(examples), prompts: await whole(prompts) };
    if (failing.includes(pin.id)) failures.push({ model, message: 'No such folder.', input: true });
    else await writeShard(store, prefix, rectangle, (pin.id.endsWith('3') ? BAD : GOOD).grid, {});
  }
  await finishRun(run, { computed: 0, failures, final: true });
  const night = await judgeNight(catalog, plan, named, present);
  await endNight(store, night);
  const compared = (await readComparison(store, run.id))?.results ?? [];
  return {
    ...night,
    stored: run,
    scored: pins.map(({ id }) => id),
    pairs: compared.map(({ baseModel, model }) => `${baseModel} > ${model}`),
  };
}

test('the newest checkpoint is compared with the one before, and a fall alerts once', async () => {
  expect(await fire([])).toMatchObject({ outcome: 'waiting', notes: ['step-* matches no checkpoint.'] });
  expect(await fire([1])).toMatchObject({ outcome: 'first', pairs: [] });
  expect(await fire([1, 2, 'best'])).toMatchObject({ outcome: 'passed', pairs: ['step-1 > step-2'] });
  // The trainer keeps only its last checkpoint.
  expect(await fire([3])).toMatchObject({
    outcome: 'regression',
    findings: [expect.stringMatching(/^step-3 on topics, against step-2: accuracy fell/)],
    notes: ['step-3 is compared with step-2.'],
  });
  const quiet = await fire([3]);
  expect(quiet).toMatchObject({ outcome: 'passed', notes: [expect.stringContaining('no newer checkpoint')] });
  await expect(fire([])).rejects.toThrow('step-* matches no checkpoint. Earlier nights found some.');

  expect((await historyOf(quiet.stored)).flatMap(({ results }) => results)).toMatchObject(
    [1, 2, 3, 3].map((step, night) => ({
      model: 'step-*',
      checkpoint: `step-${step}`,
      regression: night === 2,
    })),
  );
  const { document } = parseHTML(await reportOf(quiet.stored, await quiet.stored.read('summary')));
  const byStep = document.querySelector('#history [aria-label*="accuracy against training step"]')!;
  expect([...byStep.querySelectorAll('circle')].map((dot) => dot.textContent.split('\n')[0])).toEqual([
    'step-1',
    'step-2',
    'step-3',
    'step-best',
  ]);
});

test('among several new checkpoints, a fall before the last two is not missed', async () => {
  const first = await fire([1, 2]);
  expect(first).toMatchObject({ outcome: 'passed', base: first.run, pairs: ['step-1 > step-2'] });
  expect(await fire([1, 2, 3, 13])).toMatchObject({
    outcome: 'regression',
    base: first.run,
    pairs: ['step-3 > step-13', 'step-2 > step-13'],
  });
  expect(await fire([2, 13, 23], { baseline: first.run })).toMatchObject({
    outcome: 'regression',
    pairs: ['step-2 > step-23'],
  });
});

test('a fresh night scores the new checkpoints, and always the newest', async () => {
  await fire([1, 2], { fresh: true });
  expect(await fire([1, 2, 4], { fresh: true })).toMatchObject({
    scored: ['step-4'],
    pairs: ['step-2 > step-4'],
  });
  expect(await fire([1, 2, 4], { fresh: true })).toMatchObject({
    scored: ['step-4'],
    pairs: ['step-4 > step-4'],
  });
});

test('a checkpoint that fails fails the night, unless the trainer has deleted it', async () => {
  expect(
    await fire([1, 2, 4], { failing: ['step-4'], present: ['step-1', 'step-2', 'step-4'] }),
  ).toMatchObject({
    outcome: 'failed',
    findings: ['step-4 on topics failed. No such folder.'],
  });
  expect(await fire([1, 5, 6], { failing: ['step-5'], present: ['step-1', 'step-6'] })).toMatchObject({
    outcome: 'passed',
    notes: ['step-6 is compared with step-1.', 'step-5 was deleted before it was scored.'],
  });
});
