import { InputError } from '../../lib/errors.js';
import { distinct } from '../../lib/lists.js';
import { unlessDamaged } from '../../lib/store/store.js';
import { unreadableCause, type Catalog } from '../catalog/catalog.js';
import { stateOf, type AskServer, type Standing } from '../catalog/state.js';
import { acceptedNights, canBeBase } from '../nightly/accepted.js';
import { keepInHistory } from '../nightly/history.js';
import { earlierRuns, readNight, type Night, type NightPlan } from '../nightly/night.js';
import { storedSchedules } from '../nightly/stored-schedule.js';

/** Forgets runs, or none if any must stay. Gives their ids. */
export async function removeRuns(
  catalog: Catalog,
  idsOrNames: string[],
  askServer: AskServer,
): Promise<string[]> {
  // An unset shell variable must not stand for the latest run.
  if (idsOrNames.includes(''))
    throw new InputError(`Name the run to remove. ${catalog.store.command('runs')} lists them.`);
  const known = await catalog.ids();
  const found = [];
  // A damaged run can't be opened, and is removed by its id.
  for (const written of idsOrNames)
    found.push(known.includes(written) ? written : (await catalog.open(written)).id);
  const ids = distinct(found);
  const schedules = await plansIn(catalog);
  for (const id of ids) {
    const reason = await reasonToStay(catalog, id, schedules, askServer);
    if (reason) throw new InputError(`Nothing was removed. ${reason}`);
  }
  for (const id of ids) await forget(catalog, id);
  return ids;
}

/** Forgets all but a schedule's last `keep` runs, up to this night's. The next night's base and best levels stay too. */
export async function removeOldNights(catalog: Catalog, night: Night, keep: number): Promise<void> {
  const stored = new Set(await catalog.ids(`${night.schedule}-`));
  const ids = [night.run, ...(await earlierRuns(catalog.store, night))].filter((id) => stored.has(id));
  const schedules = await plansIn(catalog);
  const needed = await basesAmong(catalog, night.schedule, ids);
  for (const id of ids.slice(keep))
    if (!needed.includes(id) && !(await reasonToStay(catalog, id, schedules))) await forget(catalog, id);
}

/** `ids` has the latest night first. */
async function basesAmong(catalog: Catalog, schedule: string, ids: string[]): Promise<string[]> {
  const accepted = await acceptedNights(catalog.store, schedule);
  for (const run of ids) {
    const night = await readNight(catalog.store, { schedule, run }).catch(unlessDamaged);
    if (
      night &&
      canBeBase({ ...night, accepted: accepted.includes(run) }) &&
      (await stateIn(catalog, run)) === 'completed'
    )
      return [run, ...(night.levels ?? [])];
  }
  return [];
}

async function plansIn({ store }: Catalog): Promise<NightPlan[]> {
  return (await storedSchedules(store)).flatMap(({ plans }) => plans);
}

async function stateIn(
  { store }: Catalog,
  id: string,
  askServer?: AskServer,
): Promise<Standing['state'] | 'damaged'> {
  const found = await stateOf({ store, id }, askServer).catch(unreadableCause);
  return found instanceof Error ? 'damaged' : found.state;
}

async function reasonToStay(
  catalog: Catalog,
  id: string,
  schedules: NightPlan[],
  askServer?: AskServer,
): Promise<string | undefined> {
  if ((await stateIn(catalog, id, askServer)) === 'running')
    return `The run ${id} is running. ${catalog.store.command('cancel', id)} stops it.`;
  const name = schedules.find(({ baseline }) => baseline === id)?.schedule;
  return (
    name &&
    `The run ${id} is the baseline of the schedule ${name}. Give that another, with \`spellsweep schedule update ${name} --baseline RUN\`.`
  );
}

async function forget(catalog: Catalog, id: string): Promise<void> {
  await keepInHistory(catalog.store, id).catch(unlessDamaged);
  await catalog.remove(id);
}
