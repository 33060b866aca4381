import { cellPerplexity, cellPrediction } from '../scoring/grid.js';
import type { MeasuredTask } from './measured-task.js';

/** What the analyses read from one prompt's cells: a value for each row of the sample. */
export interface PromptCells {
  perplexity: Float64Array;
  tokens: Float64Array;
  /** The gold label's score. Like `accuracy`, it has a meaning only on labelled rows. */
  score: Float64Array;
  /** Classification: 1 where the prediction is right. */
  accuracy: Float64Array;
  /** Classification: the place of the predicted label. */
  prediction: Float64Array;
}

export interface CellValues {
  /** Places in the sample: of the rows with a gold label or a target, and of the rest. */
  labelled: number[];
  unlabelled: number[];
  prompts: PromptCells[];
}

export function cellValues({ grid, sample, kind, prompts }: MeasuredTask): CellValues {
  const rows = sample.rows.map((_, row) => row);
  const isLabelled = (row: number) => sample.rows[row][kind === 'word' ? 'target' : 'gold'] !== undefined;
  return {
    labelled: rows.filter(isLabelled),
    unlabelled: rows.filter((row) => !isLabelled(row)),
    prompts: prompts.map((_, prompt) => {
      const column = (read: (cell: number, gold: number) => number) =>
        new Float64Array(sample.rows.map(({ gold = 0 }, row) => read(row * grid.prompts + prompt, gold)));
      return {
        perplexity: column((cell) => cellPerplexity(grid, cell)),
        tokens: column((cell) => grid.contextTokens[cell]),
        score: column((cell, gold) => grid.labelLogprobs[cell * grid.labels + gold]),
        accuracy: column((cell, gold) => Number(cellPrediction(grid, cell) === gold)),
        prediction: column((cell) => cellPrediction(grid, cell)),
      };
    }),
  };
}

/** The mean of a column on these rows, which may repeat. Resampling spends nearly all its time here. */
export function meanAt(column: Float64Array, rows: number[]): number {
  let total = 0;
  for (let at = 0; at < rows.length; at++) total += column[rows[at]];
  return total / rows.length;
}
