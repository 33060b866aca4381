import * as Plot from '@observablehq/plot';
import { groupBy, lowest, sumOf } from '../../lists.js';
import type { Summary, TaskResult } from '../../summary/summary.js';
import { counted } from '../../wording.js';
import { isPapersTask } from '../paper/numbers.js';
import { firstPromptName } from '../tables/accuracy.js';
import { axis, CHARACTER, COLOURS, draw, drawnText, WIDTH, type Figure } from './draw.js';
import { describePrompt } from './scatter.js';

const MARGIN = 16;
const NAME_HEIGHT = 22;
/** Above and below a row's dots. */
const PADDING = 5;
/** A taller stack of dots is pressed together. */
const TALLEST = 200;

/** One task's accuracies: a row for each model and seed, and in it a dot for each prompt. Dots that would overlap are stacked. */
export function spreadFigures({ results }: Summary): Figure[] {
  const varied = results.filter(({ accuracySpread, prompts }) => accuracySpread && prompts.length > 1);
  return groupBy(varied, ({ task }) => task).map(spreadFigure);
}

function spreadFigure(results: TaskResult[]): Figure {
  const [first] = results;
  const radius = first.prompts.length > 50 ? 2 : 3;
  const low = Math.min(...results.map(({ accuracySpread }) => 100 * Number(accuracySpread?.worst)));
  const high = Math.max(...results.map(({ accuracySpread }) => 100 * Number(accuracySpread?.best)));
  const step = [1, 2, 5, 10].find((own) => high - low <= 5 * own) ?? 20;
  const domain = [
    Math.max(0, Math.ceil(low / step - 1) * step),
    Math.min(100, Math.floor(high / step + 1) * step),
  ];
  const ticks = Array.from({ length: (domain[1] - domain[0]) / step + 1 }, (_, at) => domain[0] + at * step);

  let bottom = 0;
  const rows = results.map((result) => {
    const xs = result.prompts.map(({ accuracy }) => 100 * Number(accuracy));
    const levels = stacked(xs, ((2 * radius + 0.5) * (domain[1] - domain[0])) / (WIDTH - 2 * MARGIN));
    const [most, least] = [Math.max(1, ...levels), Math.min(-1, ...levels)];
    const pitch = Math.min(2 * radius + 0.5, TALLEST / (most - least));
    const top = bottom + NAME_HEIGHT;
    bottom = top + (most - least) * pitch + 2 * (radius + PADDING);
    const dots = result.prompts.map((prompt, at) => ({
      ...prompt,
      x: xs[at],
      y: top + radius + PADDING + (levels[at] - least) * pitch,
    }));
    return { result, top, bottom, dots };
  });
  type Row = (typeof rows)[number];
  const [across, position] = [
    { y1: 'top', y2: 'bottom' },
    { x: 'x', y: 'y' },
  ];
  // The paper's tasks have no prompt that stands for the rest.
  const marked = isPapersTask(first)
    ? []
    : [{ symbol: '○', text: `the ${firstPromptName(results)} one`, colour: COLOURS.ink }];
  return draw({
    id: `spread-${first.task}`,
    title: `${first.task}, accuracy under each prompt`,
    subtitle: `${counted(first.prompts.length, 'prompt')}, ${counted(first.labelledExamples, 'labelled example')}`,
    legend: [
      [
        { symbol: '●', text: `a prompt (n = ${first.prompts.length})`, colour: COLOURS.blue },
        ...marked,
        { symbol: '┃', text: 'median', colour: COLOURS.amber },
      ],
    ],
    height: 40 + sumOf(rows, (row) => NAME_HEIGHT + row.bottom - row.top),
    options: {
      marginLeft: MARGIN,
      marginRight: MARGIN,
      marginTop: 0,
      x: { ...axis('Accuracy (%)'), grid: false, domain, ticks },
      y: { domain: [bottom, 0], axis: null },
      marks: [
        Plot.ruleX(
          rows.flatMap((row) => ticks.map((x) => ({ ...row, x }))),
          { x: 'x', ...across, stroke: COLOURS.line },
        ),
        Plot.text(rows, {
          text: ({ result: { model, seed } }: Row) =>
            drawnText(
              seed === undefined ? model : `${model}, seed ${seed}`,
              (WIDTH - 2 * MARGIN) / CHARACTER,
            ),
          y: ({ top }: Row) => top - 9,
          frameAnchor: 'left',
        }),
        Plot.ruleX(rows, {
          x: ({ result }: Row) => 100 * Number(result.accuracySpread?.median),
          ...across,
          stroke: COLOURS.amber,
          strokeWidth: 2.5,
        }),
        Plot.dot(
          rows.flatMap(({ dots }) => dots),
          { ...position, r: radius, fill: COLOURS.blue, title: describePrompt },
        ),
        Plot.dot(marked.length > 0 ? rows.map(({ dots }) => dots[0]) : [], {
          ...position,
          r: radius + 2.5,
          stroke: COLOURS.ink,
          strokeWidth: 1.2,
          pointerEvents: 'none',
        }),
      ],
    },
  });
}

/** Each value's level, of 0, 1, −1, 2 and so on: the first on which no other lies within `width`. */
function stacked(values: number[], width: number): number[] {
  const levels = values.map(() => 0);
  const lastOn: number[] = [];
  for (const at of lowest(values, values.length)) {
    const free = lastOn.findIndex((last) => values[at] - last >= width);
    const place = free < 0 ? lastOn.length : free;
    lastOn[place] = values[at];
    levels[at] = place % 2 === 1 ? (place + 1) / 2 : -place / 2;
  }
  return levels;
}
