import type { Grid } from '../scoring/grid.js';

/** For each row of a grid, the index of its label, where that may be learnt from. The list may be shorter than the grid. */
export type Known = readonly (number | undefined)[];

/** What was learnt from some rows, as plain JSON. It turns a row's scores into probabilities. */
export interface Fit {
  format: 1;
  /** `content-free` and `mean` are what is left when the rows are too few to learn from, or the labels too many. */
  method: 'self-trained' | 'content-free' | 'mean';
  /** How many rows it was fitted on, and how many of those had a known label. */
  rows: number;
  knownRows: number;
  /** Sentences for the user, such as that the rows were too few. */
  warnings: string[];
  /** For each label, the weight of each prompt's score for each label. */
  weights: number[][];
  biases: number[];
}

/**
 * Each row's probabilities, from that row alone: label l of row r is at `r * labels + l`.
 * The grid must have the prompts and labels that the fit was made with, in the same order.
 */
export function applyFit(
  { weights, biases }: Fit,
  { examples, prompts, labels, labelLogprobs }: Grid,
): Float64Array {
  const width = prompts * labels;
  const probabilities = new Float64Array(examples * labels);
  for (let row = 0; row < examples; row++) {
    const from = row * labels;
    let [top, sum] = [-Infinity, 0];
    for (let label = 0; label < labels; label++) {
      let logit = biases[label];
      for (let at = 0; at < width; at++) logit += weights[label][at] * labelLogprobs[row * width + at];
      probabilities[from + label] = logit;
      top = Math.max(top, logit);
    }
    for (let at = from; at < from + labels; at++)
      sum += probabilities[at] = Math.exp(probabilities[at] - top);
    for (let at = from; at < from + labels; at++) probabilities[at] /= sum;
  }
  return probabilities;
}
