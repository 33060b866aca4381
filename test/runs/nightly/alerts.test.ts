import { afterEach, beforeEach, expect, test, vi } from 'vitest';
import { gc } from '../../../client/cleanup.js';
import { Store } from '../../../lib/store/store.js';
import { acceptedNights } from '../../../runs/nightly/accepted.js';
import { alertState, deliverAlerts, keepAlert, waitingAlerts } from '../../../runs/nightly/alerts.js';
import { readNight, writeNight } from '../../../runs/nightly/night.js';
import { inPackage, readJson } from '../../release/released.js';
import { startWebhook } from '../../support/webhook.js';
import { workspace, writeFiles } from '../../support/workspace.js';

const VARIABLE = 'SPELLSWEEP_WEBHOOK_TEST';
const nightOn = (day, outcome = 'regression'): any => ({
  schedule: 'n',
  run: `n-${day}`,
  outcome,
  findings: [`Day ${day}.`],
});

let store, hook, answers;
beforeEach(async () => {
  [store, hook] = [await Store.openOrCreate(workspace()), await startWebhook(() => answers.shift())];
  vi.stubEnv(VARIABLE, hook.address);
});
afterEach(() => (vi.unstubAllEnvs(), hook.stop()));

const deliver = (...statuses) => ((answers = statuses), deliverAlerts(store, 'n', VARIABLE));
const waiting = async () => (await waitingAlerts(store, 'n')).map(({ run }) => run);

test('alerts outlast an outage and gc, and are then delivered once, in their order', async () => {
  const nights = [nightOn(1), nightOn(2, 'failed'), nightOn(3, 'passed')];
  for (const night of nights) {
    if (night.outcome !== 'passed') await keepAlert(store, night);
    const error = await deliver(503).catch((cause) => cause);
    await writeNight(store, { ...night, webhook: await alertState(store, night, error) });
  }
  await gc({ store: store.location, grace: 0 });
  const states = () => Promise.all(nights.map(async (night) => (await readNight(store, night))!.webhook));
  const error = `The webhook in ${VARIABLE} answered 503.`;
  expect(await states()).toEqual([
    ...[1, 2].map(() => ({ posted: false, waiting: true, error })),
    { posted: false, error },
  ]);
  hook.posts.length = 0;
  await deliver(200, 200);
  await deliver();
  expect(hook.posts.map(({ run, event }) => `${run} ${event}`)).toEqual(['n-1 regression', 'n-2 failed']);
  expect(await states()).toEqual([{ posted: true }, { posted: true }, { posted: false }]);
  expect(await waiting()).toEqual([]);
});

test('an alert that is refused stays, and holds up no other', async () => {
  for (const day of [1, 2]) await keepAlert(store, nightOn(day));
  await expect(deliver(413, 200)).rejects.toThrow('answered 413');
  expect(await waiting()).toEqual(['n-1']);
  vi.stubEnv(VARIABLE, '');
  await expect(deliver()).rejects.toThrow('is not set');
  expect(await waiting()).toEqual(['n-1']);
});

test('the first format of an alert and of the accepted nights still opens', async () => {
  writeFiles(store.location, readJson(inPackage('test/fixtures/nightly/alert-v1.json')));
  await deliver(200);
  expect(hook.posts).toMatchObject([
    { event: 'regression', text: expect.stringMatching(/fell by 5\.0%.*\nRows: \/runs\/n-20270102/s) },
  ]);
  expect(await acceptedNights(store, 'n')).toEqual(['n-20270101-030000-81c0']);
});
