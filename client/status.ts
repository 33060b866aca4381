import pMap from 'p-map';
import type { ResultName } from '../lib/analysis/results.js';
import { resolveStore } from '../lib/config/store-address.js';
import { modelName } from '../lib/config/types.js';
import { distinct, sumOf } from '../lib/lists.js';
import { recordKey } from '../lib/store/keys.js';
import { Store, unlessDamaged } from '../lib/store/store.js';
import { unreadableCause, type UnreadableRun } from '../runs/catalog/catalog.js';
import {
  secondsRun,
  type AnswersBy,
  type Failure,
  type Run,
  type KindName,
  type RunState,
} from '../runs/catalog/run.js';
import { stateOf, type AskServer, type Standing } from '../runs/catalog/state.js';
import { catalogOf } from '../runs/kinds.js';
import { nightNamed } from '../runs/nightly/night.js';
import { nameOf, ONLY_RESULT, resultsOf, totalCells, type ResultIndex } from '../runs/spec/spec.js';
import type { StoreOptions } from '../runs/start/options.js';
import { countMissing } from '../runs/work/missing.js';
import { openRun } from './results.js';
import type { LiveStatus } from './temporal/live-status.js';
import type { PoolWorkers } from './temporal/pools.js';

interface RunHead {
  run: string;
  name: string;
  createdAt: string;
  /** `interrupted`: it never ended, and nothing runs it now. */
  state: RunState | 'interrupted';
  /** What a running local run does, where that is not scoring: `starting`, `loading MODEL` or `writing its file`. */
  step?: string;
  kind?: KindName;
  /** How long it has run, over all its starts but those that were killed. Absent where nothing tells. */
  elapsedSeconds?: number;
}

export interface RunEntry extends Omit<RunHead, 'state'> {
  /** `damaged`: a file of it can't be read. */
  state: RunHead['state'] | 'damaged';
  /** How many it has when it is whole, and while it runs how many of them are stored. */
  cells?: number;
  cellsDone?: number;
  models: string[];
  tasks: string[];
  /** On a damaged run: the file, and what to do. Its other fields are empty where nothing tells them. */
  error?: string;
  /** What can't be seen of it from here. */
  warning?: string;
}

export interface RunStatus extends RunHead {
  /** Whose answers it has: each prompt's, those of a `predict`'s fit, or as a race none. */
  answers: AnswersBy;
  /** While it runs, once two shards are stored. In a race, `secondsLeft` is the most, and the least is given too. */
  tokensPerSecond?: number;
  secondsLeft?: number;
  leastSecondsLeft?: number;
  /** Until a race ends, its total is the most that it may need. */
  cells: { total: number; done: number };
  /** For each model and task. */
  progress: (ResultName & { pool: string; total: number; done: number })[];
  /** Present while the run is on a Temporal server that this command can reach. */
  pools?: PoolWorkers[];
  /** What a `predict` reads and writes. */
  files?: { input: string | string[]; out: string };
  hasReport: boolean;
  failures: (Partial<ResultName> & { message: string })[];
  warnings: string[];
  /** What finishes a run that has stopped. */
  advice?: string;
}

/** Temporal's client takes a while to load, and most runs have ended. */
const askServer: AskServer = async (run, record) =>
  (await import('./temporal/server-state.js')).askServer(run, record);

/** A store's runs, oldest first. */
export async function runs(options: StoreOptions = {}): Promise<RunEntry[]> {
  const store = await Store.find(resolveStore(options.store));
  if (!store) return [];
  const { runs: readable, unreadable } = await catalogOf(store).list();
  const entries = [...unreadable.map(damagedEntry), ...(await pMap(readable, entryOf, { concurrency: 16 }))];
  return entries.sort((a, b) => a.createdAt.localeCompare(b.createdAt));
}

async function entryOf(run: Run): Promise<RunEntry> {
  const found = await stateOf(run, askServer).catch(unreadableCause);
  const head =
    found instanceof Error
      ? { ...headOf(run, { state: 'interrupted' }), state: 'damaged' as const, error: found.message }
      : { ...headOf(run, found), warning: found.warning };
  const isRunning = head.state === 'running';
  // A run whose cells can't be counted is listed all the same.
  const counted = isRunning || run.kind.countCells ? await countCells(run, false).catch(() => undefined) : [];
  const cells = counted && (sumOf(counted, ({ total }) => total) || totalCells(run.spec));
  return {
    ...head,
    cells,
    cellsDone: isRunning && counted ? sumOf(counted, ({ done }) => done) : undefined,
    models: run.spec.models.map(modelName),
    tasks: distinct(run.spec.tasks.map(({ name }) => name)),
  };
}

function damagedEntry({ id, name, createdAt = '', error }: UnreadableRun): RunEntry {
  return { run: id, name, createdAt, state: 'damaged', models: [], tasks: [], error: error.message };
}

/** Where a run stands; without one, the latest. The cells are counted in the store. */
export async function status(idOrName?: string, options: StoreOptions = {}): Promise<RunStatus> {
  const run = await openRun(idOrName, options);
  const { spec, kind, store } = run;
  const found = await stateOf(run, askServer);
  const { record, workflow, warning } = found;
  const live: LiveStatus | undefined =
    workflow && record && !warning
      ? await (await import('./temporal/live-status.js')).liveStatus(run, workflow, record.updatedAt)
      : found.live;
  const progress = (await countCells(run, record?.state === 'completed')).map(
    ({ total, done, ...result }) => ({
      ...nameOf(spec, result),
      pool: spec.models[result.model].pool,
      total,
      done,
    }),
  );
  const named = ({ model, task, message }: Failure): RunStatus['failures'][number] => ({
    ...(task === undefined ? { model: modelName(spec.models[model]) } : nameOf(spec, { model, task })),
    message,
  });
  const error = found.error ?? record?.error;
  const files = kind.deliver && (await run.read('files').catch(unlessDamaged));
  const hasWholeResults = kind.answers.by === 'prompts' && progress.some(({ done, total }) => done === total);
  const hasSummary =
    record?.state !== 'running' && (await store.objects.list(recordKey(run.id, 'summary'))).length > 0;
  return {
    ...headOf(run, found),
    answers: kind.answers.by,
    ...live?.rate,
    cells: { total: sumOf(progress, ({ total }) => total), done: sumOf(progress, ({ done }) => done) },
    progress,
    pools: live?.pools,
    files: files && { input: files.data.file, out: files.out },
    hasReport: hasWholeResults || hasSummary,
    failures: [
      ...(live?.failures ?? record?.failures ?? []).map(named),
      ...(error ? [{ message: error }] : []),
    ],
    warnings: [...(warning ? [warning] : []), ...(live?.warnings ?? [])],
    advice: adviceOn(run, found, files?.out),
  };
}

function adviceOn(run: Run, { state, record }: Standing, out?: string): string | undefined {
  if (state === 'running' || state === 'completed') return undefined;
  const { unwritten, failures = [], badInput, command } = record ?? {};
  if (unwritten)
    return `Every row is scored, but ${out ?? 'its file'} is not written. ${run.command('resume')} writes it.`;
  // Resuming keeps the config that the run began with, and would fail again.
  if (!badInput && !failures.some(({ input }) => input))
    return `${run.command('resume')} computes what is missing.`;
  if (nightNamed(run.id)) return "Correct that before the schedule's next night.";
  const again = command ? run.store.command(...command) : 'the command that began the run';
  return `Correct that, and then repeat ${again}. Stored cells are reused.`;
}

async function countCells(
  run: Run,
  isCompleted: boolean,
): Promise<(ResultIndex & { total: number; done: number })[]> {
  const { kind, spec } = run;
  if (kind.countCells) {
    const { total, missing } = await kind.countCells(run);
    return [{ ...ONLY_RESULT, total, done: total - missing }];
  }
  if (!isCompleted) {
    return (await countMissing(run, await run.pins())).map(({ model, task, missing }) => {
      const total = spec.tasks[task].cells;
      return { model, task, total, done: total - missing };
    });
  }
  // A race is complete without most of its grid.
  const raced = kind.answers.by === 'none' ? (await run.read('summary'))?.cells : undefined;
  return resultsOf(spec).map((result) => {
    const total = raced ? raced.computed + raced.reused : spec.tasks[result.task].cells;
    return { ...result, total, done: total };
  });
}

function headOf({ id, spec, kind }: Run, { state, record, live }: Standing): RunHead {
  return {
    run: id,
    name: spec.name,
    createdAt: spec.createdAt,
    state,
    step: live?.step,
    kind: kind.name,
    elapsedSeconds: secondsRun(record, state === 'running') || undefined,
  };
}
