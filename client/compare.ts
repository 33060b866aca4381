import { compareRuns, type ConcludedRun } from '../lib/comparison/compare-runs.js';
import type { Comparison, ComparisonRules } from '../lib/comparison/comparison.js';
import { comparisonRules } from '../lib/comparison/rules.js';
import { openRun, summaryOf, type StoreOptions } from './results.js';

export type CompareOptions = StoreOptions & Partial<ComparisonRules>;

/** The paired differences between two runs of a store, each given by its id or its name. */
export async function compare(base: string, run: string, options: CompareOptions = {}): Promise<Comparison> {
  const rules = comparisonRules(options);
  const open = async (idOrName: string): Promise<ConcludedRun> => {
    const found = await openRun(idOrName, options);
    return { run: found, summary: await summaryOf(found) };
  };
  return compareRuns(await open(base), await open(run), rules);
}
