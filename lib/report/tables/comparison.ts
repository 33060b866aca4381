import { describeResult } from '../../analysis/results.js';
import type { Comparison, Difference, ResultComparison, Uncompared } from '../../comparison/comparison.js';
import { FORMATS, intervalColumns, numberColumn, seedColumn, textColumn, type Format } from './columns.js';
import { buildTable, type ColumnOf, type ReportTable } from './table.js';

type Column = ColumnOf<ResultComparison>;

const RESULT: Column[] = [
  textColumn('model', 'Model', ({ model, baseModel }) =>
    model === baseModel ? model : `${baseModel} → ${model}`,
  ),
  textColumn('task', 'Task', ({ task }) => task),
  textColumn('language', 'Language', ({ language }) => language),
  seedColumn(({ seed }) => seed),
];

const MEASURES = [
  { id: 'accuracy', title: 'Accuracy (%)', level: FORMATS.percent, change: FORMATS.points },
  { id: 'score', title: 'Score of the gold label', level: FORMATS.twoDecimals, change: FORMATS.gain },
  { id: 'perplexity', title: 'Perplexity', level: FORMATS.twoDecimals, change: FORMATS.gain },
] as const satisfies { id: string; title: string; level: Format; change: Format }[];

/** A table for each measure that any result has. */
export function comparisonTables({ base, results }: Comparison): ReportTable[] {
  const file = results.find(({ answers }) => answers === 'fit');
  const note = file
    ? `The labelled files' answers, on the rows shared with ${base}.`
    : `Means over the examples and prompts shared with ${base}. The intervals resample the examples.`;
  const differences = MEASURES.map(({ id, title, level, change }) => {
    const columns: Column[] = [
      numberColumn('base', 'Base', level, (result) => result[id]?.base),
      numberColumn('run', 'Run', level, (result) => result[id]?.run),
      numberColumn('difference', 'Change', change, (result) => result[id]?.difference),
      ...intervalColumns<ResultComparison>(change, (result) => result[id]?.interval),
      textColumn('verdict', 'Verdict', ({ judgedBy, regression }) =>
        judgedBy === id ? (regression ? 'regression' : 'passed') : null,
      ),
    ];
    const measured = results.filter((result) => result[id]);
    return buildTable({ id: `compared-${id}`, title, note }, measured, [...RESULT, ...columns]);
  });
  const changes: Column[] = [
    numberColumn('share', 'Share (%)', FORMATS.percent, (result) => result.changedPredictions?.share),
    ...intervalColumns<ResultComparison>(FORMATS.percent, (result) => result.changedPredictions?.interval),
    numberColumn(
      'cells',
      file ? 'Rows' : 'Cells',
      FORMATS.count,
      (result) => result.changedPredictions?.cells,
    ),
    textColumn('commonest', 'Most often', ({ changedPredictions }) => {
      const move = changedPredictions?.moves[0];
      return move && `${move.from} → ${move.to}`;
    }),
  ];
  const changed = buildTable(
    { id: 'compared-predictions', title: 'Changed predictions', note },
    results.filter((result) => result.changedPredictions),
    [...RESULT, ...changes],
  );
  const moves = buildTable(
    { id: 'compared-labels', title: 'Changed labels', note: '' },
    file?.changedPredictions?.moves ?? [],
    [
      textColumn('base', 'Base', ({ from }) => from),
      textColumn('run', 'Run', ({ to }) => to),
      numberColumn('rows', 'Rows', FORMATS.count, ({ cells }) => cells),
    ],
  );
  return [...differences, changed, moves].filter(({ rows }) => rows.length > 0);
}

export function describeMissing(missing: Uncompared): string {
  return `${describeResult(missing)} is not compared. ${missing.reason}`;
}

/** One line for each result that regressed. */
export function describeRegressions(results: ResultComparison[]): string[] {
  return results.flatMap((result) => {
    const { regression, accuracy, score } = result;
    if (!regression) return [];
    const fall = accuracy
      ? `accuracy fell ${fromTo(accuracy, (value) => `${FORMATS.percent(value)}%`, FORMATS.points)}`
      : score && `the score fell ${fromTo(score, FORMATS.twoDecimals, FORMATS.gain)}`;
    const against = result.baseModel === result.model ? '' : `, against ${result.baseModel}`;
    return [`${describeResult(result)}${against}: ${fall}.`];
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
