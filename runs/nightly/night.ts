import type { Comparison, ComparisonRules, Verdict } from '../../lib/comparison/comparison.js';
import { hashValue } from '../../lib/hash.js';
import type { Store, StoreRef } from '../../lib/store/store.js';
import { runKey } from '../common/records.js';

/** What a schedule gives each of its firings. It stands in Temporal, so it holds no secret. */
export interface NightPlan {
  schedule: string;
  store: StoreRef;
  /** The blob of the `Spec` that every night runs. */
  spec: string;
  /** Whether any of its models is a glob, to be matched at each firing. */
  hasGlobs?: boolean;
  /** A run's id. Absent: the last completed night. */
  baseline?: string;
  rules: ComparisonRules;
  maxHours: number;
  /** The name of the control worker's variable that holds the address. Absent: no alerts. */
  webhook?: string;
}

/** One execution of a schedule's workflow. */
export interface Firing {
  /** Temporal ends it with the time for which it was scheduled. */
  workflowId: string;
  firstExecutionRunId: string;
}

/**
 * `first`: there was nothing to compare with. `waiting`: the schedule's globs have yet to match a checkpoint.
 * An incomplete or impossible comparison is `failed`.
 */
export type Outcome =
  Exclude<Verdict, 'incomplete'> | 'running' | 'waiting' | 'first' | 'failed' | 'cancelled';

/** The record of one firing. */
export interface Night {
  schedule: string;
  run: string;
  /** ISO 8601. */
  firedAt: string;
  outcome: Outcome;
  /** The run that it was compared with. */
  base?: string;
  /** What regressed or failed, a sentence each. */
  findings: string[];
  /** Where the schedule has globs: which checkpoints were compared or left out, a sentence each. */
  notes?: string[];
  /** Where its HTML report is, if it has one. */
  report?: string;
  /** Whether an alert was delivered, and why none was or could be. */
  webhook?: { posted: boolean; error?: string };
}

const TIME_LENGTH = '2000-01-01T00:00:00Z'.length;

/** A firing's record at its start. The run's id follows from the firing, so a client knows it without asking. */
export function nightOf(schedule: string, { workflowId, firstExecutionRunId }: Firing): Night {
  const firedAt = workflowId.slice(-TIME_LENGTH);
  const stamp = firedAt.replace(/[-:Z]/g, '').replace('T', '-');
  const run = `${schedule}-${stamp}-${hashValue(firstExecutionRunId).slice(0, 4)}`;
  return { schedule, run, firedAt, outcome: 'running', findings: [] };
}

type NightName = Pick<Night, 'schedule' | 'run'>;

function nightKey({ schedule, run }: NightName): string {
  return `v1/nights/${schedule}/${run}.json`;
}

export function readNight(store: Store, name: NightName): Promise<Night | undefined> {
  return store.read(nightKey(name));
}

export function writeNight(store: Store, night: Night): Promise<void> {
  return store.write(nightKey(night), night);
}

/** The ids of a schedule's runs before this one, the latest first. */
export async function earlierRuns(store: Store, name: NightName): Promise<string[]> {
  const folder = `v1/nights/${name.schedule}/`;
  const keys = await store.objects.list(folder);
  const runs = keys.map((key) => key.slice(folder.length, -'.json'.length));
  return runs
    .filter((run) => run < name.run)
    .sort()
    .reverse();
}

export function readComparison(store: Store, run: string): Promise<Comparison | undefined> {
  return store.read(runKey(run, 'comparison.json'));
}

export function writeComparison(store: Store, comparison: Comparison): Promise<void> {
  return store.write(runKey(comparison.run, 'comparison.json'), comparison);
}
