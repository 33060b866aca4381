import { isDeepStrictEqual } from 'node:util';
import { CholeskyDecomposition, EigenvalueDecomposition, Matrix } from 'ml-matrix';
import { highest, range, sumOf } from '../lists.js';
import { meritsOf, TINY, type Evidence } from './evidence.js';
import type { Known } from './fit.js';

/** The most scores of a row, prompts times labels, that are learnt from. The time grows with the cube of this. */
export const MOST_SCORES = 480;
const MOST_ROUNDS = 10;
const MERIT_POWER = 4;
const SHRINKAGE = { labels: 0.2, scores: 0.5 };
/** Shrinking inflates the logits by up to this, so the priors must keep pace. Any more, and the largest class takes all. */
const PRIOR_WEIGHT = 1 / (1 - SHRINKAGE.scores);
/** A class's prior counts this many rows besides its own. */
export const PRIOR_ROWS = 2;
/** A class's mean is drawn towards what the first guess implies, as if by this many rows. A class may have none. */
const GUESS_AS_ROWS = 3;

/** A linear rule on the rows' evidence, with its prompts side by side, and what it gives on those rows. */
export interface Discriminant {
  weights: Matrix;
  biases: number[];
  logits: Matrix;
}

/**
 * Gives a function that labels the rows, fits linear discriminant analysis to those labels, and repeats. Known labels
 * stay fixed. It may be called with several sets of them, at little more cost.
 */
export function selfTrainer(evidence: Evidence): (known: Known) => Discriminant {
  const { rows, columns: labels } = evidence.byPrompt[0];
  const features = new Matrix(rows, evidence.centre.length);
  evidence.byPrompt.forEach((scores, prompt) => features.setSubMatrix(scores, 0, prompt * labels));
  const products = features.transpose().mmul(features);

  return (known) => {
    const guess = firstGuess(evidence, known);
    const implied = guess.transpose().mmul(features);
    let rule: Discriminant = { weights: Matrix.zeros(features.columns, labels), biases: [], logits: guess };
    let last: number[] = [];
    for (let round = 0; round < MOST_ROUNDS; round++) {
      const answers = rule.logits.to2DArray().map((own, row) => known[row] ?? highest(own, 1)[0]);
      if (isDeepStrictEqual(answers, last)) break;
      last = answers;
      const sums = Matrix.zeros(labels, features.columns);
      const sizes = range(labels).map(() => 0);
      answers.forEach((label, row) => {
        sizes[label]++;
        sums.setRow(label, sums.getRowVector(label).add(features.getRowVector(row)));
      });
      const scale =
        Matrix.mul(sums, implied).sum() / (Matrix.mul(implied, implied).mulColumnVector(sizes).sum() + TINY);
      const means = Matrix.mul(implied, GUESS_AS_ROWS * scale)
        .add(sums)
        .divColumnVector(sizes.map((size) => size + GUESS_AS_ROWS));
      // The scatter of the rows about their classes' means, without another pass over the rows.
      const half = means.transpose().mmul(means.clone().mulColumnVector(sizes).div(2).sub(sums));
      const covariance = Matrix.add(half, half.transpose()).add(products).div(rows);
      const weights = new CholeskyDecomposition(shrunk(covariance, SHRINKAGE.scores)).solve(
        means.transpose(),
      );
      const biases = Matrix.mul(means, weights.transpose())
        .div(-2)
        .sum('row')
        .map((bias, label) => bias + PRIOR_WEIGHT * Math.log(sizes[label] + PRIOR_ROWS));
      rule = { weights, biases, logits: features.mmul(weights).addRowVector(biases) };
    }
    return rule;
  };
}

/**
 * The prompts' weighted mean, whitened over the labels. Labels that mean much the same rise and fall together, and
 * whitening leaves what tells them apart.
 */
function firstGuess(evidence: Evidence, known: Known): Matrix {
  const weights = meritsOf(evidence, known).map((merit) => merit ** MERIT_POWER);
  const total = sumOf(weights, (weight) => weight);
  const mean = evidence.byPrompt
    .map((scores, prompt) => Matrix.mul(scores, weights[prompt] / total))
    .reduce((sum, scores) => sum.add(scores));
  const covariance = shrunk(mean.transpose().mmul(mean).div(mean.rows), SHRINKAGE.labels);
  const { realEigenvalues, eigenvectorMatrix: axes } = new EigenvalueDecomposition(covariance, {
    assumeSymmetric: true,
  });
  return mean.mmul(axes).divRowVector(realEigenvalues.map(Math.sqrt)).mmul(axes.transpose());
}

/** Moves a covariance towards a multiple of the identity, which few rows need. */
function shrunk(covariance: Matrix, share: number): Matrix {
  const size = covariance.rows;
  const ridge = (share * covariance.trace()) / size + TINY;
  return covariance.mul(1 - share).add(Matrix.eye(size, size, ridge));
}
