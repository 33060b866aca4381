import path from 'node:path';
import type { Client } from '@temporalio/client';
import { matchFolders } from '../lib/config/folder-glob.js';
import { configFile, loadConfig } from '../lib/config/load.js';
import { resolveStore } from '../lib/config/store-address.js';
import { InputError } from '../lib/errors.js';
import type { OpenStore } from '../lib/store/leases.js';
import { Store, unlessDamaged } from '../lib/store/store.js';
import { withGrownPools } from '../runs/expand/configured.js';
import { catalogOf } from '../runs/kinds.js';
import { acceptNight, nightToAccept } from '../runs/nightly/accepted.js';
import { detectableFalls } from '../runs/nightly/detects.js';
import type { NightPlan } from '../runs/nightly/night.js';
import { planNights, scheduleSettings, type ScheduleOptions } from '../runs/nightly/prepare.js';
import { writeSchedule } from '../runs/nightly/stored-schedule.js';
import { recordConfigs } from '../runs/nightly/upgrade.js';
import type { Spec } from '../runs/spec/spec.js';
import { logOf, starting } from '../runs/start/options.js';
import { freeze, readingOf, type Prepared } from '../runs/start/snapshot.js';
import { expand } from './expand.js';
import type { SetSchedule } from './schedules.js';
import { endOutdatedFirings } from './temporal/outdated.js';
import { findWorkers, missingWorkerWarnings } from './temporal/pools.js';
import { entryOf } from './temporal/schedule-entry.js';
import {
  CRON_HELP,
  findSchedule,
  nameTaken,
  openSchedule,
  register,
  replace,
  scheduleNames,
  soon,
  withScheduleServer,
} from './temporal/schedules.js';

type Source = NonNullable<NightPlan['source']>;

/** Schedules a config's sweep. Its data and prompts are frozen now; its models are resolved at each firing. */
export async function createSchedule(config: string, options: ScheduleOptions): Promise<SetSchedule> {
  const settings = scheduleSettings(options);
  const name = settings.schedule;
  return withScheduleServer((client) =>
    starting(options, async ({ open }) => {
      if (await findSchedule(client, name)) throw nameTaken(name);
      const source = sourceOf(config, options);
      const { store, spec } = await read({ ...source, file: config }, options.store, options, open);
      const plan = await planNights(catalogOf(store), spec, { ...settings, source });
      await recorded(store, [], plan, async () => {
        await register(client, plan, options);
        await checkFires(client, plan, () => client.schedule.getHandle(name).delete());
      });
      await soon(async () => (await scheduleNames(client)).includes(name));
      await advise(client, spec, options);
      return {
        ...(await entryOf(client, await openSchedule(client, name))),
        detects: await detectableFalls(store, plan),
      };
    }),
  );
}

/**
 * Changes what is given, and keeps the rest, with the schedule's history. A night that is running goes on as it was.
 * It writes the whole schedule again, so it is also the migration of an earlier release's.
 */
export function updateSchedule(
  name: string,
  config: string | undefined,
  changes: Partial<Omit<ScheduleOptions, 'name'>>,
): Promise<SetSchedule> {
  return withScheduleServer((client) =>
    starting(changes, async (start) => {
      const { plan: old, cron, spec: times, outdated } = await openSchedule(client, name);
      const before = { cron, timezone: times.timezone };
      const kept = { ...old, ...old.rules, ...before, webhook: old.webhook ?? false };
      const options = {
        ...kept,
        ...withoutUndefined(changes),
        store: old.store.location,
        name,
      } as ScheduleOptions;
      const settings = scheduleSettings(options);
      if (changes.store !== undefined && resolveStore(changes.store) !== old.store.location) {
        throw new InputError(
          `The history of ${name} is in ${old.store.location}. For another store, delete the schedule and create it again.`,
        );
      }
      const store = await start.hold(await Store.openShared(old.store));
      if (outdated) await recordConfigs(store, old);
      const source = changedSource(old, config, changes);
      if (source) logOf(changes).info(`Freezing ${source.file} as it is now.`);
      const { spec } = source
        ? await read(source, store.location, options, () => Promise.resolve(store))
        : { spec: await frozenSpec(store, old) };
      const plan = await planNights(catalogOf(store), spec, { ...settings, source: source ?? old.source });
      await recorded(store, [old], plan, async () => {
        await replace(client, plan, options);
        await checkFires(client, plan, () => replace(client, old, before));
      });
      for (const run of await endOutdatedFirings(client, store, await openSchedule(client, name)))
        logOf(changes).warn(
          `An earlier release began the night ${run}. ${store.command('resume', run)} finishes it.`,
        );
      if (source) await advise(client, spec, options);
      return {
        ...(await entryOf(client, await openSchedule(client, name))),
        detects: await detectableFalls(store, plan),
      };
    }),
  );
}

export interface Accepted {
  name: string;
  /** The night that is now the level. */
  run: string;
  /** Whether it took the place of a fixed baseline. */
  isBaseline: boolean;
}

/** Makes the last completed night the level, so that no later night is held to anything before it. */
export async function acceptLastNight(name: string): Promise<Accepted> {
  const { plan } = await withScheduleServer((client) => openSchedule(client, name));
  const store = await Store.openShared(plan.store);
  const night = await nightToAccept(store, name);
  if (plan.baseline) await updateSchedule(name, undefined, { baseline: night.run });
  await acceptNight(store, night);
  return { name, run: night.run, isBaseline: plan.baseline !== undefined };
}

async function frozenSpec(store: Store, { schedule, spec }: NightPlan): Promise<Spec> {
  const found = await store.getBlob<Spec>(spec).catch(unlessDamaged);
  if (found) return found;
  throw new InputError(
    `The store has lost the config of ${schedule}. Name it, as in \`spellsweep schedule update ${schedule} CONFIG\`.`,
  );
}

function withoutUndefined<T extends object>(given: T): Partial<T> {
  return Object.fromEntries(Object.entries(given).filter(([, value]) => value !== undefined)) as Partial<T>;
}

function sourceOf(file: string, { examples, models, tasks }: Partial<ScheduleOptions>): Source {
  return { file: path.resolve(configFile(file)), ...withoutUndefined({ examples, models, tasks }) };
}

/** Undefined where the frozen config stays. */
function changedSource(
  old: NightPlan,
  config: string | undefined,
  changes: Partial<ScheduleOptions>,
): Source | undefined {
  if ((config ?? changes.examples ?? changes.models ?? changes.tasks) === undefined) return undefined;
  const file = config ?? old.source?.file;
  if (file) return { ...old.source, ...sourceOf(file, changes) };
  throw new InputError(
    `--examples, --models and --tasks need the config. Name it, as in \`spellsweep schedule update ${old.schedule} CONFIG\`.`,
  );
}

async function read(
  { file, ...overrides }: Source,
  store: string | undefined,
  options: ScheduleOptions,
  open: OpenStore,
): Promise<Prepared> {
  const config = await withGrownPools(await loadConfig(file, { ...overrides, store }), options, expand);
  return freeze(config, readingOf(options), open);
}

/** While Temporal may have either plan, the store keeps what both need. */
async function recorded(
  store: Store,
  old: NightPlan[],
  plan: NightPlan,
  apply: () => Promise<void>,
): Promise<void> {
  const record = (plans: NightPlan[]) => writeSchedule(store, { name: plan.schedule, plans });
  await record([...old, plan]);
  await apply().catch(async (error: unknown) => {
    if (error instanceof InputError) await record(old);
    throw error;
  });
  await record([plan]);
}

async function checkFires(
  client: Client,
  { schedule, cron }: NightPlan,
  undo: () => Promise<void>,
): Promise<void> {
  if ((await openSchedule(client, schedule)).info.nextActionTimes.length > 0) return;
  await undo();
  throw new InputError(`--cron "${cron}" names no time in the future. ${CRON_HELP}`);
}

async function advise(client: Client, spec: Spec, options: ScheduleOptions): Promise<void> {
  const log = logOf(options);
  const pools = spec.models.map(({ pool }) => pool);
  for (const warning of missingWorkerWarnings(await findWorkers(client, pools))) log.warn(warning);
  for (const glob of spec.models.filter((model) => model.isGlob && matchFolders(model).length === 0))
    log.warn(`No folder on this machine matches ${glob.id} yet. Each night looks again, on the workers.`);
  if (!spec.fresh)
    log.info('An unchanged model reuses its cells. Set `fresh: true` to score it every night.');
}
