import * as Plot from '@observablehq/plot';
import { taskName, type Spread } from '../../analysis/results.js';
import { trainings, type Checkpoint } from '../../analysis/training.js';
import { isAccuracy } from '../../config/metrics.js';
import { distinct, groupBy } from '../../lists.js';
import { count, fixed, percent } from '../../wording.js';
import { metricTitle, withInterval, type Entry } from '../content/entries.js';
import { axis, COLOURS, draw, logTicks, plainTick, xmlSafe, type Drawing, type Figure } from './draw.js';
import { stepAxis, type Stepped } from './step-axis.js';

const BANDS = { wide: '#d7e4f4', narrow: '#a3c1e5' };
const HEIGHT = 260;
/** Perplexities that span this factor get a logarithmic axis. */
const LOG_SPAN = 10;

/** A range of values at each checkpoint. */
interface Band<T> {
  colour: string;
  range: (checkpoint: T) => [low?: number, high?: number] | undefined;
}

/** One measure through a training. */
interface Curve<T = Checkpoint> extends Pick<Drawing, 'legend'> {
  name: string;
  /** Default: its name. */
  title?: string;
  y: Plot.ScaleOptions;
  /** Values that get a line across the plot. */
  rules: number[];
  value: (checkpoint: T) => number | null;
  bands: Band<T>[];
  describe: (checkpoint: T) => string;
}

/** Each metric against the step, with its interval. The accuracy of several prompts is left to `trainingFigures`. */
export function metricFigures(entries: Entry[]): Figure[] {
  return groupBy(entries, taskName)
    .flatMap(trainings)
    .flatMap((own) =>
      distinct(own.flatMap(({ metrics }) => metrics.map(({ name }) => name)))
        .filter((name) => name !== 'acc' || (own[0].prompts ?? 1) === 1)
        .map((name) => curveFigure(own, metricCurve(name, own))),
    );
}

function metricCurve(name: string, entries: Entry[]): Curve<Entry> {
  const metricOf = ({ metrics }: Entry) => metrics.find((own) => own.name === name);
  const ends = entries.flatMap((entry) => metricOf(entry)?.interval ?? metricOf(entry)?.value ?? []);
  const [low, high] = [Math.min(...ends), Math.max(...ends)];
  const isLog = name.includes('perplexity') && high > LOG_SPAN * low;
  const title = name === 'acc' ? 'accuracy (%)' : metricTitle(name);
  const label = title.includes('_') ? title : title[0].toUpperCase() + title.slice(1);
  const scale: Plot.ScaleOptions = isLog ? { type: 'log', ticks: logTicks(low, high) } : {};
  return {
    name: name === 'acc' ? 'accuracy' : name,
    title: title.replace(' (%)', ''),
    legend: [[{ symbol: '■', text: '95% interval', colour: BANDS.wide }]],
    y: {
      ...axis(isLog ? `${label} (log scale)` : label),
      percent: isAccuracy(name),
      inset: 8,
      ...scale,
      tickFormat: high < 1e4 ? plainTick : high < 1e15 ? '~s' : '.0e',
    },
    rules: [],
    value: (entry) => metricOf(entry)?.value ?? null,
    bands: [{ colour: BANDS.wide, range: (entry) => metricOf(entry)?.interval }],
    describe: (entry) =>
      entry.metrics
        .filter((own) => own.name === name)
        .map(withInterval)
        .join(),
  };
}

/** Accuracy and the correlation against the step, for each series and task. Translation's languages are too many. */
export function trainingFigures(checkpoints: Checkpoint[]): Figure[] {
  return groupBy(
    checkpoints.filter(({ language }) => !language),
    taskName,
  )
    .flatMap(trainings)
    .flatMap((own) =>
      [ACCURACY, correlationCurve(own[0])]
        .filter(({ value }) => own.some((checkpoint) => value(checkpoint) !== null))
        .map((curve) => curveFigure(own, curve)),
    );
}

const between =
  (low: keyof Spread, high: keyof Spread): Band<Checkpoint>['range'] =>
  ({ accuracySpread }) => [accuracySpread?.[low], accuracySpread?.[high]];

const ACCURACY: Curve = {
  name: 'accuracy',
  legend: [
    [
      { symbol: '●', text: 'mean', colour: COLOURS.blue },
      { symbol: '■', text: 'middle half of prompts', colour: BANDS.narrow },
      { symbol: '■', text: 'worst to best', colour: BANDS.wide },
    ],
  ],
  y: { ...axis('Accuracy (%)'), percent: true, inset: 8, tickFormat: plainTick },
  rules: [],
  value: ({ averageAccuracy }) => averageAccuracy,
  bands: [
    { colour: BANDS.wide, range: between('worst', 'best') },
    { colour: BANDS.narrow, range: between('lowerQuartile', 'upperQuartile') },
  ],
  describe: ({ averageAccuracy, accuracySpread: spread }) =>
    `mean ${percent(Number(averageAccuracy))}%, from ${percent(Number(spread?.worst))}% to ${percent(Number(spread?.best))}%`,
};

function correlationCurve({ measure }: Checkpoint): Curve {
  return {
    name: 'correlation',
    legend: [
      [
        { symbol: '●', text: 'over the prompts', colour: COLOURS.blue },
        { symbol: '■', text: '95% interval', colour: BANDS.wide },
      ],
    ],
    y: { ...axis(`Spearman, perplexity against ${measure}`), domain: [-1, 1], tickFormat: '.1f' },
    rules: [0],
    value: ({ correlation }) => correlation.r,
    bands: [
      {
        colour: BANDS.wide,
        range: ({ correlation }) => (correlation.r === null ? undefined : correlation.interval),
      },
    ],
    describe: ({ correlation }) => `Spearman ${fixed(Number(correlation.r), 2)}`,
  };
}

function curveFigure<T extends Stepped & Pick<Checkpoint, 'task' | 'language' | 'seed' | 'series'>>(
  checkpoints: T[],
  { name, title: heading = name, legend, y, rules, value, bands, describe }: Curve<T>,
): Figure {
  const [first] = checkpoints;
  const { positions, scale, divider } = stepAxis(checkpoints);
  const x = (checkpoint: T): number => positions[checkpoints.indexOf(checkpoint)];
  // Only checkpoints with a step are joined, since nothing says how far the others lie from them.
  const joined = checkpoints.filter(({ trainingStep }) => trainingStep !== undefined);
  const apart = checkpoints.filter((checkpoint) => !joined.includes(checkpoint));
  const bandMarks = bands.flatMap(({ colour, range }) => {
    const ends = { x, y1: (own: T) => range(own)?.[0], y2: (own: T) => range(own)?.[1] };
    return [
      Plot.areaY(joined, { ...ends, fill: colour }),
      Plot.ruleX(apart, { ...ends, stroke: colour, strokeWidth: 12 }),
    ];
  });
  const title = (checkpoint: T): string => {
    const step =
      checkpoint.trainingStep === undefined ? 'no step known' : `step ${count(checkpoint.trainingStep)}`;
    return xmlSafe(`${checkpoint.model}\n${step}, ${describe(checkpoint)}`);
  };
  return draw({
    id: `${first.series}-${taskName(first)}-${name}-by-step`,
    title: `${taskName(first)}, ${heading} against training step`,
    subtitle: first.series ?? '',
    legend,
    height: HEIGHT,
    options: {
      x: scale,
      y: { ticks: 5, ...y },
      marks: [
        bandMarks,
        divider,
        Plot.ruleY(rules, { stroke: COLOURS.muted }),
        Plot.line(joined, { x, y: value, stroke: COLOURS.blue }),
        Plot.dot(checkpoints, { x, y: value, r: 3.5, fill: COLOURS.blue, stroke: '#fff', title }),
      ],
    },
  });
}
