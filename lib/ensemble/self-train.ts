import { isDeepStrictEqual } from 'node:util';
import { CholeskyDecomposition, EigenvalueDecomposition, Matrix } from 'ml-matrix';
import { highest, range } from '../lists.js';
import type { Grid } from '../scoring/grid.js';
import { pooled, TINY, type Evidence, type Pooled } from './evidence.js';
import type { Known } from './fit.js';
import { fitMixture, type Mixture } from './mixture.js';

/** The most scores of a row, prompts times labels, that are learnt from. The time grows with the cube of this. */
export const MOST_SCORES = 480;
const MOST_ROUNDS = 10;
/** The labels' covariance is shrunk more where one class leads, since whitening would flatten that class. */
const SHRINKAGE = { labels: 0.2, forLead: 0.4, scores: 0.5 };
/** Shrinking inflates the logits, so the priors must keep pace. Much more, and the largest class takes all. */
export const PRIOR_WEIGHT = 1.5;
/** A class's mean is drawn towards what the first guess implies, as if by this many rows. A class may have none. */
const GUESS_AS_ROWS = 3;

/** A linear rule on the rows' evidence, with its prompts side by side, and what it gives on those rows. It has no priors. */
export interface Discriminant {
  weights: Matrix;
  biases: number[];
  logits: Matrix;
  /** Each row's label, with the priors. A known one stays. */
  answers: number[];
  /** What it started from. */
  pool: Pooled;
  mixture: Mixture;
}

/**
 * Gives a function that labels the rows, fits linear discriminant analysis to those labels, and repeats. Known labels
 * stay fixed. It may be called with several sets of them, at little more cost.
 */
export function selfTrainer(
  evidence: Evidence,
  neutral?: Grid,
  priors?: number[],
): (known: Known) => Discriminant {
  const { rows, columns: labels } = evidence.byPrompt[0];
  const features = new Matrix(rows, evidence.centre.length);
  evidence.byPrompt.forEach((scores, prompt) => features.setSubMatrix(scores, 0, prompt * labels));
  const products = features.transpose().mmul(features);

  const discriminant = (answers: number[], guessed: Matrix) => {
    const sums = Matrix.zeros(labels, features.columns);
    const sizes = range(labels).map(() => 0);
    answers.forEach((label, row) => {
      sizes[label]++;
      sums.setRow(label, sums.getRowVector(label).add(features.getRowVector(row)));
    });
    const means = Matrix.mul(guessed, GUESS_AS_ROWS)
      .add(sums)
      .divColumnVector(sizes.map((size) => size + GUESS_AS_ROWS));
    // The scatter of the rows about their classes' means, without another pass over the rows.
    const half = means.transpose().mmul(means.clone().mulColumnVector(sizes).div(2).sub(sums));
    const covariance = Matrix.add(half, half.transpose()).add(products).div(rows);
    const weights = new CholeskyDecomposition(shrunk(covariance, SHRINKAGE.scores)).solve(means.transpose());
    const biases = Matrix.mul(means, weights.transpose()).div(-2).sum('row');
    return { weights, biases, logits: features.mmul(weights).addRowVector(biases) };
  };

  return (known) => {
    const pool = pooled(evidence, known, neutral);
    const mixture = fitMixture(pool, known, priors);
    const answersBy = (logits: Matrix, weight: number) => {
      const leaning = logits.clone().addRowVector(mixture.shares.map((share) => weight * Math.log(share)));
      return leaning.to2DArray().map((own, row) => known[row] ?? highest(own, 1)[0]);
    };
    const guess = firstGuess(pool, mixture, features);
    let answers = answersBy(guess.logits, 1);
    for (let round = 1; ; round++) {
      const rule = discriminant(answers, guess.means);
      const next = answersBy(rule.logits, PRIOR_WEIGHT);
      if (round === MOST_ROUNDS || isDeepStrictEqual(next, answers))
        return { ...rule, answers: next, pool, mixture };
      answers = next;
    }
  };
}

/**
 * The mixture's logits on the pooled evidence, whitened over the labels, and the classes' means that this implies.
 * Labels that mean much the same rise and fall together, and whitening leaves what tells them apart.
 */
function firstGuess({ scores }: Pooled, { shares, offset, gap, variance }: Mixture, features: Matrix) {
  const labels = scores.columns;
  const lead = (Math.max(...shares) * labels - 1) / (labels - 1 || 1);
  const covariance = scores.transpose().mmul(scores).div(scores.rows);
  const { realEigenvalues, eigenvectorMatrix: axes } = new EigenvalueDecomposition(
    shrunk(covariance, SHRINKAGE.labels + SHRINKAGE.forLead * lead),
    { assumeSymmetric: true },
  );
  const white = scores.mmul(axes).divRowVector(realEigenvalues.map(Math.sqrt)).mmul(axes.transpose());
  white.mul(scores.norm() / (white.norm() + TINY));
  const places = Matrix.eye(labels, labels, gap)
    .sub(gap / labels)
    .subRowVector(offset);
  const loadings = white
    .transpose()
    .mmul(features)
    .mul((labels - 1) / (scores.norm() ** 2 + TINY));
  return { means: places.mmul(loadings), logits: white.addRowVector(offset).mul(gap / variance) };
}

/** Moves a covariance towards a multiple of the identity, which few rows need. */
function shrunk(covariance: Matrix, share: number): Matrix {
  const size = covariance.rows;
  const ridge = (share * covariance.trace()) / size + TINY;
  return covariance.mul(1 - share).add(Matrix.eye(size, size, ridge));
}
