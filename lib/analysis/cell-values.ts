import { cellPerplexity, cellPrediction } from '../scoring/grid.js';
import type { MeasuredTask } from './measured-task.js';

/** What the analyses read from each cell, laid out like the grid. */
export interface CellValues {
  prompts: number;
  /** For each row, whether it has a gold label or a target. */
  labelled: boolean[];
  perplexity: Float64Array;
  /** The gold label's score; 0 on an unlabelled row. */
  score: Float64Array;
  /** Classification: 1 where the prediction is right; 0 on an unlabelled row. */
  accuracy: Float64Array;
  /** Classification: the place of the predicted label. */
  prediction: Int32Array;
}

export function cellValues({ grid, sample, kind }: MeasuredTask): CellValues {
  const cells = grid.examples * grid.prompts;
  const values: CellValues = {
    prompts: grid.prompts,
    labelled: sample.rows.map((row) => (kind === 'word' ? row.target : row.gold) !== undefined),
    perplexity: new Float64Array(cells),
    score: new Float64Array(cells),
    accuracy: new Float64Array(cells),
    prediction: new Int32Array(cells),
  };
  sample.rows.forEach(({ gold = 0 }, row) => {
    for (let cell = row * grid.prompts; cell < (row + 1) * grid.prompts; cell++) {
      values.perplexity[cell] = cellPerplexity(grid, cell);
      values.prediction[cell] = cellPrediction(grid, cell);
      if (!values.labelled[row]) continue;
      values.score[cell] = grid.labelLogprobs[cell * grid.labels + gold];
      values.accuracy[cell] = Number(values.prediction[cell] === gold);
    }
  });
  return values;
}

/** Each prompt's sum over the rows, of which row i counts `weights[i]` times, or once without weights. */
export function promptSums(cells: ArrayLike<number>, prompts: number, weights?: Int32Array): Float64Array {
  const sums = new Float64Array(prompts);
  for (let row = 0, first = 0; first < cells.length; row++, first += prompts) {
    const weight = weights ? weights[row] : 1;
    if (weight === 0) continue;
    for (let prompt = 0; prompt < prompts; prompt++) sums[prompt] += weight * cells[first + prompt];
  }
  return sums;
}
