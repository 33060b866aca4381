import { describeResult } from '../../lib/analysis/results.js';
import type { Comparison } from '../../lib/comparison/comparison.js';
import { comparisonTables } from '../../lib/report/tables/comparison.js';
import { describeFalls, describeMissing, describeVerdict } from '../../lib/report/tables/falls.js';
import { formatTable } from './table.js';

export function formatComparison(comparison: Comparison): string {
  const { base, run, results, missing, added } = comparison;
  const notes = [
    ...(base === run
      ? [`Both arguments name ${run}. \`spellsweep runs\` lists the ids of earlier runs.`]
      : []),
    ...results.flatMap((result) => result.notes.map((note) => `${describeResult(result)}: ${note}`)),
    ...added.map((name) => `${describeResult(name)} has no result in the base.`),
    ...missing.map(describeMissing),
  ];
  return [
    `${run} against the base ${base}`,
    ...comparisonTables(comparison).map(formatTable),
    notes.join('\n'),
    [describeVerdict(comparison), ...describeFalls(comparison)].join('\n  '),
  ]
    .filter(Boolean)
    .join('\n\n');
}
