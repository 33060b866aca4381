import type { ResultName } from '../lib/analysis/results.js';
import { comparisonRules, type Comparison, type ComparisonRules } from '../lib/comparison/comparison.js';
import { resolveStore } from '../lib/config/store-address.js';
import { InputError } from '../lib/errors.js';
import type { Rows } from '../lib/export/rows.js';
import { groupBy, isPresent } from '../lib/lists.js';
import { Store, unlessDamaged } from '../lib/store/store.js';
import type { Summary, TaskResult } from '../lib/summary/summary.js';
import type { Run } from '../runs/catalog/run.js';
import { catalogOf } from '../runs/kinds.js';
import { historyOf, type PastNight } from '../runs/nightly/history.js';
import { alongTraining } from '../runs/nightly/newest.js';
import { nightsIn, readNight, type Night } from '../runs/nightly/night.js';
import type { FinishedRun } from '../runs/results/compare.js';
import type { StoreOptions } from '../runs/start/options.js';
import type { CellPage, CellQuery } from '../runs/sweep/inspect.js';

export async function openRun(idOrName: string | undefined, options: StoreOptions): Promise<Run> {
  return catalogOf(await Store.open(resolveStore(options.store))).open(idOrName);
}

/** The results of a run, by its id or its name. */
export async function readSummary(idOrName: string, options: StoreOptions = {}): Promise<Summary> {
  return (await openRun(idOrName, options)).summary();
}

/** One result, as soon as all its cells are stored, while others of its run may still be scored. */
export async function readResult(
  idOrName: string,
  result: ResultName,
  options: StoreOptions = {},
): Promise<TaskResult> {
  const { resultOf } = await import('../runs/sweep/inspect.js');
  return resultOf(await openRun(idOrName, options), result);
}

export interface CellOptions extends StoreOptions, CellQuery {
  /** Gives only the cells whose prediction differs from that of this run's model. */
  base?: { run: string; model: string };
}

/** A page of one prompt's cells, with the texts that were scored. */
export async function readCells(idOrName: string, options: CellOptions): Promise<CellPage> {
  const run = await openRun(idOrName, options);
  const base = options.base && { ...options.base, run: await openRun(options.base.run, options) };
  if ([run, base?.run ?? run].every(({ kind }) => kind.answers.by === 'fit')) {
    // Each says so where it has no results yet.
    await Promise.all([run.summary(), base?.run.summary()]);
    return (await import('../runs/predict/rows.js')).predictedPage(run, options, base?.run);
  }
  return (await import('../runs/sweep/inspect.js')).cellPage(run, options, base);
}

/** A run's report, as one HTML page. */
export async function readReport(idOrName: string, options: StoreOptions = {}): Promise<string> {
  const run = await openRun(idOrName, options);
  const { reportOf } = await import('../runs/results/publish.js');
  const { shownSummary } = await import('../runs/results/shown-summary.js');
  return reportOf(run, await shownSummary(run));
}

/** The latest night of each schedule that has fired on this store. */
export async function lastNights(options: StoreOptions = {}): Promise<Night[]> {
  const store = await Store.find(resolveStore(options.store));
  if (!store) return [];
  const latest = groupBy(await nightsIn(store), ({ schedule }) => schedule).map((own) => own[own.length - 1]);
  const nights = await Promise.all(latest.map((name) => readNight(store, name).catch(unlessDamaged)));
  return nights.filter(isPresent);
}

/** A schedule's last 90 nights, oldest first, with those whose runs are removed. */
export async function readHistory(schedule: string, options: StoreOptions = {}): Promise<PastNight[]> {
  const last = (await lastNights(options)).find((night) => night.schedule === schedule);
  if (!last) throw new InputError(`No schedule "${schedule}" has fired on this store.`);
  return historyOf({ store: await Store.open(resolveStore(options.store)), id: last.run });
}

/** A run's results as rows of texts and numbers. Those that are unfinished have none. */
export async function readRows(
  idOrName: string,
  level: 'prompts' | 'cells',
  options: StoreOptions = {},
): Promise<Rows> {
  const run = await openRun(idOrName, options);
  const { summarySoFar } = await import('../runs/results/shown-summary.js');
  return run.kind.rows(run, await summarySoFar(run), level);
}

export type CompareOptions = StoreOptions & Partial<ComparisonRules>;

/** The paired differences between two runs of a store, each given by its id or its name. */
export async function compare(base: string, run: string, options: CompareOptions = {}): Promise<Comparison> {
  const rules = comparisonRules(options);
  const open = async (idOrName: string): Promise<FinishedRun> => {
    const found = await openRun(idOrName, options);
    return { run: found, summary: await found.summary() };
  };
  const { compareRuns } = await import('../runs/results/compare.js');
  const [before, after] = alongTraining([await open(base), await open(run)], rules);
  return compareRuns(before, after, rules);
}
