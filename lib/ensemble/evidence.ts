import { Matrix } from 'ml-matrix';
import { range, sumOf } from '../lists.js';
import type { Grid } from '../scoring/grid.js';
import type { Known } from './fit.js';

/** With this many known labels, they count as much towards a prompt's merit as its spread does. */
const SPREAD_AS_ROWS = 20;
const KNOWN_WEIGHT = 4;
const MERIT_POWER = 4;
/** Keeps scores that never vary from dividing by zero. */
export const TINY = 1e-9;

/** What the rows' texts add to their scores, less each prompt's mean for each label. */
export interface Evidence {
  /** For each prompt: rows × labels, with a mean of zero along both. */
  byPrompt: Matrix[];
  /** The means that were taken out: prompt p's for label l is at `p * labels + l`. */
  centre: number[];
}

export function evidenceIn({ examples, prompts, labels, labelLogprobs }: Grid): Evidence {
  const centre: number[] = [];
  const byPrompt = range(prompts).map((prompt) => {
    const scores = new Matrix(
      range(examples).map((row) => {
        const from = (row * prompts + prompt) * labels;
        return labelLogprobs.slice(from, from + labels);
      }),
    );
    const biases = scores.subColumnVector(scores.mean('row')).mean('column');
    centre.push(...biases);
    return scores.subRowVector(biases);
  });
  return { byPrompt, centre };
}

/**
 * How useful each prompt looks. A prompt that the model understands moves the scores far from row to row, so without
 * labels this is their spread. Known labels shift it towards the prompts that favour them.
 */
export function meritsOf({ byPrompt }: Evidence, known: Known): number[] {
  const labelled = known.flatMap((label, row) => (label === undefined ? [] : { row, label }));
  return byPrompt.map((scores) => {
    const spread = scores.norm() / Math.sqrt(scores.size) + TINY;
    const support = sumOf(labelled, ({ row, label }) => scores.get(row, label)) / spread;
    return Math.exp(
      (SPREAD_AS_ROWS * Math.log(spread) + KNOWN_WEIGHT * support) / (SPREAD_AS_ROWS + labelled.length),
    );
  });
}

/** The prompts' evidence as one, with most weight on those of most merit. */
export interface Pooled {
  /** Each prompt's. They add up to 1. */
  weights: number[];
  /** Rows × labels. */
  scores: Matrix;
  /** For each label, how far the rows' mean lies above the neutral inputs'. Zeros where those were not scored. */
  shift: number[];
  /** The standard deviation of the neutral inputs' own pooled evidence. */
  neutralSpread?: number;
}

export function pooled(evidence: Evidence, known: Known, neutral?: Grid): Pooled {
  const merits = meritsOf(evidence, known).map((merit) => merit ** MERIT_POWER);
  const weights = merits.map((merit) => merit / sumOf(merits, (own) => own));
  const meanOf = ({ byPrompt }: Evidence) =>
    byPrompt.map((own, prompt) => Matrix.mul(own, weights[prompt])).reduce((sum, own) => sum.add(own));
  const scores = meanOf(evidence);
  if (!neutral) return { weights, scores, shift: range(scores.columns).map(() => 0) };
  const blank = evidenceIn(neutral);
  const shifts = evidence.centre.map((own, at) => own - blank.centre[at]);
  const shift = Matrix.rowVector(weights).mmul(Matrix.from1DArray(weights.length, scores.columns, shifts));
  const freedom = (neutral.examples - 1) * (scores.columns - 1);
  return {
    weights,
    scores,
    shift: shift.to1DArray(),
    neutralSpread: meanOf(blank).norm() / Math.sqrt(freedom || 1),
  };
}
