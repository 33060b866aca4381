import { h, type ComponentChild } from 'preact';
import { readSummary, type Comparison } from '../client/index.js';
import { describeResult } from '../lib/analysis/results.js';
import type { PromptDifference, ResultComparison } from '../lib/comparison/comparison.js';
import { sortableTableView, tableView } from '../lib/report/page/table-view.js';
import { FORMATS, linked, numberColumn, textColumn } from '../lib/report/tables/columns.js';
import { comparisonTables, describeMissing, describeRegressions } from '../lib/report/tables/comparison.js';
import { buildTable } from '../lib/report/tables/table.js';
import { rowsAddress, runAddress } from './addresses.js';
import { alerts, links, type View } from './layout.js';
import type { Reader } from './reader.js';

export async function comparePage(reader: Reader, query: URLSearchParams): Promise<View> {
  const [base, run] = await Promise.all(
    ['base', 'run'].map((key) => readSummary(query.get(key)?.trim() ?? '', reader.options)),
  );
  const comparison = await reader.comparison(base.run, run.run, [base.cells, run.cells]);
  const { results, missing } = comparison;
  return {
    title: `${run.run} against ${base.run}`,
    trail: [base, run].map((own) => [own.run, runAddress(own.run)]),
    body: [
      alerts([...describeRegressions(results), ...missing.map(describeMissing)]),
      comparisonTables(comparison).map(tableView),
      results[0].answers === 'fit' ? changedRows(comparison, results[0]) : byPrompt(comparison),
    ],
  };
}

function changedRows({ base, run }: Comparison, result: ResultComparison): ComponentChild {
  const hasChanged = Boolean(result.changedPredictions?.cells);
  return [
    result.notes.map((note) => h('p', { class: 'note' }, note)),
    links(
      hasChanged && [
        'The rows that changed',
        rowsAddress(run, result, { base, baseModel: result.baseModel }),
      ],
    ),
  ];
}

function byPrompt(comparison: Comparison): ComponentChild {
  const lead =
    'Each number is the run’s less the base’s. A prompt leads to the rows whose prediction changed.';
  return [
    h('h2', null, 'Prompts'),
    h('p', { class: 'lead' }, lead),
    comparison.results.map((result) => promptsView(comparison, result)),
  ];
}

function promptsView({ base, run, results }: Comparison, result: ResultComparison): ComponentChild {
  const rowsOf = ({ index, changed }: PromptDifference) =>
    changed ? rowsAddress(run, result, { prompt: index, base, baseModel: result.baseModel }) : undefined;
  const table = buildTable<PromptDifference>({ id: 'changes', title: 'Prompts', note: '' }, result.prompts, [
    linked(
      textColumn('prompt', 'Prompt', ({ prompt }) => prompt),
      rowsOf,
    ),
    numberColumn('accuracy', 'Accuracy', FORMATS.points, ({ accuracy }) => accuracy),
    numberColumn('score', 'Score', FORMATS.gain, ({ score }) => score),
    numberColumn('changed', 'Changed (%)', FORMATS.percent, ({ changed }) => changed),
  ]);
  return h(
    'details',
    { open: results.length === 1 },
    h('summary', null, describeResult(result)),
    result.notes.map((note) => h('p', { class: 'note' }, note)),
    sortableTableView(table),
  );
}
