import type { Summary } from '../analysis/summary.js';
import { InputError } from '../errors.js';
import { measuredTask } from '../runs/measure.js';
import type { Run } from '../runs/run.js';
import { compareResult } from './compare-result.js';
import type { Comparison, ComparisonRules, ResultComparison, Uncompared, Verdict } from './comparison.js';
import { matchResults } from './match-results.js';
import { describeMissing } from './wording.js';

export interface ConcludedRun {
  run: Run;
  summary: Summary;
}

/** Compares two runs from the store, with one task's cells in memory at a time. */
export async function compareRuns(
  base: ConcludedRun,
  run: ConcludedRun,
  { maxDrop, pairs }: ComparisonRules,
): Promise<Comparison> {
  const [baseSide, runSide] = [base, run].map((own) => ({
    spec: own.run.spec,
    unfinished: own.summary.missing,
  }));
  const { matches, missing, added } = matchResults(baseSide, runSide, pairs);
  const results: ResultComparison[] = [];
  for (const match of matches) {
    const [before, after] = await Promise.all([
      measuredTask(base.run, match.base),
      measuredTask(run.run, match.run),
    ]);
    const result = compareResult(before, after, maxDrop);
    if ('reason' in result) missing.push(result);
    else results.push(result);
  }
  if (results.length === 0) {
    const causes = missing.length > 0 ? missing.map(describeMissing) : ['The base has no finished result.'];
    throw new InputError(
      [`${base.run.id} and ${run.run.id} have nothing to compare.`, ...causes].join('\n  '),
    );
  }
  const verdict = verdictOf(results, missing);
  return { formatVersion: 1, base: base.run.id, run: run.run.id, maxDrop, verdict, results, missing, added };
}

function verdictOf(results: ResultComparison[], missing: Uncompared[]): Verdict {
  if (results.some(({ regression }) => regression)) return 'regression';
  if (missing.length > 0) return 'incomplete';
  return results.some(({ judgedBy }) => judgedBy) ? 'passed' : 'unlabelled';
}
