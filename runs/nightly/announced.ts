// One fall alerts once. It stands until its task is back within the limit, or a night is accepted.
import { describeResult } from '../../lib/analysis/results.js';
import type { ResultComparison } from '../../lib/comparison/comparison.js';
import type { FinishedRun } from '../results/compare.js';
import type { MeasuredNight } from './history.js';
import { courseOf, hasFallen, type Course } from './levels.js';
import type { NightPlan, NightResult } from './night.js';

/** A fall that has had its alert. */
export interface Announced {
  /** The night that sent it. */
  run: string;
  /** That night's results of the model that fell. */
  results: NightResult[];
}

/** The falls that stand after these nights, by `describeResult` of a night's result. */
export function standingFalls(past: MeasuredNight[], baseline?: string): Map<string, Announced> {
  const standing = new Map<string, Announced>();
  for (const { run, outcome, repeats, results, accepted, base, webhook } of past) {
    if (accepted || (baseline && base && base !== baseline)) {
      standing.clear();
      continue;
    }
    // The first two releases gave up on an alert.
    const isLost = !repeats && webhook?.error && !webhook.posted && !webhook.waiting;
    for (const result of results) {
      const key = describeResult(result);
      if ((result.verdict ?? outcome) === 'passed') standing.delete(key);
      if (!result.regression || isLost || (repeats && standing.has(key))) continue;
      standing.set(key, {
        run: repeats ?? run,
        results: results.filter(({ model }) => model === result.model),
      });
    }
  }
  return standing;
}

export interface Tonight {
  own: FinishedRun;
  courses: Course[];
  /** Its results against all its bases. */
  results: ResultComparison[];
  /** Those against the last night that can be a base, with that night's id. */
  sinceLast: { run: string; results: ResultComparison[] };
}

/** The night that announced tonight's regressions. Absent where any of them is news. */
export function announcedBy(
  standing: Map<string, Announced>,
  { own, courses, results, sinceLast }: Tonight,
  { rules }: Pick<NightPlan, 'rules'>,
): string | undefined {
  const announcer = (result: ResultComparison): string | undefined => {
    const { now } = courseOf(courses, result) ?? {};
    if (!now) return undefined;
    const named = standing.get(describeResult(now));
    const fall = named ?? [...standing.values()].findLast((other) => other.results[0].model === now.model);
    if (!fall) return undefined;
    const isSudden = sinceLast.results.some(
      (other) => other.regression && courseOf(courses, other)?.now === now,
    );
    // A night with a failure is no base, so the next one falls from the same height.
    if (isSudden && (!named || fall.run <= sinceLast.run)) return undefined;
    // Another task of that model, which only shows now what happened then, is no second fall.
    const then = fall.results.find((other) => describeResult(other) === describeResult(now));
    const standsAlone = result.checks?.some(({ verdict, pooled }) => verdict === 'regression' && !pooled);
    return !named && standsAlone && (!then || hasFallen(then, now, own, rules.maxDrop))
      ? undefined
      : fall.run;
  };
  const runs = results.filter(({ regression }) => regression).map(announcer);
  return runs.includes(undefined) ? undefined : runs.sort().at(-1);
}
