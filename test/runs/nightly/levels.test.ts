import { beforeEach, expect, test } from 'vitest';
import { gc } from '../../../client/cleanup.js';
import { Store } from '../../../lib/store/store.js';
import { removeOldNights, removeRuns } from '../../../runs/cleanup/remove.js';
import { catalogOf } from '../../../runs/kinds.js';
import { acceptedNights, acceptNight, nightToAccept } from '../../../runs/nightly/accepted.js';
import { needsAlert } from '../../../runs/nightly/alerts.js';
import { readComparison, writeComparison, writeNight } from '../../../runs/nightly/night.js';
import { inventNight } from '../../fixtures/nightly/invented-nights.js';
import { workspace } from '../../support/workspace.js';

const words = (lower, task = 'words') => ({ task, labels: [], examples: 12, lower });

let store, day;
beforeEach(async () => void ([store, day] = [await Store.openOrCreate(workspace()), 0]));

/** The next night, with each task's scores lowered by so many nats. */
const fire = (lower, plan = {}) =>
  inventNight(
    store,
    ++day,
    [lower].flat().map((nats, task) => words(nats, task ? `words${task}` : 'words')),
    plan,
    false,
  );

/** Each night's outcome, with a mark where it alerts. */
async function outcomes(nights, plan?) {
  const found: string[] = [];
  for (const lower of nights) {
    const night = await fire(lower, plan);
    found.push(night.outcome + (needsAlert(night) ? '!' : ''));
  }
  return found.join(' ');
}

test('a slow decline alerts once it passes the limit, and once only, until it is accepted', async () => {
  const first = await fire(0);
  expect(await outcomes([0.005, 0.01, 0.015, 0.02])).toBe('passed passed passed passed');
  const fallen = await fire(0.025);
  expect(fallen).toMatchObject({
    outcome: 'regression',
    repeats: undefined,
    rows: `/runs/${fallen.run}/comparison`,
    findings: [
      expect.stringContaining(`on words, against its best level (in ${first.run}): the score fell from`),
    ],
  });
  expect((await readComparison(store, fallen.run))!.results).toMatchObject([
    { verdict: 'passed' },
    { verdict: 'regression', level: true, baseRun: first.run },
  ]);
  expect(await fire(0.04)).toMatchObject({ outcome: 'regression', repeats: fallen.run });
  expect(await fire(0.055)).toMatchObject({ outcome: 'regression', repeats: fallen.run });
  await acceptNight(store, await nightToAccept(store, 'nightly'));
  expect(await outcomes([0.055, 0.07, 0.085])).toBe('passed passed regression!');
});

test('a second fall alerts again, and so does one after a recovery', async () => {
  expect(await outcomes([0, 1, 1, 2, 0, 2])).toBe(
    'first regression! regression regression! passed regression!',
  );
});

test('under a baseline too, one fall alerts once', async () => {
  const plan = { baseline: (await fire(0)).run };
  expect(await outcomes([1, 1, 2, 2], plan)).toBe('regression! regression regression! regression');
});

test("one task's decline is not hidden by another's gains, nor by another's standing fall", async () => {
  expect(
    await outcomes([
      [0, 0],
      [0.015, -1],
      [0.03, -2],
      [0.03, -1.985],
      [0.03, -1.97],
    ]),
  ).toBe('first passed regression! regression regression!');
});

test('the usual movement becomes chance, and a larger fall still alerts', async () => {
  expect(await outcomes([0, 0.1, 0, 0.1, 0, 0.1, 0, 1])).toBe(
    'first regression! passed regression! passed inconclusive passed regression!',
  );
});

test('a night whose comparison failed is no base, unless it is accepted', async () => {
  const first = await fire(0);
  await writeNight(store, { ...(await fire(1)), stored: undefined, outcome: 'failed' } as any);
  await store.objects.remove(`v1/runs/${(await nightToAccept(store, 'nightly')).run}/comparison.json`);
  const next = await fire(1);
  expect(next).toMatchObject({ outcome: 'regression', base: first.run, repeats: undefined });
  await writeNight(store, { ...next, stored: undefined, outcome: 'failed' } as any);
  await acceptNight(store, next);
  expect(await fire(1)).toMatchObject({ outcome: 'passed', base: next.run });
});

test('keep and gc spare the best level, and where it is removed the next best takes its place', async () => {
  const catalog = catalogOf(store);
  const nights: any[] = [];
  for (const lower of [0.01, 0, 0.01, 0.015, 0.025]) {
    nights.push(await fire(lower));
    await removeOldNights(catalog, nights.at(-1), 1);
    await gc({ store: store.location, grace: 0 });
  }
  expect(nights[4].outcome).toBe('regression');
  expect(await catalog.ids()).toEqual([nights[1].run, nights[4].run]);
  await removeRuns(catalog, [nights[1].run]);
  expect(await outcomes([0.04, 0.055])).toBe('passed regression!');
  await acceptNight(store, nights[4]);
  await gc({ store: store.location, grace: 0 });
  expect(await acceptedNights(store, 'nightly')).toEqual([nights[4].run]);
});

test('a history of the second release goes on: its best night is the level, and its lost alert is sent', async () => {
  /** As that release stored it, which held each night to the last alone. */
  const old = async (lower, fields) => {
    const { schedule, run, firedAt, base } = await fire(lower);
    const comparison: any = await readComparison(store, run);
    const regression = fields.outcome === 'regression';
    const results = [{ ...comparison?.results[0], verdict: undefined, checks: undefined, regression }];
    if (comparison)
      await writeComparison(store, {
        ...comparison,
        errorRate: undefined,
        pooled: undefined,
        verdict: fields.outcome,
        results,
      });
    await writeNight(store, { schedule, run, firedAt, base, findings: [], ...fields });
  };
  await old(0, { outcome: 'first' });
  for (const lower of [0.015, 0.03]) await old(lower, { outcome: 'passed' });
  await old(1, { outcome: 'regression', webhook: { posted: false, error: 'The webhook answered 503.' } });
  expect(await outcomes([1, 1])).toBe('regression! regression');
});

test('with no completed night there is nothing to accept', async () => {
  await inventNight(store, 1, [{ ...words(0), fails: true }]);
  await expect(nightToAccept(store, 'nightly')).rejects.toThrow('no completed night to accept');
});
