import { taskName } from '../lib/analysis/results.js';
import type { ModelPair } from '../lib/comparison/comparison.js';
import { modelName, type Prompt } from '../lib/config/types.js';
import type { Sample } from '../lib/datasets/sample.js';
import { ExplainedError, InputError } from '../lib/errors.js';
import { Store } from '../lib/store/store.js';
import { detectableFalls, type DetectableFall } from '../runs/nightly/detects.js';
import { nightOf } from '../runs/nightly/night.js';
import { writeSchedule } from '../runs/nightly/stored-schedule.js';
import { outdatedSchedule } from '../runs/nightly/upgrade.js';
import type { Spec } from '../runs/spec/spec.js';
import { endOutdatedFirings } from './temporal/outdated.js';
import { entryOf, storedNight, type ScheduleEntry } from './temporal/schedule-entry.js';
import { allSchedules, openSchedule, soon, withScheduleServer } from './temporal/schedules.js';

/** A schedule with what it can detect in each task. */
export interface SetSchedule extends ScheduleEntry {
  detects: DetectableFall[];
}

/** A schedule with what is frozen in it. */
export interface ScheduleDetails extends SetSchedule {
  /** The file that it was read from. Null where that is not recorded. */
  config: string | null;
  models: string[];
  tasks: { task: string; source: string; examples: number; prompts: number }[];
  fresh: boolean;
  pairs: ModelPair[] | null;
  maxHours: number;
}

export function showSchedule(name: string): Promise<ScheduleDetails> {
  return withScheduleServer(async (client) => {
    const schedule = await openSchedule(client, name);
    const { plan } = schedule;
    const store = await Store.openShared(plan.store);
    const { models, tasks, fresh = false } = await store.getBlob<Spec>(plan.spec);
    const described = tasks.map(async ({ name: task, language, seed, sample, prompts }) => {
      const { source, rows } = await store.getBlob<Sample>(sample);
      const { length } = await store.getBlob<Prompt[]>(prompts);
      return {
        task: taskName({ task, language: language?.code, seed }),
        source,
        examples: rows.length,
        prompts: length,
      };
    });
    return {
      ...(await entryOf(client, schedule)),
      detects: await detectableFalls(store, plan),
      config: plan.source?.file ?? null,
      models: models.map(modelName),
      tasks: await Promise.all(described),
      fresh,
      pairs: plan.rules.pairs ?? null,
      maxHours: plan.maxHours,
    };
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
  return withScheduleServer(async (client) =>
    Promise.all((await allSchedules(client)).map((schedule) => entryOf(client, schedule))),
  );
}

/** Fires a schedule now, paused or not, unless its last firing is still running. */
export function triggerSchedule(name: string): Promise<Triggered> {
  return withScheduleServer(async (client) => {
    const { info: before, plan, outdated } = await openSchedule(client, name);
    if (outdated) throw new InputError(outdatedSchedule(name));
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
    const schedule = await openSchedule(client, name);
    // A store that is out of reach only goes on keeping what the schedule needed.
    const store = await Store.openShared(schedule.plan.store).catch(() => undefined);
    await endOutdatedFirings(client, store, schedule);
    await client.schedule.getHandle(name).delete();
    if (store) await writeSchedule(store, { name, plans: [] }).catch(() => undefined);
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
