import { resolveStore } from '../lib/config/store-address.js';
import { InputError } from '../lib/errors.js';
import { distinct } from '../lib/lists.js';
import { Store } from '../lib/store/store.js';
import { collect, type Collected, type GcOptions } from '../runs/cleanup/collect.js';
import { removeRuns } from '../runs/cleanup/remove.js';
import { catalogOf } from '../runs/kinds.js';
import { nightsIn } from '../runs/nightly/night.js';
import { storedSchedules } from '../runs/nightly/stored-schedule.js';
import { outdatedSchedule } from '../runs/nightly/upgrade.js';
import { logOf, type StoreOptions } from '../runs/start/options.js';
import { configuredTemporal, withClient } from './temporal/connection.js';
import { askServer } from './temporal/server-state.js';
import { allSchedules } from './temporal/schedules.js';

/** Forgets runs, each given by its id or as the latest of a name. `gc` then frees their cells. */
export async function rm(idsOrNames: string[], options: StoreOptions = {}): Promise<{ removed: string[] }> {
  const store = await Store.open(resolveStore(options.store));
  // Any of the runs may be its baseline.
  const [unknown] = await unknownTo(store, (await schedulesOnServer(store)) ?? []);
  if (unknown) throw new InputError(`Nothing was removed. ${outdatedSchedule(unknown)}`);
  return { removed: await removeRuns(catalogOf(store), idsOrNames, askServer) };
}

/** Deletes the files that no run and no schedule needs. */
export async function gc(options: GcOptions = {}): Promise<Collected> {
  const store = await Store.open(resolveStore(options.store));
  const onServer = await schedulesOnServer(store).catch(() => undefined);
  const unknown = await unknownTo(store, onServer ?? (await nightsIn(store)).map(({ schedule }) => schedule));
  const unsure = onServer ? '' : ' If it is deleted, repeat gc with TEMPORAL_ADDRESS set to its server.';
  for (const name of unknown)
    logOf(options).warn(`Only shards are deleted. ${outdatedSchedule(name)}${unsure}`);
  return collect(catalogOf(store), options, askServer, unknown.length > 0);
}

/** Undefined where no server is configured. */
async function schedulesOnServer(store: Store): Promise<string[] | undefined> {
  const target = configuredTemporal();
  const schedules = target && (await withClient(target, allSchedules));
  return schedules?.filter(({ plan }) => plan.store.id === store.ref.id).map(({ plan }) => plan.schedule);
}

/** The schedules whose needs the store can't tell, since it has no record of them. */
async function unknownTo(store: Store, schedules: string[]): Promise<string[]> {
  const recorded = await storedSchedules(store);
  return distinct(schedules).filter((schedule) => recorded.every(({ name }) => name !== schedule));
}
