import path from 'node:path';
import { MockActivityEnvironment } from '@temporalio/testing';
import { parseHTML } from 'linkedom';
import { beforeEach, expect, onTestFinished, test, vi } from 'vitest';
import { createNightlyActivities } from '../../../activities/nightly.js';
import { Stores } from '../../../activities/stores.js';
import { gc } from '../../../client/cleanup.js';
import { readHistory, readReport } from '../../../client/results.js';
import { range, sumOf } from '../../../lib/lists.js';
import { catalogOf } from '../../../runs/kinds.js';
import { nightOf, readNight, writeNight } from '../../../runs/nightly/night.js';
import { planNights, scheduleSettings } from '../../../runs/nightly/prepare.js';
import { judgeIfResumed } from '../../../runs/nightly/resumed.js';
import { readSchedule, writeSchedule } from '../../../runs/nightly/stored-schedule.js';
import { prepareSweep } from '../../../runs/start/snapshot.js';
import { inventNight } from '../../fixtures/nightly/invented-nights.js';
import { readJson, inPackage } from '../../release/released.js';
import { PROMPTS, ticketSweep } from '../../support/tickets.js';
import { startWebhook } from '../../support/webhook.js';
import { workspace, writeFiles } from '../../support/workspace.js';
import { finish } from '../cleanup/stored-sweep.js';

let cwd, store, nights, day;
beforeEach(() => void ([cwd, nights, day] = [workspace(), createNightlyActivities(new Stores()), 0]));

async function planFor(models, config = {}, options = {}) {
  writeFiles(cwd, ticketSweep(models, { store: 'store', fresh: true, ...config }));
  const prepared = await prepareSweep(path.join(cwd, 'sweep.yaml'), {});
  store = prepared.store;
  const settings = scheduleSettings({ name: 'nightly', cron: '0 3 * * *', ...options });
  const plan = await planNights(catalogOf(store), prepared.spec, settings);
  await writeSchedule(store, { name: 'nightly', plans: [plan] });
  return plan;
}

/** Takes the workflow's steps. A night that is `cancelled` scores nothing. */
async function fire(plan, cancelled = false) {
  const time = new Date(Date.UTC(2027, 0, ++day, 3)).toISOString().replace('.000', '');
  const named = nightOf('nightly', { workflowId: `nightly-${time}`, firstExecutionRunId: time });
  await new MockActivityEnvironment().run(nights.beginNight, plan, named);
  const run = (await catalogOf(store).find(named.run))!;
  await (cancelled ? run.setStatus({ state: 'cancelled' }) : finish(run));
  const night = cancelled ? { ...named, outcome: 'cancelled' } : await nights.judgeNight(plan, named);
  await nights.recordNight(plan, night);
  return night;
}

const firstPlot = async () =>
  parseHTML(await readReport('nightly', { store: store.location })).document.querySelector('#history svg')!;

test('over twelve nights with keep and gc, only the history grows, and it has them all', async () => {
  const plan = await planFor(['a/one'], {}, { keep: 3 });
  const sizes: number[] = [];
  while (sizes.length < 12) {
    await fire(plan);
    await gc({ store: store.location, grace: 0 });
    const files = await store.objects.inventory('v1/');
    sizes.push(sumOf(files, ({ key, bytes }) => (/^v1\/(nights|removed)\/|report/.test(key) ? 0 : bytes)));
  }
  expect(await catalogOf(store).ids()).toHaveLength(3);
  expect(sizes[11]).toBeLessThan(1.01 * sizes[4]);
  const history = await readHistory('nightly', { store: store.location });
  expect(history.map(({ outcome }) => outcome)).toEqual(['first', ...range(11).map(() => 'passed')]);
  expect(new Set(history.map(({ results }) => results[0].accuracy)).size).toBe(1);
  expect((await firstPlot()).querySelectorAll('circle')).toHaveLength(12);
});

test('keep spares the baseline, and the last completed night', async () => {
  const plan = await planFor(['a/one'], {}, { keep: 1 });
  const first = await fire(plan);
  const stopped = [await fire(plan, true), await fire(plan, true)];
  expect(await catalogOf(store).ids()).toEqual([first.run, stopped[1].run]);
  const anchored = await planFor(['a/one'], {}, { keep: 1, baseline: first.run });
  const later = [await fire(anchored), await fire(anchored)];
  expect(await catalogOf(store).ids()).toEqual([first.run, later[1].run]);
});

test('after a change of config, a night is compared on what it shares, or is a new start', async () => {
  const outcomes = [await fire(await planFor(['a/one', 'a/two', 'a/three']))];
  for (const [models, task] of [
    [['a/one', 'a/four'], { prompts: PROMPTS.slice(1) }],
    [['a/one', 'a/four'], { prompts: PROMPTS.slice(1) }],
    [['a/one'], { prompts: PROMPTS.slice(0, 1) }],
    [['a/five'], { prompts: PROMPTS.slice(0, 1) }],
  ])
    outcomes.push(await fire(await planFor(models, { task })));
  expect(
    outcomes.map(({ outcome, findings, notes }) => [outcome, findings, notes?.[0].split('. ')[1]]),
  ).toEqual([
    ['first', [], undefined],
    ['passed', [], 'Only what the two share is compared.'],
    ['passed', [], undefined],
    ['first', [], 'The two share nothing, so this is a new start.'],
    ['first', [], 'The two share nothing, so this is a new start.'],
  ]);
  expect((await firstPlot()).querySelectorAll('line[aria-label="change of config"]')).toHaveLength(3);
});

test('a resumed night is judged, and its regression is posted', async () => {
  const hook = await startWebhook(() => 200);
  onTestFinished(hook.stop);
  vi.stubEnv('SPELLSWEEP_WEBHOOK_URL', hook.address);
  await planFor(['a/one']);
  const words = { labels: [], examples: 12 };
  const better = await inventNight(store, 1, [words], {}, false);
  const { stored: run, ...stopped } = await inventNight(store, 2, [{ ...words, lower: 1 }], {}, false);
  await writeNight(store, { ...stopped, outcome: 'cancelled' });
  await judgeIfResumed(catalogOf(store), run);
  await judgeIfResumed(catalogOf(store), run);
  expect(await readNight(store, stopped)).toMatchObject({
    outcome: 'regression',
    base: better.run,
    webhook: { posted: true },
  });
  expect(hook.posts).toMatchObject([{ event: 'regression', run: stopped.run }]);
});

test("the first format of a schedule's record, of a removed night and of its mark still opens", async () => {
  await planFor(['a/one']);
  const files = readJson(inPackage('test/fixtures/nightly/removed-v1.json'));
  writeFiles(store.location, files);
  const [night] = await readHistory('old', { store: store.location });
  expect(night).toMatchObject({ outcome: 'first', results: [{ model: 'a/one', accuracy: 0.25 }] });
  expect(await catalogOf(store).wasRemoved(night.run)).toBe(true);
  expect(await readSchedule(store, 'old')).toMatchObject({ plans: [{ keep: 7, cron: '0 3 * * *' }] });
});
