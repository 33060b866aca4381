import * as Plot from '@observablehq/plot';
import { measureOf, taskName, type Interval } from '../../analysis/results.js';
import { withoutEarlierCheckpoints } from '../../analysis/training.js';
import { distinct } from '../../lists.js';
import type { Summary, TaskResult } from '../../summary/summary.js';
import { fixed } from '../../wording.js';
import { PAPER_MODELS, printedValue } from '../paper/models.js';
import { CORRELATIONS, TRANSLATION } from '../paper/numbers.js';
import {
  axis,
  COLOURS,
  draw,
  drawnText,
  shortNames,
  xmlSafe,
  type Figure,
  type LegendEntry,
} from './draw.js';

/** Shapes tell models apart in grey. */
const SHAPES = [
  ['circle', '●'],
  ['square', '■'],
  ['triangle', '▲'],
  ['diamond', '◆'],
  ['star', '★'],
] as const;
const MODEL_COLOURS = [
  COLOURS.blue,
  '#c4562b',
  '#1f7a5a',
  '#6f42a0',
  COLOURS.ink,
  '#c2477f',
  '#2d8ba3',
  '#7a6a3a',
];
const LINE_HEIGHT = 9;

/** Spearman's correlation of perplexity with a result's measure. */
export interface Point {
  model: string;
  task: string;
  r: number;
  interval?: Interval;
  significant?: boolean;
}

/** Each task's correlation with its interval, a line for each model, above the paper's. */
export function byTaskFigure({ results }: Summary): Figure | null {
  const coloursSuffice = distinct(results.map(({ model }) => model)).length <= MODEL_COLOURS.length;
  // Translation shows one language, since the others would crowd out the other tasks.
  const languages = results.map(({ language }) => language);
  const shownLanguage = languages.includes('fra') ? 'fra' : languages.find(Boolean);
  const shown = (coloursSuffice ? results : withoutEarlierCheckpoints(results)).filter(
    ({ language }) => !language || language === shownLanguage,
  );
  const points = shown.flatMap(pointOf);
  if (points.length === 0) return null;
  const models = distinct(points.map((point) => point.model));
  const tasks = distinct(points.map((point) => point.task));
  const paper = tasks.flatMap((task) =>
    paperPoints(shown.find((result) => rowName(result) === task) as TaskResult),
  );
  const lines = models.length + Number(paper.length > 0);
  const y = ({ task, model }: Point): number =>
    tasks.indexOf(task) +
    ((models.includes(model) ? models.indexOf(model) : models.length) + 1) / (lines + 1);
  const styleOf = (at: number) => ({
    colour: MODEL_COLOURS[at % MODEL_COLOURS.length],
    shape: SHAPES[at % SHAPES.length],
  });
  const short = shortNames(models);
  const keys = models.map((model, at): LegendEntry => ({
    symbol: styleOf(at).shape[1],
    text: short(model),
    colour: styleOf(at).colour,
  }));
  const notes: LegendEntry[] = [
    ...(paper.length > 0 ? [{ symbol: '×', text: 'Gonen et al.’s models', colour: COLOURS.muted }] : []),
    { symbol: '', text: 'Filled: significant. Lines: 95%.', colour: COLOURS.muted },
  ];
  const measures = distinct(shown.map(measureOf));

  return draw({
    id: 'correlations',
    title: 'Correlation by task',
    subtitle: 'Left of zero, lower perplexity does better.',
    legend: [keys, notes],
    height: 50 + tasks.length * Math.max(34, (lines + 1) * LINE_HEIGHT),
    options: {
      marginLeft: 118,
      x: {
        ...axis(`Spearman, perplexity against ${measures.length > 1 ? 'score' : measures[0]}`),
        domain: [-1, 1],
        ticks: 5,
      },
      y: { domain: [tasks.length, 0], axis: null },
      marks: [
        Plot.ruleY([0, ...tasks.map((_, index) => index + 1)], { stroke: COLOURS.line }),
        Plot.ruleX([0], { stroke: COLOURS.muted }),
        Plot.text(tasks, {
          text: (task: string) =>
            task
              .split('\t')
              .map((part) => drawnText(part, 17))
              .join('\n'),
          y: (_: string, index: number) => index + 0.5,
          frameAnchor: 'left',
          textAnchor: 'end',
          dx: -6,
        }),
        Plot.dot(paper, {
          x: 'r',
          y,
          r: 3,
          symbol: 'times',
          stroke: COLOURS.muted,
          strokeWidth: 1,
          title: describePoint,
        }),
        models.map((model, at) => {
          const [own, { colour, shape }] = [points.filter((point) => point.model === model), styleOf(at)];
          const ends = {
            x1: (point: Point) => point.interval?.[0],
            x2: (point: Point) => point.interval?.[1],
          };
          const fill = ({ significant }: Point): string => (significant ? colour : '#fff');
          return [
            Plot.ruleY(own, { y, ...ends, stroke: colour, strokeWidth: 1.2 }),
            Plot.dot(own, {
              x: 'r',
              y,
              r: 3.3,
              symbol: shape[0],
              fill,
              stroke: colour,
              strokeWidth: 1.2,
              title: describePoint,
            }),
          ];
        }),
      ],
    },
  });
}

/** A tab starts its second line. */
function rowName(result: TaskResult): string {
  return (
    taskName(result).replace(' (seed', '\t(seed') +
    (measureOf(result) === 'accuracy' ? '\t(by accuracy)' : '')
  );
}

export function pointOf(result: TaskResult): Point[] {
  const spearman = result.correlations[measureOf(result)]?.spearman;
  if (!spearman || spearman.r === null) return [];
  return [{ model: result.model, task: rowName(result), ...spearman, ...result.test }];
}

function paperPoints(result: TaskResult): Point[] {
  const { builtIn = '', language = '' } = result;
  return PAPER_MODELS.flatMap(({ name }) => {
    const row = builtIn === 'translation' ? TRANSLATION[name]?.[language] : CORRELATIONS[name]?.[builtIn];
    const isAlike = row && measureOf(result) === 'score';
    return isAlike
      ? [{ model: `${name} (Gonen et al.)`, task: rowName(result), r: printedValue(row[1]) }]
      : [];
  });
}

export function describePoint({ model, task, r }: Point): string {
  return xmlSafe(`${model}, ${task.replaceAll('\t', ' ')}\nSpearman ${fixed(r, 2)}`);
}
