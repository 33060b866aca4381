import { h, type ComponentChild } from 'preact';
import type { Figure } from '../../lib/report/figures/draw.js';
import { trainingFigures } from '../../lib/report/figures/training.js';
import { foldedTableView, tableView } from '../../lib/report/page/table-view.js';
import { sentenceView } from '../../lib/report/page/user-text.js';
import { figureGrid, figureView, type Section } from '../../lib/report/page/views.js';
import { linked, sentenceColumn, textColumn } from '../../lib/report/tables/columns.js';
import { comparisonTables } from '../../lib/report/tables/comparison.js';
import { describeVerdict } from '../../lib/report/tables/falls.js';
import { buildTable, type ReportTable } from '../../lib/report/tables/table.js';
import { counted, toMinute } from '../../lib/wording.js';
import { checkpointsOf, historyFigures } from './figures.js';
import type { PastNight } from './history.js';

/** In a row of the table. The night's own page has them all. */
const MOST_FINDINGS = 3;

/** The addresses of a run, and of a night's comparison. */
export type Links = Record<'run' | 'comparison', (run: string) => string>;

/** For a night's report, which has figures against the step of its own checkpoints already. */
export function historySection(history: PastNight[]): Section {
  const heading = { id: 'history', title: 'History' };
  const tonight = history.at(-1);
  if (!tonight) return { ...heading, lead: '', body: [] };
  const { schedule, run, base, notes = [], comparison } = tonight;
  const [first, ...rest] = comparison ? comparisonTables(comparison) : [];
  const checkpoints = checkpointsOf(history);
  return {
    ...heading,
    lead: [
      `${counted(history.length, 'night')} of the schedule ${schedule}, ending with this run.`,
      ...(base && base !== run ? [`It is compared with ${base}.`] : []),
      ...notes,
      ...(comparison ? [describeVerdict(comparison)] : []),
    ].join(' '),
    body: [
      findingsView(tonight),
      figuresView([
        ...historyFigures(history),
        ...(checkpoints.length === tonight.checkpoints.length ? [] : trainingFigures(checkpoints)),
      ]),
      first && tableView(first),
      rest.map(foldedTableView),
      foldedTableView(nightsTable(history)),
    ],
  };
}

/** For the dashboard, where each night leads on. */
export function historyPage(history: PastNight[], links: Links): ComponentChild {
  const judged = history.findLast(({ outcome }) => outcome !== 'running');
  return [
    judged?.comparison &&
      h(
        'p',
        { id: 'verdict' },
        `${describeVerdict(judged.comparison)} `,
        h('a', { href: links.comparison(judged.run) }, 'The last comparison'),
      ),
    judged && !judged.accepted && findingsView(judged),
    figuresView([
      ...historyFigures(history, (night) => addressOf(night, links)),
      ...trainingFigures(checkpointsOf(history)),
    ]),
    tableView(nightsTable(history, links)),
  ];
}

function findingsView({ outcome, findings }: PastNight): ComponentChild {
  const lines = findings.map((finding) => h('p', null, sentenceView(finding)));
  return findings.length > 0 && h('div', { class: outcome === 'inconclusive' ? 'note' : 'alert' }, lines);
}

function figuresView(figures: Figure[]): ComponentChild {
  return figureGrid(figures.map((figure) => h('figure', null, figureView(figure))));
}

function addressOf({ run, comparison, hasRun }: PastNight, links: Links): string | undefined {
  if (comparison) return links.comparison(run);
  return hasRun ? links.run(run) : undefined;
}

function nightsTable(history: PastNight[], links?: Links): ReportTable {
  const runAddress = (id?: string): string | undefined =>
    id && history.find(({ run }) => run === id)?.hasRun !== false ? links?.run(id) : undefined;
  const note = `The latest first.${links ? ' An outcome leads to its comparison, or else to its run.' : ''}`;
  return buildTable({ id: 'nights', title: 'Nights', note }, history.toReversed(), [
    textColumn('fired', 'Fired (UTC)', ({ firedAt }) => toMinute(firedAt)),
    linked<PastNight>(
      textColumn('outcome', 'Outcome', ({ outcome, accepted }) =>
        accepted ? `${outcome}, accepted` : outcome,
      ),
      (night) => links && addressOf(night, links),
    ),
    linked<PastNight>(
      textColumn('run', 'Run', ({ run }) => run),
      ({ run }) => runAddress(run),
    ),
    linked<PastNight>(
      textColumn('base', 'Compared with', ({ base }) => base),
      ({ base }) => runAddress(base),
    ),
    sentenceColumn('findings', 'What happened', (night) => happenings(night).join(' ') || null),
  ]);
}

function happenings({ findings, notes = [], webhook, removed, comparison }: PastNight): string[] {
  const shown = comparison || removed ? findings.slice(0, MOST_FINDINGS) : findings;
  return [
    ...shown,
    ...(shown.length < findings.length ? [`And ${findings.length - shown.length} more.`] : []),
    ...notes,
    ...(webhook?.posted ? ['Its alert was delivered.'] : []),
    ...(webhook?.waiting ? [`Its alert is not delivered yet. ${webhook.error ?? ''}`.trim()] : []),
    ...(removed ? ['Its run has been removed.'] : []),
  ];
}
