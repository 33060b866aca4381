import { hostname } from 'node:os';
import { resolveStore } from '../lib/config/store-address.js';
import { distinct, sumOf } from '../lib/lists.js';
import { hasEnded } from '../lib/processes/alive.js';
import { listRuns } from '../lib/runs/catalog.js';
import type { Run } from '../lib/runs/run.js';
import { nameOf, pairsOf, totalCells, type Pair, type PairName } from '../lib/runs/spec.js';
import type { Failure, RunState, StatusRecord } from '../lib/runs/status-record.js';
import { surveyRun } from '../lib/runs/survey.js';
import { Store } from '../lib/store/store.js';
import type { PoolWorkers } from './pools.js';
import { openRun, type StoreOptions } from './results.js';

export interface RunEntry {
  run: string;
  name: string;
  createdAt: string;
  /** `interrupted`: it never ended, and nothing runs it now. */
  state: RunState | 'interrupted';
  models: string[];
  tasks: string[];
}

export interface RunStatus extends Pick<RunEntry, 'run' | 'name' | 'createdAt' | 'state'> {
  cells: { total: number; done: number };
  /** For each model and task. */
  progress: (PairName & { pool: string; total: number; done: number })[];
  /** Present while the run is on a Temporal server that this command can reach. */
  pools?: PoolWorkers[];
  failures: (Partial<PairName> & { message: string })[];
  warnings: string[];
}

/** A store's runs, oldest first. */
export async function runs(options: StoreOptions = {}): Promise<RunEntry[]> {
  const store = await Store.find(resolveStore(options.store));
  const entries = (store ? await listRuns(store) : []).map(async (run) => ({
    ...headOf(run, await run.read('status')),
    models: run.spec.models.map(({ id }) => id),
    tasks: distinct(run.spec.tasks.map(({ name }) => name)),
  }));
  return Promise.all(entries);
}

/** Where a run stands; without one, the latest. The cells are counted in the store. */
export async function status(idOrName?: string, options: StoreOptions = {}): Promise<RunStatus> {
  const run = await openRun(idOrName, options);
  const { spec } = run;
  const record = await run.read('status');
  const head = headOf(run, record);
  const live =
    head.state === 'running' ? await (await import('./live-status.js')).liveStatus(run, record) : undefined;
  const pairs =
    head.state === 'completed' ? await completedPairs(run) : await surveyRun(run, await run.pins());
  const progress = pairs.map((pair) => {
    const total = spec.tasks[pair.task].cells;
    return { ...nameOf(spec, pair), pool: spec.models[pair.model].pool, total, done: total - pair.missing };
  });
  const named = ({ model, task, message }: Failure): RunStatus['failures'][number] => ({
    ...(task === undefined ? { model: spec.models[model].id } : nameOf(spec, { model, task })),
    message,
  });
  const error = live?.error ?? record?.error;
  return {
    ...head,
    state: live?.state ?? head.state,
    cells: { total: totalCells(spec), done: sumOf(progress, ({ done }) => done) },
    progress,
    pools: live?.pools,
    failures: [
      ...(live?.failures ?? record?.failures ?? []).map(named),
      ...(error ? [{ message: error }] : []),
    ],
    warnings: live?.warnings ?? [],
  };
}

/** A race is complete without most of its grid. */
async function completedPairs(run: Run): Promise<(Pair & { missing: number })[]> {
  const cells = run.spec.selection?.raced ? (await run.read('summary'))?.cells : undefined;
  const missing = cells ? cells.total - cells.computed - cells.reused : 0;
  return pairsOf(run.spec).map((pair) => ({ ...pair, missing }));
}

function headOf(
  run: Run,
  record: StatusRecord | undefined,
): Pick<RunEntry, 'run' | 'name' | 'createdAt' | 'state'> {
  const abandoned =
    !record ||
    (record.state === 'running' && record.owner?.host === hostname() && hasEnded(record.owner.pid));
  return {
    run: run.id,
    name: run.spec.name,
    createdAt: run.spec.createdAt,
    state: abandoned ? 'interrupted' : record.state,
  };
}
