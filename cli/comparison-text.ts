import type { Comparison, Verdict } from '../lib/comparison/comparison.js';
import { comparisonTables } from '../lib/comparison/tables.js';
import { describeMissing, describeRegressions } from '../lib/comparison/wording.js';
import { describePair } from '../lib/runs/spec.js';
import { formatTable } from './table.js';

export function formatComparison(comparison: Comparison): string {
  const { base, run, maxDrop, verdict, results, missing, added } = comparison;
  const notes = [
    ...(base === run
      ? [`Both arguments name ${run}. \`spellsweep runs\` lists the ids of earlier runs.`]
      : []),
    ...results.flatMap((result) => result.notes.map((note) => `${describePair(result)}: ${note}`)),
    ...added.map((name) => `${describePair(name)} has no result in the base.`),
    ...missing.map(describeMissing),
  ];
  const conclusions: Record<Verdict, string> = {
    passed: `No regression: nothing fell by more than --max-drop ${maxDrop}.`,
    regression: [`Regression, past --max-drop ${maxDrop}:`, ...describeRegressions(results)].join('\n  '),
    incomplete:
      "Incomplete: some of the base's results are not compared, so a regression can't be ruled out.",
    unlabelled: 'Not judged: without labels a change is neither better nor worse.',
  };
  return [
    `${run} against the base ${base}`,
    ...comparisonTables(comparison).map(formatTable),
    notes.join('\n'),
    conclusions[verdict],
  ]
    .filter(Boolean)
    .join('\n\n');
}
