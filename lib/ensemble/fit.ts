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
  /** What the biases hold of the classes' shares. Absent: nothing that is known. */
  priors?: Priors;
  /** How far the single prompts back its answers: 0 is chance, and 1 that all are sure of them. */
  agreement?: number;
  /** The probabilities of each known row in turn, from a fit that didn't see its label. */
  heldOut?: number[][];
}

/** Each share's log, times the weight, is added to its label's logit. */
export interface Priors {
  shares: number[];
  weight: number;
}

/** Shares that the user states count at least this much. In full they would swamp a fit that is less sure than it might be. */
export const STATED_PRIOR_WEIGHT = 0.5;

/** What to add to each logit to put stated shares in the place of others. */
export function changeOfPriors(shares: number[], old?: Priors): { priors: Priors; changes: number[] } {
  const weight = Math.max(old?.weight ?? 1, STATED_PRIOR_WEIGHT);
  const changes = shares.map(
    (share, label) => weight * Math.log(share) - (old ? old.weight * Math.log(old.shares[label]) : 0),
  );
  return { priors: { shares, weight }, changes };
}

/** The same fit, for a file whose classes have these shares. */
export function withPriors(fit: Fit, shares: number[]): Fit {
  const { priors, changes } = changeOfPriors(shares, fit.priors);
  return { ...fit, priors, biases: fit.biases.map((bias, label) => bias + changes[label]) };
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
