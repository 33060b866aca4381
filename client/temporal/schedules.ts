import { setTimeout as sleep } from 'node:timers/promises';
import {
  ScheduleAlreadyRunning,
  ScheduleNotFoundError,
  type Client,
  type ScheduleDescription,
  type ScheduleOptions as TemporalOptions,
} from '@temporalio/client';
import { CONTROL_QUEUE, isOutdated } from '../../activities/queues.js';
import { ExplainedError, InputError } from '../../lib/errors.js';
import { hashValue } from '../../lib/hash.js';
import { suggest } from '../../lib/wording.js';
import type { NightPlan } from '../../runs/nightly/night.js';
import { outdatedSchedule } from '../../runs/nightly/upgrade.js';
import { requiredTemporal, withClient } from './connection.js';

const WAIT_SECONDS = 10;

/** A night that the server was down for is made up in the morning, but not just before the next. */
const CATCH_UP = '12h';
export const CRON_HELP = 'Give minute, hour, day, month and weekday in quotes, as in --cron "0 3 * * *".';

/** Marks a schedule as spellsweep's. It can't be changed, so it has the cron text of the schedule's creation. */
export type ScheduleMemo = { spellsweep?: { cron: string } };

export interface Schedule extends ScheduleDescription {
  cron: string;
  plan: NightPlan;
  /** An earlier release wrote it, and no worker takes its firings until it is updated. */
  outdated: boolean;
}

export async function withScheduleServer<T>(work: (client: Client) => Promise<T>): Promise<T> {
  return withClient(
    requiredTemporal('Schedules live on a Temporal server that outlives this command.'),
    work,
  );
}

/** The namespace may hold other programs' schedules, which are neither shown nor touched. */
export async function scheduleNames(client: Client): Promise<string[]> {
  const names = [];
  for await (const { scheduleId, memo } of client.schedule.list()) {
    if ((memo as ScheduleMemo | undefined)?.spellsweep) names.push(scheduleId);
  }
  return names.sort();
}

export async function findSchedule(client: Client, name: string): Promise<Schedule | undefined> {
  try {
    const found = await client.schedule.getHandle(name).describe();
    const mark = (found.memo as ScheduleMemo | undefined)?.spellsweep;
    const plan = found.action.args?.[0] as NightPlan;
    return (
      mark && { ...found, cron: plan.cron ?? mark.cron, plan, outdated: isOutdated(found.action.taskQueue) }
    );
  } catch (error) {
    if (error instanceof ScheduleNotFoundError) return undefined;
    throw error;
  }
}

export async function allSchedules(client: Client): Promise<Schedule[]> {
  const found = await Promise.all((await scheduleNames(client)).map((name) => findSchedule(client, name)));
  // The list lags behind a deletion.
  return found.filter((schedule) => schedule !== undefined);
}

/** What to type for each schedule that has stopped firing. */
export async function scheduleWarnings(client: Client): Promise<string[]> {
  const outdated = (await allSchedules(client)).filter((schedule) => schedule.outdated);
  return outdated.map(({ scheduleId }) => outdatedSchedule(scheduleId));
}

export async function openSchedule(client: Client, name: string): Promise<Schedule> {
  const found = name && (await findSchedule(client, name));
  if (found) return found;
  const known = (await scheduleNames(client)).filter((other) => other !== name);
  const fix = known.length > 0 ? suggest(name, known) : '`spellsweep schedule create` makes one.';
  throw new InputError(`There is no schedule "${name}". ${fix}`);
}

/** Temporal applies a change to a schedule shortly after accepting it. Gives up quietly after a few seconds. */
export async function soon<T>(look: () => Promise<T | undefined | false>): Promise<T | undefined> {
  for (const deadline = Date.now() + WAIT_SECONDS * 1000; Date.now() < deadline; await sleep(100)) {
    const found = await look();
    if (found) return found;
  }
  return undefined;
}

export interface Times {
  cron: string;
  timezone?: string;
}

export function nameTaken(name: string): InputError {
  return new InputError(
    `There is already a schedule "${name}". Choose another --name, change it with \`spellsweep schedule update ${name}\`, ` +
      `or run \`spellsweep schedule delete ${name}\` first.`,
  );
}

export function register(client: Client, plan: NightPlan, times: Times): Promise<void> {
  const memo: ScheduleMemo = { spellsweep: { cron: times.cron } };
  return explained(
    times,
    client.schedule.create({ ...definition(plan, times), scheduleId: plan.schedule, memo }),
  );
}

/** A paused schedule stays paused. */
export async function replace(client: Client, plan: NightPlan, times: Times): Promise<void> {
  const handle = client.schedule.getHandle(plan.schedule);
  const updated = ({ state }: ScheduleDescription) => ({ ...definition(plan, times), state });
  await explained(times, handle.update(updated));
  const isApplied = async () => {
    const now = await openSchedule(client, plan.schedule);
    return !now.outdated && hashValue(now.plan) === hashValue(plan);
  };
  if (!(await soon(isApplied)))
    throw new ExplainedError(
      'Temporal has yet to apply the update. `spellsweep schedule show` shows when it has.',
    );
}

function definition(
  plan: NightPlan,
  { cron, timezone }: Times,
): Pick<TemporalOptions, 'spec' | 'action' | 'policies'> {
  return {
    spec: { cronExpressions: [cron], timezone },
    action: {
      type: 'startWorkflow',
      workflowType: 'nightly',
      workflowId: plan.schedule,
      taskQueue: CONTROL_QUEUE,
      args: [plan],
    },
    policies: { overlap: 'SKIP', catchupWindow: CATCH_UP },
  };
}

async function explained({ cron, timezone }: Times, request: Promise<unknown>): Promise<void> {
  try {
    await request;
  } catch (error) {
    if (error instanceof ScheduleAlreadyRunning) throw nameTaken(error.scheduleId);
    // The SDK's sign that the server refused the times.
    if (!(error instanceof TypeError)) throw error;
    throw new InputError(
      timezone && /time zone|location/i.test(error.message)
        ? `--timezone "${timezone}" is unknown. Give an IANA name, such as Europe/Paris or UTC.`
        : `--cron "${cron}" is not valid (${error.message}). ${CRON_HELP}`,
    );
  }
}
