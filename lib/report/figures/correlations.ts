import * as Plot from '@observablehq/plot';
import { mean } from 'simple-statistics';
import type { Interval } from '../../analysis/results.js';
import { withoutEarlierCheckpoints } from '../../analysis/training.js';
import { distinct, groupBy } from '../../lists.js';
import type { Summary, TaskResult } from '../../summary/summary.js';
import { fixed, parameterCount } from '../../wording.js';
import { PAPER_MODELS, printedValue } from '../paper/models.js';
import { CORRELATIONS } from '../paper/numbers.js';
import { onePerTask } from '../tables/setup.js';
import { axis, COLOURS, draw, xmlSafe, type Figure } from './draw.js';

const MODEL_COLOURS = [
  COLOURS.blue,
  '#c4562b',
  '#2a8c6a',
  '#8552b5',
  COLOURS.amber,
  '#c2477f',
  '#2d9bb3',
  '#7a6a3a',
];

/** Each task's correlation with its interval, a line for each model, above the paper's. */
export function byTaskFigure({ results }: Summary): Figure | null {
  const coloursSuffice = distinct(results.map(({ model }) => model)).length <= MODEL_COLOURS.length;
  const points = runPoints(coloursSuffice ? results : withoutEarlierCheckpoints(results));
  if (points.length === 0) return null;
  const paper = paperPoints(results);
  const models = distinct(points.map((point) => point.model));
  const tasks = distinct([...points, ...paper].map((point) => point.task));
  const colourOf = (model: string) => MODEL_COLOURS[models.indexOf(model) % MODEL_COLOURS.length];
  const lines = models.length + (paper.length > 0 ? 1 : 0);
  const y = ({ task, model }: Point) =>
    tasks.indexOf(task) +
    ((models.includes(model) ? models.indexOf(model) : models.length) + 1) / (lines + 1);
  const legend = models.map((model) => [{ symbol: '●', text: model, colour: colourOf(model) }]);
  if (paper.length > 0) legend.push([{ symbol: '●', text: 'the paper’s four models', colour: COLOURS.grey }]);

  return draw({
    id: 'correlations',
    title: 'Correlation by task',
    subtitle: 'Left of zero, lower perplexity does better. Lines: 95% intervals.',
    legend,
    height: 40 + Math.max(110, tasks.length * (lines + 1) * 8),
    options: {
      marginLeft: 104,
      x: { ...axis(POINT_AXIS), domain: [-1, 1], ticks: 5 },
      y: { domain: [tasks.length, 0], axis: null },
      marks: [
        Plot.ruleY([0, ...tasks.map((_, index) => index + 1)], { stroke: '#d5dae1' }),
        Plot.ruleX([0], { stroke: COLOURS.muted }),
        Plot.text(tasks.map(xmlSafe), {
          y: (_: string, index: number) => index + 0.5,
          frameAnchor: 'left',
          textAnchor: 'end',
          dx: -6,
          lineWidth: 8,
          textOverflow: 'ellipsis',
        }),
        Plot.dot(paper, { x: 'r', y, r: 3, fill: COLOURS.grey, fillOpacity: 0.75, title: describePoint }),
        Plot.ruleY(points, {
          y,
          x1: ({ interval }: Point) => interval?.[0],
          x2: ({ interval }: Point) => interval?.[1],
          stroke: ({ model }: Point) => colourOf(model),
          strokeWidth: 1.5,
        }),
        Plot.dot(points, {
          x: 'r',
          y,
          r: 3.5,
          fill: ({ model }: Point) => colourOf(model),
          title: describePoint,
        }),
      ],
    },
  });
}

/** Section 5's question: is the correlation stronger in larger models? Null where there is one size only. */
export function bySizeFigure({ results }: Summary): Figure | null {
  const trained = withoutEarlierCheckpoints(results);
  const points = runPoints(trained);
  const paper = paperPoints(results);
  const sizes = distinct([...points, ...paper].map((point) => point.parameters));
  if (points.length === 0 || sizes.length < 2) return null;
  const [low, high] = [Math.floor(Math.log10(Math.min(...sizes))), Math.ceil(Math.log10(Math.max(...sizes)))];
  const text = trained.length < results.length ? 'this run’s last checkpoints' : 'this run';
  const legend = [{ symbol: '●', text, colour: COLOURS.blue }];
  if (paper.length > 0) legend.push({ symbol: '●', text: 'the paper', colour: COLOURS.grey });

  return draw({
    id: 'model-size',
    title: 'Correlation against model size',
    subtitle: 'Small dots are tasks, large dots each model’s mean.',
    legend: [legend],
    height: 310,
    options: {
      x: {
        ...axis('Parameters (log scale)'),
        type: 'log',
        inset: 8,
        domain: [10 ** low, 10 ** high],
        ticks: Array.from({ length: high - low + 1 }, (_, power) => 10 ** (low + power)),
        tickFormat: parameterCount,
      },
      y: { ...axis(POINT_AXIS), domain: [-1, 1], ticks: 5 },
      marks: [
        Plot.ruleY([0], { stroke: COLOURS.muted }),
        series(paper, COLOURS.grey),
        series(points, COLOURS.blue),
      ],
    },
  });
}

function series(points: Point[], colour: string): Plot.Markish {
  const means = groupBy(points, (point) => point.model).map((own) => ({
    ...own[0],
    task: 'mean of tasks',
    r: mean(own.map((point) => point.r)),
  }));
  const position = { x: 'parameters', y: 'r' };
  return [
    Plot.dot(points, { ...position, r: 2.8, fill: colour, fillOpacity: 0.55, title: describePoint }),
    Plot.dot(means, { ...position, r: 6, fill: colour, stroke: '#fff', title: describePoint }),
  ];
}

/** Spearman's correlation of perplexity with score, for one model on one task. */
export interface Point {
  model: string;
  parameters: number;
  task: string;
  r: number;
  interval?: Interval;
}

const POINT_AXIS = 'Spearman, perplexity against score';

/** The results of Table 5: translation's languages would crowd out the other tasks. */
function runPoints(results: TaskResult[]): Point[] {
  return results.flatMap(({ model, parameters, task, language, correlations: { score } }) =>
    language || score.spearman.r === null ? [] : [{ model, parameters, task, ...score.spearman }],
  );
}

/** The paper's four models on the tasks that this run shares with it, under this run's task names. */
function paperPoints(results: TaskResult[]): Point[] {
  return onePerTask(results).flatMap(({ task, builtIn }) =>
    PAPER_MODELS.flatMap(({ name, parameters }) => {
      const row = CORRELATIONS[name]?.[builtIn ?? ''];
      return row ? [{ model: `${name} (paper)`, parameters, task, r: printedValue(row[1]) }] : [];
    }),
  );
}

function describePoint({ model, task, r }: Point): string {
  return xmlSafe(`${model}, ${task}\nSpearman ${fixed(r, 2)}`);
}
