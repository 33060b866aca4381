import type { HarnessTask } from '../config/metrics.js';
import { choosesAnswer, type Prompt, type TaskKind } from '../config/types.js';
import { LETTERS } from '../datasets/gold-options.js';
import { goldIndex, isRight, type Sample, type SampleRow } from '../datasets/sample.js';
import { range } from '../lists.js';
import type { Frame } from '../prompts/frame.js';
import { cellPerplexity, cellPrediction, gridPart, type Grid } from '../scoring/grid.js';

/** A model as it was run. */
export interface MeasuredModel {
  id: string;
  /** What its results are called, where that is not its id. */
  name?: string;
  series?: string;
  trainingStep?: number;
  revision: string;
  dtype: string;
  /** Counted from the architecture, without loading weights. */
  parameters: number;
  /** It gives no probability of a context, or the task asks for none, so each cell's perplexity is NaN. */
  noPerplexity?: true;
}

/** All cells of one model on one task (or one language of it), with what is needed to read them. */
export interface MeasuredTask {
  model: MeasuredModel;
  task: string;
  /** The built-in task that it is or extends: the key to the paper's own numbers. */
  builtIn?: string;
  kind: TaskKind;
  /** The ISO 639-3 code, on translation tasks. */
  language?: string;
  /** Where the task lists several seeds. */
  seed?: number;
  sampleSeed?: number;
  harness?: HarnessTask;
  frame: Frame;
  sample: Sample;
  prompts: Prompt[];
  /** One row for each of `sample.rows`, repeats included, and one column for each of `prompts`. */
  grid: Grid;
  /** The prompts on the inputs "", "N/A" and "[MASK]", where the run scored them. */
  contentFree?: Grid;
}

/** What the analyses read from one prompt's cells: a value for each row of the sample. */
export interface PromptCells {
  perplexity: Float64Array;
  tokens: Float64Array;
  /** The gold label's score. Like `accuracy`, it has a meaning only on labelled rows. */
  score: Float64Array;
  /** 1 where the prediction or the completion is right. NaN where a server didn't tell the top tokens. */
  accuracy: Float64Array;
  /** The index of the predicted answer. A completion's is −1 where the model would write something else. */
  prediction: Float64Array;
}

export interface CellValues {
  /** Indexes in the sample: of the rows with a gold label or a target, and of the rest. */
  labelled: number[];
  unlabelled: number[];
  prompts: PromptCells[];
}

export function cellValues({ grid, sample, kind, prompts }: MeasuredTask): CellValues {
  const rows = sample.rows.map((_, row) => row);
  const isLabelled = (row: number) => goldIndex(sample.rows[row]) !== undefined;
  const predict = (cell: number): number => predictionOf(kind, grid, cell);
  return {
    labelled: rows.filter(isLabelled),
    unlabelled: rows.filter((row) => !isLabelled(row)),
    prompts: prompts.map((_, prompt) => {
      const column = (read: (cell: number, row: SampleRow) => number) =>
        new Float64Array(sample.rows.map((row, index) => read(index * grid.prompts + prompt, row)));
      return {
        perplexity: column((cell) => cellPerplexity(grid, cell)),
        tokens: column((cell) => grid.contextTokens[cell]),
        score: column((cell, { gold = 0 }) => grid.labelLogprobs[cell * grid.labels + gold]),
        accuracy: column((cell, row) => hitOf(kind, grid, cell, row)),
        prediction: column(predict),
      };
    }),
  };
}

export function predictionOf(kind: TaskKind, grid: Grid, cell: number): number {
  return kind === 'completion' && grid.labelTop[cell] !== 1 ? -1 : cellPrediction(grid, cell);
}

function hitOf(kind: TaskKind, grid: Grid, cell: number, row: SampleRow): number {
  if (choosesAnswer(kind)) return Number(isRight(row, cellPrediction(grid, cell)));
  if (kind !== 'completion') return 0;
  return grid.labelTop[cell] < 0 && row.target !== undefined ? NaN : Number(grid.labelTop[cell] === 1);
}

/** What the answers are called where they are classes: the labels' words, or the options' letters. */
export function classesOf({ kind, sample, grid }: MeasuredTask): string[] {
  return kind === 'choice' ? optionNames(grid.labels) : sample.labels;
}

export function optionNames(options: number): string[] {
  return range(options).map((option) => LETTERS[option] ?? `option ${option + 1}`);
}

/** The mean of a column on these rows, which may repeat. Resampling spends nearly all its time here. */
export function meanAt(column: Float64Array, rows: number[]): number {
  let total = 0;
  for (let at = 0; at < rows.length; at++) total += column[rows[at]];
  return total / rows.length;
}

/** Some rows of a sample with some prompts of a pool, by their indexes. */
export interface Part {
  rows: number[];
  prompts: number[];
}

export function measuredPart(whole: MeasuredTask, { rows, prompts }: Part): MeasuredTask {
  return {
    ...whole,
    sample: { ...whole.sample, rows: rows.map((row) => whole.sample.rows[row]) },
    prompts: prompts.map((prompt) => whole.prompts[prompt]),
    grid: gridPart(whole.grid, rows, prompts),
    contentFree: undefined,
  };
}
