import { checkpointOf } from '../../analysis/training.js';
import type { Summary } from '../../summary/summary.js';
import { acrossPrompts } from '../content/across-prompts.js';
import { groupEntries, suiteEntries, taskEntries } from '../content/entries.js';
import { bySizeFigure } from './by-size.js';
import { byTaskFigure } from './by-task.js';
import type { Figure } from './draw.js';
import { scatterAxes, scatterFigure } from './scatter.js';
import { spreadFigures } from './spread.js';
import { metricFigures, trainingFigures } from './training.js';

/** Leaves room for a run's id and an ending, within the 255 bytes that file systems allow. */
const MOST_NAME_BYTES = 160;

/** Every figure of the report as a standalone SVG. The ids are distinct, and safe as file names. */
export function summaryFigures(summary: Summary): Figure[] {
  const pools = acrossPrompts(summary);
  const figures = [
    byTaskFigure(pools),
    bySizeFigure(pools),
    ...metricFigures([suiteEntries, groupEntries, taskEntries].flatMap((entriesOf) => entriesOf(summary))),
    ...trainingFigures(pools.results.map(checkpointOf)),
    ...spreadFigures(pools),
    ...pools.results.flatMap((result) =>
      scatterAxes(result).map((against) => scatterFigure(result, against)),
    ),
  ].filter((figure) => figure !== null);

  const taken = new Set<string>();
  return figures.map((figure) => {
    const name = fileName(figure.id);
    let id = name;
    for (let repeat = 2; taken.has(id); repeat++) id = `${name}-${repeat}`;
    taken.add(id);
    return { ...figure, id };
  });
}

/** Keeps the end of a long id, where the task stands. */
function fileName(id: string): string {
  const words = id.toLowerCase().match(/[\p{L}\p{N}_]+/gu) ?? [];
  const letters = Array.from(words.join('-')).slice(-80);
  while (Buffer.byteLength(letters.join('')) > MOST_NAME_BYTES) letters.shift();
  return letters.join('').replace(/^-/, '');
}
