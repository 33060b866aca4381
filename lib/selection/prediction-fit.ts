import type { Prompt } from '../config/types.js';
import { applyFit, type Fit } from '../ensemble/fit.js';
import { range, sumOf } from '../lists.js';
import type { Grid } from '../scoring/grid.js';
import { biasOf, softmax, type Grids } from './answers.js';
import type { Calibration } from './choices.js';

/** What a run of `predict` learnt: how to turn one row's scores under some prompts into that row's probabilities. */
export type PredictionFit = { prompts: Prompt[] } & (
  | { ensemble: Fit }
  | {
      calibration: Calibration;
      /** How many rows the biases were learnt from. */
      rows: number;
      /** For each prompt, what is taken from each answer's score. */
      biases: number[][];
    }
);

/** CBM learns from all of the grid's rows, and the other calibrations from none. */
export function fitCalibration(grids: Grids, prompts: Prompt[], calibration: Calibration): PredictionFit {
  const rows = range(calibration === 'cbm' ? grids.grid.examples : 0);
  const biases = prompts.map((_, prompt) => [...biasOf(grids, prompt, rows, calibration)]);
  return { prompts, calibration, rows: rows.length, biases };
}

/** Answer l of row r is at `r * grid.labels + l`. Without an ensemble, it is the mean over the calibrated prompts. */
export function fittedProbabilities(fit: PredictionFit, grid: Grid): Float64Array {
  if ('ensemble' in fit) return applyFit(fit.ensemble, grid);
  const means = new Float64Array(grid.examples * grid.labels);
  fit.biases.forEach((learnt, prompt) => {
    // A row may have more options than any that was learnt from.
    const usual = sumOf(learnt, (bias) => bias) / learnt.length;
    const bias = new Float64Array(grid.labels).map((_, label) => learnt[label] ?? usual);
    softmax(grid, prompt, range(grid.examples), bias).probabilities.forEach(
      (share, at) => (means[at] += share / grid.prompts),
    );
  });
  return means;
}
