import { matchFolders } from '../lib/config/folder-glob.js';
import { loadConfig } from '../lib/config/load.js';
import { ExplainedError, InputError } from '../lib/errors.js';
import { logOf, warnerOf } from '../runs/common/options.js';
import { freeze } from '../runs/common/snapshot.js';
import { catalogOf } from '../runs/kinds.js';
import { nightOf } from '../runs/nightly/night.js';
import { planNights, scheduleSettings, type ScheduleOptions } from '../runs/nightly/prepare.js';
import { findWorkers, missingWorkerWarnings } from './temporal/pools.js';
import { entryOf, storedNight, type ScheduleEntry } from './temporal/schedule-entry.js';
import {
  CRON_HELP,
  findSchedule,
  openSchedule,
  register,
  scheduleNames,
  soon,
  withScheduleServer,
} from './temporal/schedules.js';

/** Schedules a config's sweep. Its data and prompts are frozen now; its models are resolved at each firing. */
export async function createSchedule(config: string, options: ScheduleOptions): Promise<ScheduleEntry> {
  const settings = scheduleSettings(options);
  const name = settings.schedule;
  return withScheduleServer(async (client) => {
    const { store, spec } = await freeze(await loadConfig(config, options), warnerOf(options));
    await register(client, await planNights(catalogOf(store), spec, settings), options);
    const entry = await entryOf(client, await openSchedule(client, name));
    if (entry.next === null) {
      await client.schedule.getHandle(name).delete();
      throw new InputError(`--cron "${options.cron}" names no time in the future. ${CRON_HELP}`);
    }
    await soon(async () => (await scheduleNames(client)).includes(name));
    const pools = spec.models.map(({ pool }) => pool);
    for (const warning of missingWorkerWarnings(await findWorkers(client, pools)))
      logOf(options).warn(warning);
    for (const glob of spec.models.filter((model) => model.isGlob && matchFolders(model).length === 0))
      logOf(options).warn(
        `No folder on this machine matches ${glob.id} yet. Each night looks again, on the workers.`,
      );
    if (!spec.fresh)
      logOf(options).info('An unchanged model reuses its cells. Set `fresh: true` to score it every night.');
    return entry;
  });
}

export interface Triggered {
  name: string;
  /** False where the last firing was still running. */
  started: boolean;
  /** The new run, or else the one that is running. */
  run: string;
  store: string;
}

export function listSchedules(): Promise<ScheduleEntry[]> {
  return withScheduleServer(async (client) => {
    const entries = [];
    for (const name of await scheduleNames(client)) {
      // The list lags behind a deletion.
      const schedule = await findSchedule(client, name);
      if (schedule) entries.push(await entryOf(client, schedule));
    }
    return entries;
  });
}

/** Fires a schedule now, paused or not, unless its last firing is still running. */
export function triggerSchedule(name: string): Promise<Triggered> {
  return withScheduleServer(async (client) => {
    const { info: before, plan } = await openSchedule(client, name);
    // A trigger ignores the schedule's own policy, and by default overlaps.
    await client.schedule.getHandle(name).trigger('SKIP');
    const after = await soon(async () => {
      const { info } = await openSchedule(client, name);
      const handled = info.numActionsTaken + info.numActionsSkippedOverlap;
      return handled > before.numActionsTaken + before.numActionsSkippedOverlap && info;
    });
    const firing = after?.recentActions.at(-1)?.action.workflow;
    if (!after || !firing) {
      throw new ExplainedError(
        'Temporal has yet to act on the trigger. `spellsweep schedule list` shows when it has.',
      );
    }
    // So that `status` finds the run straight away.
    await soon(() => storedNight(plan, firing));
    const started = after.numActionsTaken > before.numActionsTaken;
    return { name, started, run: nightOf(name, firing).run, store: plan.store.location };
  });
}

/** A night that is running goes on. */
export function pauseSchedule(name: string): Promise<ScheduleEntry> {
  return setPaused(name, true);
}

export function resumeSchedule(name: string): Promise<ScheduleEntry> {
  return setPaused(name, false);
}

/** Its runs stay in the store, and a night that is running goes on. */
export function deleteSchedule(name: string): Promise<void> {
  return withScheduleServer(async (client) => {
    await openSchedule(client, name);
    await client.schedule.getHandle(name).delete();
  });
}

function setPaused(name: string, paused: boolean): Promise<ScheduleEntry> {
  return withScheduleServer(async (client) => {
    await openSchedule(client, name);
    const handle = client.schedule.getHandle(name);
    await (paused ? handle.pause() : handle.unpause());
    return entryOf(client, await openSchedule(client, name));
  });
}
