// The sections on how good the models are.
import { checkpointOf, withoutEarlierCheckpoints } from '../../analysis/training.js';
import { acrossPrompts } from '../content/across-prompts.js';
import {
  dataGroupEntries,
  groupEntries,
  outerEntries,
  suiteEntries,
  taskEntries,
} from '../content/entries.js';
import { spreadFigures } from '../figures/spread.js';
import { metricFigures, trainingFigures } from '../figures/training.js';
import { isPapersTask } from '../paper/numbers.js';
import { benchmarkTable } from '../tables/accuracy.js';
import { byStepTable, sideBySide, suiteTable } from '../tables/metrics.js';
import type { ReportTable } from '../tables/table.js';
import { foldedTableView, tableView } from './table-view.js';
import { foldedTables, shownFigures, shownTables, type Report, type Section } from './views.js';

/** A longer table starts closed. */
const MOST_ROWS_SHOWN = 60;

function viewOf(table: ReportTable, isFolded = table.rows.length > MOST_ROWS_SHOWN): Section['body'] {
  return table.rows.length === 0 ? [] : [(isFolded ? foldedTableView : tableView)(table)];
}

export function resultsSection({ summary }: Report): Section {
  const last = new Set(withoutEarlierCheckpoints(summary.results).map(({ model }) => model));
  const isShown = ({ model }: { model: string }): boolean => last.has(model);
  const suite = summary.suite?.filter((own) => isShown(own) && own.tasks.length > 1);
  const members = [...groupEntries(summary), ...taskEntries(summary)].filter(({ isMember }) => isMember);
  const hasEarlier = !summary.results.every(isShown);
  return {
    id: 'results',
    title: 'Results',
    lead: `How well each model does each task.${hasEarlier ? ' A training has its last checkpoint here.' : ''}`,
    body: [
      ...viewOf(suiteTable({ ...summary, suite }), false),
      ...viewOf(
        sideBySide({ id: 'metrics', title: 'Each task' }, outerEntries(summary).filter(isShown)),
        false,
      ),
      ...viewOf(
        sideBySide(
          { id: 'by-group', title: 'Each group of rows' },
          dataGroupEntries(summary).filter(isShown),
        ),
      ),
      ...viewOf(sideBySide({ id: 'members', title: 'Within the groups of tasks' }, members.filter(isShown))),
    ],
  };
}

export function trainingSection(report: Report): Section {
  const { summary } = report;
  const outer = outerEntries(summary);
  const pools = acrossPrompts(summary).results;
  const figures = [
    ...metricFigures([...suiteEntries(summary), ...outer].filter(({ language }) => !language)),
    ...trainingFigures(pools.map(checkpointOf)),
  ];
  const lead = [
    'Each dot is a checkpoint.',
    summary.results.some(({ series, trainingStep }) => series !== undefined && trainingStep === undefined) &&
      'One whose step is not known stands apart on the right.',
    summary.groups?.length && '“export --figure all” also draws each task of a group.',
  ];
  return {
    id: 'training',
    title: 'Training',
    lead: lead.filter(Boolean).join(' '),
    body:
      figures.length > 0
        ? [
            ...shownFigures(figures),
            ...viewOf(byStepTable(summary, outer), true),
            ...(pools.length > 0 ? foldedTables(report, 'training') : []),
          ]
        : [],
  };
}

export function spreadSection(report: Report): Section {
  const pools = acrossPrompts(report.summary);
  const wins = report.tables.filter(({ id }) => id === 'wins');
  return {
    id: 'accuracy',
    title: 'Spread',
    lead: pools.results.length > 0 ? 'One prompt’s accuracy can be far from another’s.' : '',
    body: [
      // The paper's tasks have no prompt that stands for the rest.
      ...(pools.results.every(isPapersTask)
        ? shownTables(report, 'spread')
        : viewOf(benchmarkTable(pools), false)),
      ...shownTables(report, 'seed-spread'),
      ...wins.flatMap((table) => viewOf(table)),
      ...shownFigures(spreadFigures(pools)),
    ],
  };
}
