import { h, type ComponentChild } from 'preact';
import { describeResult } from '../lib/analysis/results.js';
import type { Comparison, PromptDifference, ResultComparison } from '../lib/comparison/comparison.js';
import { sortableTableView, tableView } from '../lib/report/page/table-view.js';
import { sentenceView } from '../lib/report/page/user-text.js';
import { FORMATS, linked, numberColumn, textColumn } from '../lib/report/tables/columns.js';
import { comparisonTables } from '../lib/report/tables/comparison.js';
import { describeFalls, describeMissing, describeVerdict } from '../lib/report/tables/falls.js';
import { buildTable } from '../lib/report/tables/table.js';
import { fallsAddress, rowsAddress } from './addresses.js';
import { links } from './layout.js';

/** A comparison from its verdict down to the links to its rows. */
export function comparisonView(comparison: Comparison): ComponentChild {
  const { verdict, results, missing, added } = comparison;
  const findings = [...describeFalls(comparison), ...missing.map(describeMissing)];
  return [
    h('p', { id: 'verdict' }, h('strong', null, describeVerdict(comparison))),
    findings.length > 0 &&
      h(
        'div',
        { class: verdict === 'inconclusive' ? 'note' : 'alert' },
        findings.map((finding) => h('p', null, sentenceView(finding))),
      ),
    notesView(added.map((name) => `${describeResult(name)} has no result in the base.`)),
    comparisonTables(comparison).map(tableView),
    results[0].answers === 'fit' ? changedRows(comparison, results[0]) : byPrompt(comparison),
  ];
}

export function notesView(notes: string[]): ComponentChild {
  return notes.map((note) => h('p', { class: 'note' }, sentenceView(note)));
}

function changedRows({ base, run }: Comparison, result: ResultComparison): ComponentChild {
  const hasChanged = Boolean(result.changedPredictions?.cells);
  return [
    notesView(result.notes),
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
    'Each number is the run’s less the base’s. A prompt leads to the rows whose prediction changed, ' +
    'or where none did, to those whose score fell most.';
  return [
    h('h2', null, 'Prompts and rows'),
    h('p', { class: 'lead' }, lead),
    comparison.results.map((result) => promptsView(comparison, result)),
  ];
}

function promptsView({ base, run, results }: Comparison, result: ResultComparison): ComponentChild {
  const { model, baseModel, baseRun = base, level, regression } = result;
  const against = { base: baseRun, baseModel };
  const rowsOf = ({ index: prompt, changed, score }: PromptDifference): string | undefined => {
    // The first release stored no index.
    if (prompt === undefined) return undefined;
    if (changed) return rowsAddress(run, result, { prompt, ...against });
    return score ? fallsAddress(run, result, { prompt, ...against }) : undefined;
  };
  const table = buildTable<PromptDifference>({ id: 'changes', title: 'Prompts', note: '' }, result.prompts, [
    linked(
      textColumn('prompt', 'Prompt', ({ prompt }) => prompt),
      rowsOf,
    ),
    numberColumn('accuracy', 'Accuracy', FORMATS.points, ({ accuracy }) => accuracy),
    numberColumn('score', 'Score', FORMATS.gain, ({ score }) => score),
    numberColumn('changed', 'Changed (%)', FORMATS.percent, ({ changed }) => changed),
  ]);
  const other = level ? `its best level, ${baseModel} in ${baseRun}` : model !== baseModel && baseModel;
  return h(
    'details',
    { open: results.length === 1 || regression },
    h('summary', null, describeResult(result), other && `, against ${other}`),
    notesView(result.notes),
    links(
      Boolean(result.score?.difference) && [
        'The rows whose score fell most',
        fallsAddress(run, result, against),
      ],
    ),
    sortableTableView(table),
  );
}
