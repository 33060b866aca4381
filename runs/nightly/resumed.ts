import { comparisonRules } from '../../lib/comparison/comparison.js';
import { InputError } from '../../lib/errors.js';
import { unlessDamaged } from '../../lib/store/store.js';
import type { Catalog } from '../catalog/catalog.js';
import type { Run } from '../catalog/run.js';
import { storeReport } from '../results/publish.js';
import { alertState, deliverAlerts, keepAlert, needsAlert } from './alerts.js';
import { judgeNight } from './judge.js';
import { nightNamed, readNight, writeNight, type Night } from './night.js';
import { readSchedule } from './stored-schedule.js';
import { withEventsWritten } from './tensorboard.js';

/** Judges a failed or cancelled night that `resume` has completed, by its schedule's present settings. */
export async function judgeIfResumed(catalog: Catalog, run: Run): Promise<void> {
  const { store } = catalog;
  const name = nightNamed(run.id);
  const ended = name && (await readNight(store, name).catch(unlessDamaged));
  if (ended?.outcome !== 'failed' && ended?.outcome !== 'cancelled') return;
  const summary = await run.summary();
  if (summary.state !== 'completed') return;
  const plan = (await readSchedule(store, ended.schedule).catch(unlessDamaged))?.plans.at(-1);
  const begun = {
    ...ended,
    base: undefined,
    notes: undefined,
    webhook: undefined,
    repeats: undefined,
    rows: undefined,
  };
  // The last judgement's notes would be repeated.
  await writeNight(store, begun);
  const night = await judgeNight(catalog, plan ?? { rules: comparisonRules({}) }, begun).catch(
    (error: unknown): Night => {
      if (!(error instanceof InputError)) throw error;
      return { ...begun, outcome: 'failed', findings: [`The comparison failed. ${error.message}`] };
    },
  );
  // The next night is compared with this one, so nothing else would tell of its fall.
  if (night.outcome === 'regression' && needsAlert(night) && plan?.webhook) {
    await keepAlert(store, night);
    const error = await deliverAlerts(store, night.schedule, plan.webhook).catch((cause: unknown) => cause);
    night.webhook = await alertState(store, night, error);
  }
  await writeNight(store, await withEventsWritten(store, night, plan ?? {}, summary));
  await storeReport(run, summary);
}
