// The store's part in moving a schedule of an earlier release to today's workers.
import type { NightName } from '../../lib/store/keys.js';
import { unlessDamaged, type Store } from '../../lib/store/store.js';
import type { Catalog } from '../catalog/catalog.js';
import { nightsIn, readNight, writeNight, type NightPlan } from './night.js';

export function outdatedSchedule(name: string): string {
  return `The schedule ${name} is an earlier release's, and fires no night until you run \`spellsweep schedule update ${name}\`.`;
}

/** Gives each night that doesn't name its config the schedule's, which could not be changed then. */
export async function recordConfigs(store: Store, { schedule, spec }: NightPlan): Promise<void> {
  for (const name of await nightsIn(store, schedule)) {
    const night = await readNight(store, name).catch(unlessDamaged);
    if (night && !night.config) await writeNight(store, { ...night, config: spec });
  }
}

/** Records that a running night was stopped, so that `resume` judges it. Says whether it has a run to resume. */
export async function cancelNight(catalog: Catalog, name: NightName): Promise<boolean> {
  const { store } = catalog;
  const night = await readNight(store, name).catch(unlessDamaged);
  if (night?.outcome !== 'running') return false;
  await writeNight(store, { ...night, outcome: 'cancelled' });
  const run = await catalog.find(name.run).catch(unlessDamaged);
  if ((await run?.read('status').catch(unlessDamaged))?.state === 'running')
    await run?.setStatus({ state: 'cancelled' });
  return run !== undefined;
}
