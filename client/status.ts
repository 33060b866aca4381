import pMap from 'p-map';
import { describeResult, type ResultName } from '../lib/analysis/results.js';
import { resolveStore } from '../lib/config/store-address.js';
import { modelName } from '../lib/config/types.js';
import { distinct, sumOf } from '../lib/lists.js';
import { Store } from '../lib/store/store.js';
import { count, formatDuration } from '../lib/wording.js';
import { unreadableCause, type UnreadableRun } from '../runs/catalog/catalog.js';
import {
  secondsRun,
  stateOf,
  type Answers,
  type Failure,
  type Run,
  type RunKind,
  type RunState,
  type StatusRecord,
} from '../runs/catalog/run.js';
import { catalogOf } from '../runs/kinds.js';
import { nameOf, ONLY_RESULT, resultsOf, totalCells, type ResultIndex } from '../runs/spec/spec.js';
import type { StoreOptions } from '../runs/start/options.js';
import { countMissing } from '../runs/work/missing.js';
import { openRun } from './results.js';
import type { PoolWorkers } from './temporal/pools.js';

export interface RunEntry {
  run: string;
  name: string;
  createdAt: string;
  /** `interrupted`: it never ended, and nothing runs it now. `damaged`: a file of it can't be read. */
  state: RunState | 'interrupted' | 'damaged';
  kind?: RunKind['name'];
  /** How long it has run, over all its starts but those that were killed. Absent where nothing tells. */
  elapsedSeconds?: number;
  /** How many it has when it is whole. */
  cells?: number;
  models: string[];
  tasks: string[];
  /** On a damaged run: the file, and what to do. Its other fields are empty where nothing tells them. */
  error?: string;
}

export interface RunStatus extends Pick<RunEntry, 'run' | 'name' | 'createdAt' | 'kind' | 'elapsedSeconds'> {
  state: RunState | 'interrupted';
  /** Whose answers it has: each prompt's, those of a `predict`'s fit, or as a race none. */
  answers: Answers['by'];
  /** While it runs, once two shards are stored. In a race, `secondsLeft` is the most. */
  tokensPerSecond?: number;
  secondsLeft?: number;
  cells: { total: number; done: number };
  /** For each model and task. */
  progress: (ResultName & { pool: string; total: number; done: number })[];
  /** Present while the run is on a Temporal server that this command can reach. */
  pools?: PoolWorkers[];
  failures: (Partial<ResultName> & { message: string })[];
  warnings: string[];
}

/** A store's runs, oldest first. */
export async function runs(options: StoreOptions = {}): Promise<RunEntry[]> {
  const store = await Store.find(resolveStore(options.store));
  if (!store) return [];
  const { runs: readable, unreadable } = await catalogOf(store).list();
  const entries = [...unreadable.map(damagedEntry), ...(await pMap(readable, entryOf, { concurrency: 16 }))];
  return entries.sort((a, b) => a.createdAt.localeCompare(b.createdAt));
}

async function entryOf(run: Run): Promise<RunEntry> {
  const record = await run.read('status').catch(unreadableCause);
  const head =
    record instanceof Error
      ? { ...headOf(run, undefined), state: 'damaged' as const, error: record.message }
      : headOf(run, record);
  const counted = await run.kind.countCells?.(run).catch(unreadableCause);
  return {
    ...head,
    cells: counted instanceof Error ? undefined : (counted?.total ?? totalCells(run.spec)),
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
  const { spec } = run;
  const record = await run.read('status');
  const head = headOf(run, record);
  const live =
    head.state === 'running'
      ? await (await import('./temporal/live-status.js')).liveStatus(run, record)
      : undefined;
  const progress = (await countCells(run, head.state === 'completed')).map((result) => {
    const { total = spec.tasks[result.task].cells } = result;
    return {
      ...nameOf(spec, result),
      pool: spec.models[result.model].pool,
      total,
      done: total - result.missing,
    };
  });
  const named = ({ model, task, message }: Failure): RunStatus['failures'][number] => ({
    ...(task === undefined ? { model: modelName(spec.models[model]) } : nameOf(spec, { model, task })),
    message,
  });
  const error = live?.error ?? record?.error;
  return {
    ...head,
    state: live?.state ?? head.state,
    answers: run.kind.answers.by,
    // Nothing tells when a run that Temporal has lost came to a stop.
    ...(live?.state && { elapsedSeconds: undefined }),
    ...live?.rate,
    cells: { total: sumOf(progress, ({ total }) => total), done: sumOf(progress, ({ done }) => done) },
    progress,
    pools: live?.pools,
    failures: [
      ...(live?.failures ?? record?.failures ?? []).map(named),
      ...(error ? [{ message: error }] : []),
    ],
    warnings: live?.warnings ?? [],
  };
}

/** Such as "running, 120 of 400 cells, 40 s elapsed, 900 tokens/s, 2 min left". */
export function describeStatus({
  state,
  cells,
  elapsedSeconds,
  tokensPerSecond,
  secondsLeft,
}: RunStatus): string {
  return [
    state,
    `${count(cells.done)} of ${count(cells.total)} cells`,
    elapsedSeconds && `${formatDuration(elapsedSeconds)} elapsed`,
    tokensPerSecond && `${count(tokensPerSecond)} tokens/s`,
    secondsLeft && `${formatDuration(secondsLeft)} left`,
  ]
    .filter(Boolean)
    .join(', ');
}

export function describeFailure({
  model,
  task,
  language,
  seed,
  message,
}: RunStatus['failures'][number]): string {
  const what = model && task ? describeResult({ model, task, language, seed }) : model;
  return `Failed${what ? `, ${what}` : ''}: ${message}`;
}

/** `total` is given where it is not the task's. */
async function countCells(
  run: Run,
  isCompleted: boolean,
): Promise<(ResultIndex & { total?: number; missing: number })[]> {
  if (run.kind.countCells) return [{ ...ONLY_RESULT, ...(await run.kind.countCells(run)) }];
  if (!isCompleted) return countMissing(run, await run.pins());
  // A race is complete without most of its grid.
  const cells = run.kind.answers.by === 'none' ? (await run.read('summary'))?.cells : undefined;
  const missing = cells ? cells.total - cells.computed - cells.reused : 0;
  return resultsOf(run.spec).map((result) => ({ ...result, missing }));
}

function headOf(
  run: Run,
  record: StatusRecord | undefined,
): Pick<RunStatus, 'run' | 'name' | 'createdAt' | 'state' | 'kind' | 'elapsedSeconds'> {
  return {
    run: run.id,
    name: run.spec.name,
    createdAt: run.spec.createdAt,
    state: stateOf(record),
    kind: run.kind.name,
    elapsedSeconds: secondsRun(record) || undefined,
  };
}
