import { modelName, type ModelConfig } from '../lib/config/types.js';
import { Start } from '../lib/store/leases.js';
import { workflowIdOf } from '../runs/catalog/run.js';
import { removeOldNights } from '../runs/cleanup/remove.js';
import { catalogOf } from '../runs/kinds.js';
import { beginNight } from '../runs/nightly/begin.js';
import { findFinished } from '../runs/nightly/judge.js';
import { endNight, nightOf, type Firing, type Night, type NightPlan } from '../runs/nightly/night.js';
import { postAlert, webhookAddress } from '../runs/nightly/webhook.js';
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
  /** Posts an alert if one is due. On other nights it still fails where the address is missing. */
  alert(variable: string, night: Night): Promise<{ posted: boolean }>;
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
      const { run, night } = await Start.during({}, async (start) =>
        beginNight(catalogOf(await start.hold(store)), plan, named, matches),
      );
      return run ? workflowIdOf(run) : night;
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

    async alert(variable, night) {
      const posted = night.outcome === 'regression' || night.outcome === 'failed';
      if (posted) await postAlert(variable, night);
      else webhookAddress(variable);
      return { posted };
    },

    async recordNight(plan, night) {
      const store = await stores.open(plan.store);
      await endNight(store, night);
      // The sweep wrote its report before the night had an outcome.
      const found = await findFinished(catalogOf(store), night.run);
      if (found) await storeReport(found.run, found.summary);
      if (plan.keep) await removeOldNights(catalogOf(store), night, plan.keep);
    },
  };
}
