import * as Plot from '@observablehq/plot';
import { taskName, type Spread } from '../../analysis/results.js';
import { trainings, type Checkpoint } from '../../analysis/training.js';
import { groupBy } from '../../lists.js';
import { count, fixed, percent } from '../../wording.js';
import { axis, COLOURS, draw, xmlSafe, type Drawing, type Figure } from './draw.js';
import { stepAxis } from './step-axis.js';

const BANDS = { wide: '#d7e4f4', narrow: '#a3c1e5' };
const HEIGHT = 250;

/** A range of values at each checkpoint. */
interface Band {
  colour: string;
  range: (checkpoint: Checkpoint) => [low?: number, high?: number] | undefined;
}

/** One measure through a training. */
interface Curve extends Pick<Drawing, 'legend'> {
  name: string;
  y: Plot.ScaleOptions;
  /** Values that get a line across the plot. */
  rules: number[];
  value: (checkpoint: Checkpoint) => number | null;
  bands: Band[];
  describe: (checkpoint: Checkpoint) => string;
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
  (low: keyof Spread, high: keyof Spread): Band['range'] =>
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
  y: { ...axis('Accuracy (%)'), percent: true, inset: 8 },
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

function curveFigure(
  checkpoints: Checkpoint[],
  { name, legend, y, rules, value, bands, describe }: Curve,
): Figure {
  const [first] = checkpoints;
  const { positions, scale, divider } = stepAxis(checkpoints);
  const x = (checkpoint: Checkpoint): number => positions[checkpoints.indexOf(checkpoint)];
  // Only checkpoints with a step are joined, since nothing says how far the others lie from them.
  const joined = checkpoints.filter(({ trainingStep }) => trainingStep !== undefined);
  const apart = checkpoints.filter((checkpoint) => !joined.includes(checkpoint));
  const bandMarks = bands.flatMap(({ colour, range }) => {
    const ends = { x, y1: (own: Checkpoint) => range(own)?.[0], y2: (own: Checkpoint) => range(own)?.[1] };
    return [
      Plot.areaY(joined, { ...ends, fill: colour }),
      Plot.ruleX(apart, { ...ends, stroke: colour, strokeWidth: 12 }),
    ];
  });
  const title = (checkpoint: Checkpoint): string => {
    const step =
      checkpoint.trainingStep === undefined ? 'no step known' : `step ${count(checkpoint.trainingStep)}`;
    return xmlSafe(`${checkpoint.model}\n${step}, ${describe(checkpoint)}`);
  };
  return draw({
    id: `${first.series}-${taskName(first)}-${name}-by-step`,
    title: `${taskName(first)}, ${name} against training step`,
    subtitle: first.series ?? '',
    legend,
    height: HEIGHT,
    options: {
      x: scale,
      y: { ...y, ticks: 5 },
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
