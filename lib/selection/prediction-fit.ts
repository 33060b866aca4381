import type { Prompt } from '../config/types.js';
import { evidenceIn, pooled } from '../ensemble/evidence.js';
import { applyFit, changeOfPriors, withPriors, type Fit, type Priors } from '../ensemble/fit.js';
import { fitMixture, leanOf } from '../ensemble/mixture.js';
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
      /** What they hold of the classes' shares. */
      priors?: Priors;
      /** The rows' classes were too unequal for CBM's own biases. */
      isUnequal?: true;
    }
);

/** CBM learns from all of the grid's rows, and the other calibrations from none. */
export function fitCalibration(grids: Grids, prompts: Prompt[], calibration: Calibration): PredictionFit {
  const rows = range(calibration === 'cbm' ? grids.grid.examples : 0);
  const biases = prompts.map((_, prompt) => [...biasOf(grids, prompt, rows, calibration)]);
  return { prompts, calibration, rows: rows.length, biases };
}

/**
 * CBM takes the rows' commonest class for the prompts' bias. So where the classes are not about equal, by the neutral
 * inputs or by the user's word, the biases are those of a mixture.
 */
export function fitSoundCbm(grid: Grid, neutral: Grid, prompts: Prompt[], shares?: number[]): PredictionFit {
  const evidence = evidenceIn(grid);
  const mixture = fitMixture(pooled(evidence, [], neutral), [], shares);
  if (mixture.equal >= 0.5) return fitCalibration({ grid }, prompts, 'cbm');
  const biases = prompts.map((_, prompt) =>
    leanOf(mixture).map(
      (lean, label) => evidence.centre[prompt * grid.labels + label] - mixture.offset[label] - lean,
    ),
  );
  const priors = { shares: mixture.shares, weight: mixture.variance / mixture.gap };
  return {
    prompts,
    calibration: 'cbm',
    rows: grid.examples,
    biases,
    priors,
    isUnequal: shares ? undefined : true,
  };
}

/** The same fit, for a file whose classes have these shares. */
export function forShares(fit: PredictionFit, shares?: number[]): PredictionFit {
  if (!shares) return fit;
  if ('ensemble' in fit) return { ...fit, ensemble: withPriors(fit.ensemble, shares) };
  const { priors, changes } = changeOfPriors(shares, fit.priors);
  return { ...fit, priors, biases: fit.biases.map((own) => own.map((bias, label) => bias - changes[label])) };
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
