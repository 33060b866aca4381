import { cellValues, type CellValues } from '../analysis/cell-values.js';
import type { MeasuredTask } from '../analysis/measured-task.js';
import { exampleKey } from '../store/cell-index.js';

/** Where one example, prompt or cell stands in the base and in the run. */
export type Places = [base: number, run: number];

/** What two results have in common. */
export interface SharedCells {
  base: MeasuredTask & { values: CellValues };
  run: MeasuredTask & { values: CellValues };
  rows: Places[];
  /** The rows that are labelled in both. */
  labelled: Places[];
  prompts: Places[];
}

export function sharedCells(baseTask: MeasuredTask, runTask: MeasuredTask): SharedCells {
  const [base, run] = [baseTask, runTask].map((task) => ({ ...task, values: cellValues(task) }));
  const rows = common(base.sample.rows, run.sample.rows, exampleKey);
  return {
    base,
    run,
    rows,
    labelled: rows.filter(([inBase, inRun]) => base.values.labelled[inBase] && run.values.labelled[inRun]),
    prompts: common(base.prompts, run.prompts, ({ text }) => text),
  };
}

/** A repeated item is paired as often as both lists have it. */
function common<T>(base: T[], run: T[], keyOf: (item: T) => string): Places[] {
  const unpaired = new Map<string, number[]>();
  base.forEach((item, place) => {
    const places = unpaired.get(keyOf(item)) ?? [];
    places.push(place);
    unpaired.set(keyOf(item), places);
  });
  return run.flatMap((item, place): Places[] => {
    const partner = unpaired.get(keyOf(item))?.shift();
    return partner === undefined ? [] : [[partner, place]];
  });
}

export interface Means {
  byRow: number[];
  byPrompt: number[];
}

/** Averages a value of each pair of cells over the shared prompts, and over `rows`. */
export function meansOver(
  { base, run, prompts }: SharedCells,
  rows: Places[],
  value: (baseCell: number, runCell: number) => number,
): Means {
  const promptSums = prompts.map(() => 0);
  const byRow = rows.map(([baseRow, runRow]) => {
    let sum = 0;
    prompts.forEach(([basePrompt, runPrompt], place) => {
      const own = value(baseRow * base.grid.prompts + basePrompt, runRow * run.grid.prompts + runPrompt);
      sum += own;
      promptSums[place] += own;
    });
    return sum / prompts.length;
  });
  return { byRow, byPrompt: promptSums.map((sum) => sum / rows.length) };
}
