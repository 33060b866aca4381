import {
  ApplicationFailure,
  WorkflowFailedError,
  WorkflowNotFoundError,
  type Client,
} from '@temporalio/client';
import { comparisonRules } from '../../lib/comparison/comparison.js';
import { Store, unlessDamaged } from '../../lib/store/store.js';
import { stateOf } from '../../runs/catalog/state.js';
import { acceptedNights } from '../../runs/nightly/accepted.js';
import { waitingAlerts } from '../../runs/nightly/alerts.js';
import { nightOf, readNight, type Firing, type Night, type NightPlan } from '../../runs/nightly/night.js';
import { causeOf } from '../../workflows/failures.js';
import { askServer } from './server-state.js';
import type { Schedule } from './schedules.js';

export interface ScheduleEntry {
  name: string;
  cron: string;
  timezone: string;
  paused: boolean;
  /** An earlier release wrote it, and it fires no night until it is updated. */
  outdated?: true;
  /** ISO 8601. Null while paused. */
  next: string | null;
  store: string;
  /** Null where each night is compared with the one before. */
  baseline: string | null;
  maxDrop: number;
  errorRate: number;
  /** The last night that was made the level. */
  accepted: string | null;
  /** The alerts that are undelivered, the oldest first. */
  waitingAlerts: Pick<Night, 'run' | 'outcome' | 'findings'>[];
  /** The variable that holds the address. */
  webhook: string | null;
  /** How many nights keep their runs. Null: all. */
  keep: number | null;
  /** The control worker's folder for TensorBoard's logs. */
  tensorboard: string | null;
  /** Firings that came while the last was running, and those that the server was down for. */
  skipped: number;
  missed: number;
  /** The latest firing. `unknown`: its store is out of reach, and Temporal has forgotten it. */
  last: (Omit<Night, 'outcome'> & { outcome: Night['outcome'] | 'unknown' }) | null;
}

export async function entryOf(client: Client, schedule: Schedule): Promise<ScheduleEntry> {
  const { scheduleId: name, cron, plan, spec, state, info } = schedule;
  const firing = info.recentActions.at(-1)?.action.workflow;
  const { accepted = [], waiting = [] } = (await storedState(plan)) ?? {};
  return {
    name,
    cron,
    timezone: spec.timezone ?? 'UTC',
    paused: state.paused,
    outdated: schedule.outdated || undefined,
    next: state.paused ? null : (info.nextActionTimes[0]?.toISOString() ?? null),
    store: plan.store.location,
    baseline: plan.baseline ?? null,
    maxDrop: plan.rules.maxDrop,
    errorRate: comparisonRules(plan.rules).errorRate,
    accepted: accepted.at(-1) ?? null,
    waitingAlerts: waiting.map(({ run, outcome, findings }) => ({ run, outcome, findings })),
    webhook: plan.webhook ?? null,
    keep: plan.keep ?? null,
    tensorboard: plan.tensorboard ?? null,
    skipped: info.numActionsSkippedOverlap,
    missed: info.numActionsMissedCatchupWindow,
    last: firing ? await outcomeOf(client, plan, firing) : null,
  };
}

/** Absent where this machine can't read the store. */
function storedState({
  schedule,
  store,
}: NightPlan): Promise<{ accepted: string[]; waiting: Night[] } | undefined> {
  return Store.openShared(store)
    .then(async (opened) => ({
      accepted: await acceptedNights(opened, schedule),
      waiting: await waitingAlerts(opened, schedule),
    }))
    .catch(() => undefined);
}

/** Absent before a control worker has begun the night, and where this machine can't read the store. */
export function storedNight({ schedule, store }: NightPlan, firing: Firing): Promise<Night | undefined> {
  return Store.openShared(store)
    .then((opened) => readNight(opened, nightOf(schedule, firing)))
    .catch(() => undefined);
}

async function isResumed({ store }: NightPlan, { run }: Night): Promise<boolean> {
  const found = await stateOf({ store: await Store.openShared(store), id: run }, askServer).catch(
    unlessDamaged,
  );
  return found?.state === 'running';
}

/** The store has the record of a night that has ended. Of any other, only Temporal knows. */
async function outcomeOf(client: Client, plan: NightPlan, firing: Firing): Promise<ScheduleEntry['last']> {
  const night = (await storedNight(plan, firing)) ?? nightOf(plan.schedule, firing);
  if (night.outcome !== 'running')
    return (await isResumed(plan, night)) ? { ...night, outcome: 'running', findings: [] } : night;
  const handle = client.workflow.getHandle(firing.workflowId, firing.firstExecutionRunId);
  try {
    return (await handle.describe()).status.name === 'RUNNING' ? night : ((await handle.result()) as Night);
  } catch (error) {
    if (error instanceof WorkflowNotFoundError) return { ...night, outcome: 'unknown' };
    if (!(error instanceof WorkflowFailedError)) throw error;
    const { cause } = error;
    const details = cause instanceof ApplicationFailure ? (cause.details as string[] | undefined) : undefined;
    return {
      ...night,
      outcome: 'failed',
      findings: details?.length ? details : causeOf(cause).message.split('\n'),
    };
  }
}
