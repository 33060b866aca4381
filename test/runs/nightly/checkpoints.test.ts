import { parseHTML } from 'linkedom';
import { beforeEach, expect, test } from 'vitest';
import { compare } from '../../../client/results.js';
import { Store } from '../../../lib/store/store.js';
import { historyOf } from '../../../runs/nightly/history.js';
import { followedGlobs } from '../../../runs/nightly/newest.js';
import { reportOf } from '../../../runs/results/publish.js';
import { inventTrainingNight } from '../../fixtures/nightly/invented-training.js';
import { workspace } from '../../support/workspace.js';

let store, day;
beforeEach(async () => {
  store = await Store.openOrCreate(workspace());
  day = 0;
});

const fire = (steps, options?) => inventTrainingNight(store, ++day, steps, options);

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
  expect(quiet).toMatchObject({
    outcome: 'regression',
    findings: [expect.stringContaining('against its best level (step-2)')],
    notes: [expect.stringContaining('no newer checkpoint'), expect.stringContaining('no second alert')],
  });
  await expect(fire([])).rejects.toThrow('step-* matches no checkpoint. Earlier nights found some.');

  expect((await historyOf(quiet.stored)).flatMap(({ results }) => results)).toMatchObject(
    [1, 2, 3, 3].map((step, night) => ({
      model: 'step-*',
      checkpoint: `step-${step}`,
      regression: night >= 2,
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

test('a fall among the checkpoints of a first night is found', async () => {
  expect(await fire([1, 2, 3, 13])).toMatchObject({
    outcome: 'regression',
    pairs: ['step-3 > step-13', 'step-2 > step-13'],
  });
});

test('two nights of a training compare by their newest checkpoints, kept or replaced', async () => {
  const nights = [await fire([1, 2]), await fire([1, 2, 3]), await fire([13, 23])];
  for (const [later, model] of [
    [nights[1], 'step-3'],
    [nights[2], 'step-23'],
  ]) {
    expect(await compare(nights[0].run, later.run, { store: store.location })).toMatchObject({
      verdict: 'regression',
      results: [{ baseModel: 'step-2', model }],
    });
  }
});

test.each([
  [['lm--val_loss=1.90-step=300', 'lm--val_loss=2.40-step=200', 'lm--val_loss=3.10-step=100'], {}, 0],
  [['loss=1.90-epoch=10', 'loss=2.40-epoch=9', 'last'], {}, 0],
  [['step-2k', 'step-900', 'v2-final'], {}, 0],
  [['global_step_100/actor', 'global_step_20/actor'], {}, 0],
  [['a', 'b', 'c'], { a: 10, b: 30, c: 20 }, 1],
  [['best', 'last'], {}, 1],
])('the newest of %j', (names, steps, newest) => {
  const models = names.map((id) => ({ id, folder: `/${id}`, glob: '*', pool: 'default' }));
  const scored = Object.entries<number>(steps).map(([model, trainingStep]) => ({ model, trainingStep }));
  expect(followedGlobs(models, scored)[0].newest).toBe(names[newest]);
});
