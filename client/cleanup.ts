import { resolveStore } from '../lib/config/store-address.js';
import { Store } from '../lib/store/store.js';
import { collect, type Collected, type GcOptions } from '../runs/cleanup/collect.js';
import { removeRuns } from '../runs/cleanup/remove.js';
import { catalogOf } from '../runs/kinds.js';
import type { StoreOptions } from '../runs/start/options.js';
import { configuredTemporal, withClient } from './temporal/connection.js';
import { allSchedules } from './temporal/schedules.js';

/** Forgets runs, each given by its id or as the latest of a name. `gc` then frees their cells. */
export async function rm(idsOrNames: string[], options: StoreOptions = {}): Promise<{ removed: string[] }> {
  const store = await Store.open(resolveStore(options.store));
  // A schedule of the first release is known only to Temporal, until it next fires.
  const target = configuredTemporal();
  const schedules = target ? await withClient(target, allSchedules) : [];
  const plans = schedules.map(({ plan }) => plan).filter((plan) => plan.store.id === store.ref.id);
  return { removed: await removeRuns(catalogOf(store), idsOrNames, plans) };
}

/** Deletes the files that no run and no schedule needs. */
export async function gc(options: GcOptions = {}): Promise<Collected> {
  return collect(catalogOf(await Store.open(resolveStore(options.store))), options);
}
