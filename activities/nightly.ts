import { Context } from '@temporalio/activity';
import { modelName, type ModelConfig } from '../lib/config/types.js';
import { Start } from '../lib/store/leases.js';
import { unlessDamaged } from '../lib/store/store.js';
import { newWorkflowId } from '../runs/catalog/state.js';
import { removeOldNights } from '../runs/cleanup/remove.js';
import { catalogOf } from '../runs/kinds.js';
import { alertState, deliverAlerts, keepAlert, needsAlert, waitingAlerts } from '../runs/nightly/alerts.js';
import { beginNight } from '../runs/nightly/begin.js';
import { findFinished } from '../runs/nightly/compare-night.js';
import { endNight, nightOf, type Firing, type Night, type NightPlan } from '../runs/nightly/night.js';
import { readSchedule } from '../runs/nightly/stored-schedule.js';
import { withEventsWritten } from '../runs/nightly/tensorboard.js';
import { postAlert } from '../runs/nightly/webhook.js';
import { storeReport } from '../runs/results/publish.js';
import type { Spec } from '../runs/spec/spec.js';
import { findFolders, type Match } from '../runs/start/globs.js';
import { analyse } from './analyses.js';
import { poolQueue } from './queues.js';
import type { Stores } from './stores.js';

export type { Match, Night, NightPlan };

export interface NightlyActivities {
  /** Needs no store, so that a night whose store is out of reach can still be named in an alert. */
  nameNight(schedule: string, firing: Firing): Promise<Night>;
  /** The plan's globs, each with what it matches on the control worker and the queue of its pool. */
  readGlobs(plan: NightPlan): Promise<{ glob: ModelConfig; matches: Match[]; queue: string }[]>;
  /** Records the night and creates its run. Gives the id for its workflow, or the night itself where it is `waiting`. */
  beginNight(plan: NightPlan, night: Night, matches?: Match[][]): Promise<string | Night>;
  judgeNight(plan: NightPlan, night: Night, present?: Match[][]): Promise<Night>;
  /** Stores the night's alert, if one is due. */
  keepAlert(plan: NightPlan, night: Night): Promise<void>;
  /** Posts the stored alerts. With none, it still fails where the address is missing. */
  deliverAlerts(plan: NightPlan): Promise<void>;
  /** The same between nights, by the schedule's present settings, and only if any wait. */
  deliverWaiting(plan: NightPlan): Promise<void>;
  alertState(plan: NightPlan, night: Night): Promise<NonNullable<Night['webhook']>>;
  /** For an alert that the store would not take. */
  postAlert(variable: string, night: Night): Promise<void>;
  /** Also forgets the runs of the nights that the plan doesn't keep. */
  recordNight(plan: NightPlan, night: Night): Promise<void>;
}

export function createNightlyActivities(stores: Stores): NightlyActivities {
  return {
    nameNight: (schedule, firing) => Promise.resolve(nightOf(schedule, firing)),

    async readGlobs(plan) {
      const { models } = await (await stores.open(plan.store)).getBlob<Spec>(plan.spec);
      const read = async (glob: ModelConfig) => ({
        glob,
        matches: await findFolders(glob),
        queue: poolQueue(glob.pool),
      });
      return Promise.all(models.filter(({ isGlob }) => isGlob).map(read));
    },

    async beginNight(plan, named, matches) {
      const store = await stores.open(plan.store);
      const firing = Context.current().info.workflowExecution?.workflowId;
      const { run, night } = await Start.during({}, async (start) =>
        beginNight(catalogOf(await start.hold(store)), plan, named, matches, firing),
      );
      return run ? newWorkflowId(run) : night;
    },

    async judgeNight(plan, night, present) {
      const run = await stores.run({ store: plan.store, run: night.run });
      return analyse(
        'judgeNight',
        run,
        plan,
        night,
        present?.flat().map(({ model }) => modelName(model)),
      );
    },

    async keepAlert(plan, night) {
      if (needsAlert(night)) await keepAlert(await stores.open(plan.store), night);
    },

    async deliverAlerts({ store, schedule, webhook }) {
      if (webhook) await deliverAlerts(await stores.open(store), schedule, webhook);
    },

    async deliverWaiting(plan) {
      const store = await stores.open(plan.store);
      const { schedule, webhook } =
        (await readSchedule(store, plan.schedule).catch(unlessDamaged))?.plans.at(-1) ?? plan;
      if (webhook && (await waitingAlerts(store, schedule)).length > 0)
        await deliverAlerts(store, schedule, webhook);
    },

    alertState: async (plan, night) => alertState(await stores.open(plan.store), night),
    postAlert,

    async recordNight(plan, night) {
      const store = await stores.open(plan.store);
      // Its time may have run out before its sweep began.
      const run = await catalogOf(store).find(night.run).catch(unlessDamaged);
      if ((await run?.read('status').catch(unlessDamaged))?.state === 'running')
        await run?.setStatus({ state: 'cancelled' });
      const found = await findFinished(catalogOf(store), night.run).catch(unlessDamaged);
      await endNight(store, await withEventsWritten(store, night, plan, found?.summary));
      // The sweep wrote its report before the night had an outcome.
      if (found) await storeReport(found.run, found.summary);
      if (plan.keep) await removeOldNights(catalogOf(store), night, plan.keep);
    },
  };
}
