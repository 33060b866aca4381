import { FORMATS } from '../report/tables/columns.js';
import { describePair } from '../runs/spec.js';
import type { Difference, ResultComparison, Uncompared } from './comparison.js';

export function describeMissing(missing: Uncompared): string {
  return `${describePair(missing)} is not compared. ${missing.reason}`;
}

/** One line for each result that regressed. */
export function describeRegressions(results: ResultComparison[]): string[] {
  return results.flatMap((result) => {
    const { regression, accuracy, score } = result;
    if (!regression || !score) return [];
    const fall = accuracy
      ? `accuracy fell ${fromTo(accuracy, (value) => `${FORMATS.percent(value)}%`, FORMATS.points)}`
      : `the score fell ${fromTo(score, FORMATS.twoDecimals, FORMATS.gain)}`;
    return [`${describePair(result)}: ${fall}.`];
  });
}

function fromTo(
  { base, run, difference, interval }: Difference,
  level: (value: number) => string,
  change: (value: number) => string,
): string {
  const range = interval ? `, 95% interval ${interval.map(change).join(' to ')}` : '';
  return `from ${level(base)} to ${level(run)} (${change(difference)}${range})`;
}
