import { h } from 'preact';
import { foldedTables, type Report, type Section } from '../../lib/report/page/views.js';
import { summaryTables } from '../../lib/report/tables/all.js';
import { answersColumn, FORMATS, numberColumn, textColumn } from '../../lib/report/tables/columns.js';
import { selectorsTable } from '../../lib/report/tables/selectors.js';
import { buildTable, type ReportTable } from '../../lib/report/tables/table.js';
import type { RankedPrompt } from '../../lib/selection/ranked-prompts.js';
import type { Selection } from '../../lib/selection/selection.js';
import type { Summary } from '../../lib/summary/summary.js';
import { figuresNote, selectionFinding, standingOf, valueText } from './result.js';

export function selectReport(summary: Summary, selection: Selection): Report {
  const { model, task, comparison, raced, ranking, examples } = selection;
  const tables = [
    selectionTable(selection),
    // A race has no result to carry its comparison.
    ...(raced && comparison ? [selectorsTable([{ model, task, selectors: comparison }])] : []),
    ...summaryTables(summary),
  ];
  return {
    summary,
    tables,
    finding: selectionFinding(selection),
    sizes: { Prompts: ranking.length, Rows: examples, Cells: summary.cells.computed + summary.cells.reused },
    sections: [selectionSection(selection, tables)],
  };
}

function selectionSection(selection: Selection, tables: ReportTable[]): Section {
  const prompts = selection.selected.map((prompt) =>
    h(
      'li',
      null,
      h('p', null, standingOf(selection, prompt)),
      h('pre', { style: 'white-space: pre-wrap; overflow-wrap: anywhere' }, prompt.context),
    ),
  );
  return {
    id: 'selected',
    title: 'Selected prompts',
    lead: 'Each is the whole text that the model reads, with a placeholder for the input.',
    body: [h('ol', null, prompts), ...foldedTables({ tables }, 'selection')],
  };
}

function selectionTable(selection: Selection): ReportTable {
  const { ranking, by, raced } = selection;
  const digits = (value: number) => valueText(by, value);
  // A race that an earlier version ran has no estimates.
  const [{ measured: hasEstimates }] = ranking;
  const gapNote =
    raced && !hasEstimates
      ? 'The gap to the best prompt is taken on the same rows. Below the selected prompts, the order is that of leaving the race.'
      : 'The gap is a prompt’s value less the best prompt’s.';
  const heading = {
    id: 'selection',
    title: 'The pool, best first',
    note: raced ? `${figuresNote(selection)} ${gapNote}` : gapNote,
  };
  return buildTable<RankedPrompt>(heading, ranking, [
    numberColumn('rank', 'Rank', FORMATS.count, (entry) => ranking.indexOf(entry) + 1),
    textColumn('prompt', 'Prompt', ({ prompt }) => prompt),
    answersColumn((prompt) => prompt),
    numberColumn('examples', 'Rows', FORMATS.count, ({ examples }) => examples),
    numberColumn('value', by, digits, ({ value }) => value),
    numberColumn('gap', 'Gap', digits, ({ gap }) => gap),
  ]);
}
