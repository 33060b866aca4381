import * as Plot from '@observablehq/plot';
import { describeResult, taskName } from '../../lib/analysis/results.js';
import type { Checkpoint } from '../../lib/analysis/training.js';
import { groupBy } from '../../lib/lists.js';
import { axis, COLOURS, draw, xmlSafe, type Figure } from '../../lib/report/figures/draw.js';
import { FORMATS } from '../../lib/report/tables/columns.js';
import { toMinute } from '../../lib/wording.js';
import type { PastNight } from './history.js';
import type { NightResult } from './night.js';

const ALARM = '#c4562b';
const MOST_TICKS = 3;

/** The first that a result has is plotted. Perplexity is not among them: a new checkpoint may bring a new tokenizer. */
const MEASURES = [
  { key: 'accuracy', label: 'Mean accuracy (%)', scale: 100, range: [0, 100] },
  { key: 'score', label: 'Mean score', scale: 1, range: [-Infinity, 0] },
  { key: 'changed', label: 'Changed predictions (%)', scale: 100, range: [0, 100] },
] as const;

type AddressOf = (night: PastNight) => string | undefined;

/** One figure for each model and task that any night measured. With `addressOf`, a dot is a link. */
export function historyFigures(history: PastNight[], addressOf?: AddressOf): Figure[] {
  const all = history.flatMap(({ results }) => results);
  return groupBy(all, describeResult).flatMap((results) => historyFigure(history, results, addressOf) ?? []);
}

/** Every checkpoint that any night scored on a task's latest rows and prompts. */
export function checkpointsOf(history: PastNight[]): Checkpoint[] {
  const all = history.flatMap(({ checkpoints, results, config }) =>
    checkpoints.map((checkpoint) => {
      const { setup } = results.find((own) => taskName(own) === taskName(checkpoint)) ?? {};
      return { checkpoint, setup, config };
    }),
  );
  const latest = new Map(all.map((own) => [taskName(own.checkpoint), own]));
  const comparable = all.filter((own) => isAlike(own, latest.get(taskName(own.checkpoint)) ?? own));
  return groupBy(
    comparable.map(({ checkpoint }) => checkpoint),
    describeResult,
  ).map((own) => own[own.length - 1]);
}

/** A night that the second release removed tells only its config. */
function isAlike(a: { setup?: string; config?: string }, b: typeof a): boolean {
  return a.setup && b.setup ? a.setup === b.setup : a.config === b.config;
}

function historyFigure(
  history: PastNight[],
  results: NightResult[],
  addressOf?: AddressOf,
): Figure | undefined {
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
      setup: result?.setup,
      config: night.config,
      href: addressOf?.(night),
      title: xmlSafe([night.run, result?.checkpoint, facts].filter(Boolean).join('\n')),
    };
  });
  // Figures on other rows or prompts don't compare, so the line breaks there.
  const measured = points.filter(({ result }) => result);
  const breaks = measured.slice(1).filter((point, at) => !isAlike(point, measured[at]));
  const stretchOf = ({ x }: { x: number }): number => breaks.filter((point) => point.x <= x).length;
  const link = addressOf && { href: 'href' };
  const dot = { x: 'x', y: 'y', title: 'title', stroke: '#fff', ...link };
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
        Plot.line(points, { x: 'x', y: 'y', z: stretchOf, stroke: COLOURS.blue }),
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
            ...link,
            stroke: COLOURS.muted,
          },
        ),
      ],
    },
  });
}
