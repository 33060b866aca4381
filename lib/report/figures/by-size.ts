import * as Plot from '@observablehq/plot';
import { mean } from 'simple-statistics';
import type { Estimate } from '../../analysis/effects.js';
import { withoutEarlierCheckpoints } from '../../analysis/training.js';
import { distinct, groupBy, range } from '../../lists.js';
import type { Summary } from '../../summary/summary.js';
import { counted, parameterCount } from '../../wording.js';
import { paperMeans } from '../paper/means.js';
import { describePoint, pointOf, type Point } from './by-task.js';
import {
  axis,
  CHARACTER,
  COLOURS,
  draw,
  drawnText,
  shortNames,
  WIDTH,
  type Figure,
  type LegendEntry,
} from './draw.js';

const MARGINS = { marginLeft: 56, marginRight: 14 };
const PLOT_WIDTH = WIDTH - MARGINS.marginLeft - MARGINS.marginRight;
/** In pixels: between two models, and from a model's place to the marks on either side. */
const [GAP, ASIDE] = [26, 7];
const LONGEST_NAME = 22;

/** One model, with its correlation on each task. */
interface Column {
  model: string;
  parameters: number;
  tasks: Point[];
  mean: Partial<Estimate> & { value: number };
  atFixedLength?: Estimate | null;
  isPapers?: boolean;
}

/** Section 5's question: is the correlation stronger in larger models? Null where there is one size only. */
export function bySizeFigure({ results, effects }: Summary): Figure | null {
  const measured = withoutEarlierCheckpoints(results).filter(
    (result) => result.parameters > 0 && pointOf(result).length > 0,
  );
  const own = groupBy(measured, ({ model }) => model).map((some): Column => {
    const [{ model, parameters }, tasks] = [some[0], some.flatMap(pointOf)];
    const effect = effects?.models.find((other) => other.model === model);
    const average = effect?.spearman ?? { value: mean(tasks.map(({ r }) => r)) };
    return { model, parameters, tasks, mean: average, atFixedLength: effect?.atFixedLength };
  });
  const paper = paperMeans(measured).map(({ model, parameters, values, mean: value }): Column => {
    const tasks = values.map((r) => ({ model: `${model} (Gonen et al.)`, task: 'one task', r }));
    return { model, parameters, tasks, mean: { value }, isPapers: true };
  });
  const columns = [...own, ...paper].sort((a, b) => a.parameters - b.parameters);
  if (distinct(columns.map(({ parameters }) => parameters)).length < 2) return null;

  const { domain, places } = placesOf(columns.map(({ parameters }) => Math.log10(parameters)));
  const x = (column: Column): number => places[columns.indexOf(column)];
  const short = shortNames(own.map(({ model }) => model));
  const countOf = ({ tasks }: Column): number => distinct(tasks.map(({ task }) => task)).length;
  // In an unfinished run, the means may be over different tasks.
  const areUneven = distinct(own.map(countOf)).length > 1;
  const nameOf = (column: Column): string => {
    if (column.isPapers) return column.model;
    return (
      drawnText(short(column.model), LONGEST_NAME) +
      (areUneven ? `, ${counted(countOf(column), 'task')}` : '')
    );
  };
  const title = (task: string, r: (column: Column) => number) => (column: Column) =>
    describePoint({ model: column.model, task, r: r(column) });
  const estimates = (
    some: Column[],
    read: (column: Column) => Column['mean'],
    task: string,
    style: Plot.DotOptions,
  ) => [
    Plot.ruleX(some, {
      x,
      y1: (column: Column) => read(column).interval?.[0],
      y2: (column: Column) => read(column).interval?.[1],
      stroke: style.stroke,
      strokeWidth: 1.5,
      dx: style.dx,
    }),
    Plot.dot(some, {
      x,
      y: (column: Column) => read(column).value,
      r: 4,
      title: title(task, (column) => read(column).value),
      ...style,
    }),
  ];
  const fixedOnes = own.filter(({ atFixedLength }) => atFixedLength);
  const hasSeveral = columns.some(({ tasks }) => tasks.length > 1);
  const dots = hasSeveral
    ? columns.flatMap((column) => column.tasks.map((point) => ({ ...point, x: x(column) })))
    : [];
  const legend: (LegendEntry | false)[] = [
    { symbol: '●', text: `${hasSeveral ? 'mean' : 'correlation'}, 95% interval`, colour: COLOURS.blue },
    fixedOnes.length > 0 && { symbol: '○', text: 'prompt length held fixed', colour: COLOURS.blue },
    paper.length > 0 && { symbol: '■', text: 'Gonen et al.', colour: COLOURS.ink },
    hasSeveral && { symbol: '•', text: 'one task', colour: COLOURS.grey },
  ];
  const names = Math.max(...columns.map((column) => nameOf(column).length)) * CHARACTER + 18;

  return draw({
    id: 'model-size',
    title: 'Correlation against model size',
    subtitle: 'Below zero, lower perplexity does better.',
    legend: [legend.filter((entry) => entry !== false)],
    height: 240 + names,
    options: {
      ...MARGINS,
      marginTop: names,
      x: {
        ...axis('Parameters (log scale)'),
        grid: false,
        tickSize: 4,
        tickPadding: 3,
        domain,
        ticks: ticksIn(domain),
        tickFormat: (power: number) => parameterCount(10 ** power),
      },
      y: { ...axis('Spearman correlation'), domain: [-1, 1], ticks: 5 },
      marks: [
        Plot.frame({ stroke: COLOURS.line }),
        Plot.ruleX(columns, { x, stroke: COLOURS.line, strokeDasharray: '2 2' }),
        Plot.ruleY([0], { stroke: COLOURS.muted }),
        Plot.text(columns, {
          x,
          text: nameOf,
          frameAnchor: 'top',
          rotate: -90,
          textAnchor: 'start',
          lineAnchor: 'middle',
          dy: -5,
        }),
        Plot.dot(dots, { x: 'x', y: 'r', r: 1.8, dx: -ASIDE, fill: COLOURS.grey, title: describePoint }),
        estimates(paper, (column) => column.mean, 'mean (Gonen et al.)', {
          symbol: 'square',
          fill: COLOURS.ink,
        }),
        estimates(fixedOnes, (column) => column.atFixedLength as Estimate, 'length held fixed', {
          r: 3.5,
          dx: ASIDE + 1,
          fill: '#fff',
          stroke: COLOURS.blue,
        }),
        estimates(own, (column) => column.mean, 'mean', { fill: COLOURS.blue, stroke: COLOURS.blue }),
      ],
    },
  });
}

/** Where rising sizes stand. Those that would overlap are moved apart, around their mean. */
function placesOf(sizes: number[]): { domain: [number, number]; places: number[] } {
  const [first, last] = [sizes[0], sizes[sizes.length - 1]];
  const gapIn = (span: number): number =>
    (span * Math.min(GAP, PLOT_WIDTH / (sizes.length + 2))) / PLOT_WIDTH;
  const gap = gapIn(Math.max(last - first, 0.5) * 1.3);
  const clusters: number[][] = [];
  const startOf = (cluster: number[]): number => mean(cluster) - (gap * (cluster.length - 1)) / 2;
  for (const size of sizes) {
    let cluster = [size];
    for (
      let before = clusters.at(-1);
      before && startOf(before) + gap * before.length > startOf(cluster);
      before = clusters.at(-1)
    )
      cluster = [...(clusters.pop() ?? []), ...cluster];
    clusters.push(cluster);
  }
  const places = clusters.flatMap((cluster) => cluster.map((_, at) => startOf(cluster) + gap * at));
  const room = Math.max(gap, (0.6 - (last - first)) / 2);
  return { domain: [places[0] - room, places[places.length - 1] + room], places };
}

function ticksIn([low, high]: [number, number]): number[] {
  const steps = high - low > 2.5 ? [1] : [1, 2, 5];
  return range(15)
    .flatMap((power) => steps.map((step) => power + Math.log10(step)))
    .filter((tick) => tick >= low && tick <= high);
}
