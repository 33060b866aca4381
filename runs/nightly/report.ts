import * as Plot from '@observablehq/plot';
import { h } from 'preact';
import { describeResult, taskName } from '../../lib/analysis/results.js';
import { groupBy } from '../../lib/lists.js';
import { axis, COLOURS, draw, xmlSafe, type Figure } from '../../lib/report/figures/draw.js';
import { trainingFigures } from '../../lib/report/figures/training.js';
import { foldedTableView, tableView } from '../../lib/report/page/table-view.js';
import { figureGrid, figureView, type Section } from '../../lib/report/page/views.js';
import { FORMATS, linked, textColumn } from '../../lib/report/tables/columns.js';
import { comparisonTables } from '../../lib/report/tables/comparison.js';
import { buildTable, type ReportTable } from '../../lib/report/tables/table.js';
import { counted, toMinute } from '../../lib/wording.js';
import type { PastNight } from './history.js';
import type { NightResult } from './night.js';

const ALARM = '#c4562b';
const MOST_TICKS = 4;

/** The first that a result has is plotted. Perplexity is not among them: a new checkpoint may bring a new tokenizer. */
const MEASURES = [
  { key: 'accuracy', label: 'Mean accuracy (%)', scale: 100, range: [0, 100] },
  { key: 'score', label: 'Mean score', scale: 1, range: [-Infinity, 0] },
  { key: 'changed', label: 'Changed predictions (%)', scale: 100, range: [0, 100] },
] as const;

/** `linkTo` gives the address of a run, where the page has one for it. */
export function historySection(history: PastNight[], linkTo?: (run: string) => string): Section {
  const heading = { id: 'history', title: 'History' };
  const tonight = history.at(-1);
  if (!tonight) return { ...heading, lead: '', body: [] };
  const { schedule, run, base, findings, notes = [], comparison } = tonight;
  const [first, ...rest] = comparison ? comparisonTables(comparison) : [];
  return {
    ...heading,
    lead: [
      `${counted(history.length, 'night')} of the schedule ${schedule}, ending with this run.`,
      ...(base && base !== run ? [`It is compared with ${base}.`] : []),
      ...notes,
    ].join(' '),
    body: [
      findings.length > 0 &&
        h(
          'div',
          { class: 'alert' },
          findings.map((finding) => h('p', null, finding)),
        ),
      figureGrid(
        [...historyFigures(history), ...wholeTrainingFigures(history)].map((figure) =>
          h('figure', null, figureView(figure)),
        ),
      ),
      first && tableView(first),
      rest.map(foldedTableView),
      (linkTo ? tableView : foldedTableView)(nightsTable(history, linkTo)),
    ],
  };
}

function nightsTable(history: PastNight[], linkTo?: (run: string) => string): ReportTable {
  return buildTable({ id: 'nights', title: 'Nights', note: 'The latest first.' }, history.toReversed(), [
    textColumn('fired', 'Fired (UTC)', ({ firedAt }) => toMinute(firedAt)),
    linked<PastNight>(
      textColumn('run', 'Run', ({ run }) => run),
      ({ run, removed, results }) => (removed || results.length === 0 ? undefined : linkTo?.(run)),
    ),
    textColumn('outcome', 'Outcome', ({ outcome }) => outcome),
    textColumn('base', 'Compared with', ({ base }) => base),
    textColumn('findings', 'Findings', ({ findings }) => findings.join('\n') || null),
    textColumn('notes', 'Notes', ({ notes }) => notes?.join('\n')),
  ]);
}

/** One figure for each model and task that any night measured. */
function historyFigures(history: PastNight[]): Figure[] {
  const all = history.flatMap(({ results }) => results);
  return groupBy(all, describeResult).flatMap((results) => historyFigure(history, results) ?? []);
}

/** The figures against the step, where earlier nights scored checkpoints that tonight's run lacks. */
function wholeTrainingFigures(history: PastNight[]): Figure[] {
  const all = history.flatMap(({ checkpoints }) => checkpoints);
  const latest = groupBy(all, describeResult).map((own) => own[own.length - 1]);
  return latest.length === history.at(-1)?.checkpoints.length ? [] : trainingFigures(latest);
}

function historyFigure(history: PastNight[], results: NightResult[]): Figure | undefined {
  const measure = MEASURES.find(({ key }) => results.some((result) => result[key] !== null));
  if (!measure) return undefined;
  const points = history.map((night, x) => {
    const result = night.results.find((own) => results.includes(own));
    const y = (result?.[measure.key] ?? NaN) * measure.scale;
    const facts = result
      ? `${measure.label}: ${FORMATS.twoDecimals(y)}, revision ${result.revision.slice(0, 10)}`
      : `No result (${night.outcome})`;
    return {
      x,
      y,
      result,
      title: xmlSafe([night.run, result?.checkpoint, facts].filter(Boolean).join('\n')),
    };
  });
  const dot = { x: 'x', y: 'y', title: 'title', stroke: '#fff' };
  const changes = points.filter(({ x }) => history[x].configChanged).map(({ x }) => x - 0.5);
  const step = Math.ceil(history.length / MOST_TICKS);
  const values = points.map(({ y }) => y).filter(Number.isFinite);
  // A flat series gets some room, so that rounding noise doesn't fill the plot.
  const margin = measure.scale / 100;
  const [lowest, highest] = measure.range;

  return draw({
    id: `history-${describeResult(results[0])}`,
    title: taskName(results[0]),
    subtitle: results[0].model,
    legend: [
      [
        { symbol: '●', text: 'a night', colour: COLOURS.blue },
        { symbol: '●', text: 'regression', colour: ALARM },
        { symbol: '×', text: 'no result', colour: COLOURS.muted },
      ],
      ...(changes.length > 0 ? [[{ symbol: '┆', text: 'change of config', colour: COLOURS.amber }]] : []),
    ],
    height: 220,
    options: {
      x: {
        ...axis('Night (UTC)'),
        domain: [-0.5, history.length - 0.5],
        insetRight: 24,
        ticks: points.map(({ x }) => x).filter((x) => (history.length - 1 - x) % step === 0),
        tickFormat: (x: number) => toMinute(history[x].firedAt).slice(5),
      },
      y: {
        ...axis(measure.label),
        domain: [
          Math.max(Math.min(...values) - margin, lowest),
          Math.min(Math.max(...values) + margin, highest),
        ],
        insetBottom: 14,
        insetTop: 6,
        ticks: 5,
      },
      marks: [
        Plot.ruleX(changes, {
          stroke: COLOURS.amber,
          strokeDasharray: '3 3',
          ariaLabel: () => 'change of config',
        }),
        Plot.line(points, { x: 'x', y: 'y', stroke: COLOURS.blue }),
        Plot.dot(
          points.filter(({ result }) => !result?.regression),
          { ...dot, r: 3.5, fill: COLOURS.blue },
        ),
        Plot.dot(
          points.filter(({ result }) => result?.regression),
          { ...dot, r: 6, fill: ALARM },
        ),
        Plot.dot(
          points.filter(({ result }) => !result),
          {
            x: 'x',
            title: 'title',
            frameAnchor: 'bottom',
            dy: -6,
            symbol: 'times',
            stroke: COLOURS.muted,
          },
        ),
      ],
    },
  });
}
