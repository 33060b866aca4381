import * as Plot from '@observablehq/plot';
import type { Summary } from '../../analysis/summary.js';
import { distinct } from '../../lists.js';
import { describePoint, paperPoints, type Point, POINT_AXIS, runPoints } from './correlation-points.js';
import { axis, COLOURS, draw, type Figure, xmlSafe } from './draw.js';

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
  const points = runPoints(results);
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
        Plot.ruleY([0, ...tasks.map((_, place) => place + 1)], { stroke: '#d5dae1' }),
        Plot.ruleX([0], { stroke: COLOURS.muted }),
        Plot.text(tasks.map(xmlSafe), {
          y: (_: string, place: number) => place + 0.5,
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
