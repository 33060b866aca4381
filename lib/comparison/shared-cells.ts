import {
  cellValues,
  type CellValues,
  type MeasuredTask,
  type PromptCells,
} from '../analysis/measured-task.js';
import { hasAccuracy } from '../config/types.js';
import { exampleKey } from '../datasets/sample.js';
import { hashValue } from '../hash.js';
import { cellPrompt, promptKey } from '../prompts/cell-prompt.js';

/** Where one example or prompt stands in the base and in the run. */
export type IndexPair = [base: number, run: number];

/** What two results have in common. */
export interface SharedCells {
  base: MeasuredTask & { values: CellValues };
  run: MeasuredTask & { values: CellValues };
  rows: IndexPair[];
  /** The rows that are labelled in both. */
  labelled: IndexPair[];
  prompts: IndexPair[];
}

export function sharedCells(baseTask: MeasuredTask, runTask: MeasuredTask): SharedCells {
  const [base, run] = [baseTask, runTask].map((task) => ({ ...task, values: cellValues(task) }));
  const rows = common(base.sample.rows, run.sample.rows, exampleKey);
  const [inBase, inRun] = [base, run].map(({ values }) => new Set(values.labelled));
  return {
    base,
    run,
    rows,
    labelled: rows.filter(([baseRow, runRow]) => inBase.has(baseRow) && inRun.has(runRow)),
    prompts: common(base.prompts, run.prompts, (prompt) => promptKey(cellPrompt(prompt))),
  };
}

export function hasSameLabels({ base, run }: SharedCells): boolean {
  return hashValue(base.sample.labels.toSorted()) === hashValue(run.sample.labels.toSorted());
}

/** Whether both results say which cells are right. A server may not tell its top tokens. */
export function tellsAnswers({ base, run }: SharedCells): boolean {
  const isTold = ({ values }: typeof run): boolean =>
    values.prompts.every(({ accuracy }) => !accuracy.some(Number.isNaN));
  return hasAccuracy(run.kind) && isTold(base) && isTold(run);
}

/** A repeated item is paired as often as both lists have it. */
function common<T>(base: T[], run: T[], keyOf: (item: T) => string): IndexPair[] {
  const unpaired = new Map<string, number[]>();
  base.forEach((item, index) => {
    const indexes = unpaired.get(keyOf(item)) ?? [];
    indexes.push(index);
    unpaired.set(keyOf(item), indexes);
  });
  return run.flatMap((item, index): IndexPair[] => {
    const partner = unpaired.get(keyOf(item))?.shift();
    return partner === undefined ? [] : [[partner, index]];
  });
}

export interface Means {
  byRow: number[];
  byPrompt: number[];
}

/** Averages a function of the base's and the run's value in each cell over the shared prompts, and over `rows`. */
export function meansOver(
  { base, run, prompts }: SharedCells,
  rows: IndexPair[],
  column: keyof PromptCells,
  combine: (inBase: number, inRun: number) => number,
): Means {
  const rowSums = rows.map(() => 0);
  const byPrompt = prompts.map(([basePrompt, runPrompt]) => {
    const [before, after] = [base.values.prompts[basePrompt][column], run.values.prompts[runPrompt][column]];
    let sum = 0;
    rows.forEach(([baseRow, runRow], index) => {
      const value = combine(before[baseRow], after[runRow]);
      sum += value;
      rowSums[index] += value;
    });
    return sum / rows.length;
  });
  return { byRow: rowSums.map((sum) => sum / prompts.length), byPrompt };
}
