import { h } from 'preact';
import { comparisonTables } from '../../comparison/tables.js';
import type { PastNight } from '../../nightly/history.js';
import { historyFigures } from '../figures/history.js';
import { counted, toMinute } from '../numbers.js';
import { foldedTableView, tableView } from '../page/table-view.js';
import { buildTable, type ReportTable } from '../table-model.js';
import { textColumn } from '../tables/columns.js';
import { figureGrid, figureView, type Section } from './section.js';

export function historySection(history: PastNight[]): Section {
  const heading = { id: 'history', title: 'History' };
  const tonight = history.at(-1);
  if (!tonight) return { ...heading, lead: '', body: [] };
  const { schedule, base, findings, comparison } = tonight;
  const [first, ...rest] = comparison ? comparisonTables(comparison) : [];
  return {
    ...heading,
    lead: `${counted(history.length, 'night')} of the schedule ${schedule}, ending with this run.${base ? ` It is compared with ${base}.` : ''}`,
    body: [
      findings.length > 0 &&
        h(
          'div',
          { class: 'alert' },
          findings.map((finding) => h('p', null, finding)),
        ),
      figureGrid(historyFigures(history).map((figure) => h('figure', null, figureView(figure)))),
      first && tableView(first),
      [...rest, nightsTable(history)].map(foldedTableView),
    ],
  };
}

function nightsTable(history: PastNight[]): ReportTable {
  return buildTable({ id: 'nights', title: 'Nights', note: 'The latest first.' }, history.toReversed(), [
    textColumn('fired', 'Fired (UTC)', ({ firedAt }) => toMinute(firedAt)),
    textColumn('run', 'Run', ({ run }) => run),
    textColumn('outcome', 'Outcome', ({ outcome }) => outcome),
    textColumn('base', 'Compared with', ({ base }) => base),
    textColumn('findings', 'Findings', ({ findings }) => findings.join('\n') || null),
  ]);
}
