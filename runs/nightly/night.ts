import type { ResultName } from '../../lib/analysis/results.js';
import type { Checkpoint } from '../../lib/analysis/training.js';
import type { Check, Comparison, ComparisonRules, Verdict } from '../../lib/comparison/comparison.js';
import type { Overrides } from '../../lib/config/load.js';
import { hashValue } from '../../lib/hash.js';
import { nightKey, nightsPrefix, parseNightKey, recordKey, type NightName } from '../../lib/store/keys.js';
import { unlessDamaged, type Store, type StoreRef } from '../../lib/store/store.js';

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
  /** How many nights keep their runs. Absent: all. */
  keep?: number;
  /** A folder of the control worker's, which gets each night's metrics. */
  tensorboard?: string;
  /** Temporal doesn't keep the text. Absent: the schedule's memo has it. */
  cron?: string;
  /** The config's file and the flags that it was read with, for an update. */
  source?: { file: string } & Omit<Overrides, 'store'>;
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
  /** What regressed, may have, or failed, a sentence each. */
  findings: string[];
  /** Which checkpoints were compared or left out, and what a change of config did, a sentence each. */
  notes?: string[];
  /** Where its HTML report is, if it has one. */
  report?: string;
  /** On a regression: the dashboard's page that leads to the rows. */
  rows?: string;
  /** The earlier night that announced its regression, which then sends no alert. */
  repeats?: string;
  /** The earlier runs that hold a best level after this night. */
  levels?: string[];
  /** Whether its alert was delivered or was left `waiting`, and why it or an earlier one could not be. */
  webhook?: { posted: boolean; waiting?: true; error?: string };
  /** The blob of the spec that it was to run. The first release didn't record it. */
  config?: string;
  /** That is another than the last night's. */
  configChanged?: true;
  /** Once its run is removed: what the history still shows of it. */
  removed?: NightFigures;
}

/** One result of one night: the pool's means, and the share of predictions that differ from the base's. */
export interface NightResult extends ResultName {
  /** Where `model` is a glob. */
  checkpoint?: string;
  revision: string;
  /** A hash of the task's rows, prompts and settings. Figures compare only where it is the same. */
  setup?: string;
  accuracy: number | null;
  score: number | null;
  changed: number | null;
  regression: boolean;
  /** Its worst against any base. Absent where it was not compared. */
  verdict?: Check['verdict'];
}

export interface NightFigures {
  /** A glob has one result on each task, under its own name: that of its newest checkpoint. */
  results: NightResult[];
  checkpoints: Checkpoint[];
  /** The names of the globs' checkpoints, if the run was completed. */
  scored: string[];
}

const TIME_LENGTH = '2000-01-01T00:00:00Z'.length;

/** A firing's record at its start. The run's id follows from the firing, so a client knows it without asking. */
export function nightOf(schedule: string, { workflowId, firstExecutionRunId }: Firing): Night {
  const firedAt = workflowId.slice(-TIME_LENGTH);
  const stamp = firedAt.replace(/[-:Z]/g, '').replace('T', '-');
  const run = `${schedule}-${stamp}-${hashValue(firstExecutionRunId).slice(0, 4)}`;
  return { schedule, run, firedAt, outcome: 'running', findings: [] };
}

/** Undefined where the id is not a night's. */
export function nightNamed(run: string): NightName | undefined {
  const schedule = /^(.+)-\d{8}-\d{6}-[\da-f]{4}$/.exec(run)?.[1];
  return schedule === undefined ? undefined : { schedule, run };
}

export function readNight(store: Store, name: NightName): Promise<Night | undefined> {
  return store.read(nightKey(name));
}

export function writeNight(store: Store, night: Night): Promise<void> {
  return store.write(nightKey(night), night);
}

/** Writes how a night ended, beside what its start recorded. */
export async function endNight(store: Store, night: Night): Promise<void> {
  const { config, configChanged } = (await readNight(store, night).catch(unlessDamaged)) ?? {};
  await writeNight(store, { config, configChanged, ...night });
}

/** The ids of all the nights of a store, or of one schedule, the oldest first. */
export async function nightsIn(store: Store, schedule?: string): Promise<NightName[]> {
  const keys = await store.objects.list(nightsPrefix(schedule));
  return keys.sort().flatMap((key) => parseNightKey(key) ?? []);
}

/** The ids of a schedule's runs before this one, the latest first. */
export async function earlierRuns(store: Store, name: NightName): Promise<string[]> {
  const nights = await nightsIn(store, name.schedule);
  return nights
    .map(({ run }) => run)
    .filter((run) => run < name.run)
    .reverse();
}

/** Whether an earlier night of the same schedule had another config than this one. */
export async function hadOtherConfig(store: Store, night: Night, earlier: string): Promise<boolean> {
  const before = await readNight(store, { ...night, run: earlier }).catch(unlessDamaged);
  return before !== undefined && night.config !== undefined && before.config !== night.config;
}

/** Where the dashboard shows a night's comparison. */
export function comparisonPath(run: string): string {
  return `/runs/${run}/comparison`;
}

export function readComparison(store: Store, run: string): Promise<Comparison | undefined> {
  return store.read(recordKey(run, 'comparison'));
}

export function writeComparison(store: Store, comparison: Comparison): Promise<void> {
  return store.write(recordKey(comparison.run, 'comparison'), comparison);
}
