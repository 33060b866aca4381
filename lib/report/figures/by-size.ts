import * as Plot from '@observablehq/plot';
import { mean } from 'simple-statistics';
import type { Summary } from '../../analysis/summary.js';
import { distinct, groupBy } from '../../lists.js';
import { parameterCount } from '../numbers.js';
import { describePoint, paperPoints, type Point, POINT_AXIS, runPoints } from './correlation-points.js';
import { axis, COLOURS, draw, type Figure } from './draw.js';

/** Section 5's question: is the correlation stronger in larger models? Null where there is one size only. */
export function bySizeFigure({ results }: Summary): Figure | null {
  const points = runPoints(results);
  const paper = paperPoints(results);
  const sizes = distinct([...points, ...paper].map((point) => point.parameters));
  if (points.length === 0 || sizes.length < 2) return null;
  const [low, high] = [Math.floor(Math.log10(Math.min(...sizes))), Math.ceil(Math.log10(Math.max(...sizes)))];
  const legend = [{ symbol: '●', text: 'this run', colour: COLOURS.blue }];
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
