import { Matrix, solve } from 'ml-matrix';
import { highest, range } from '../lists.js';
import type { Grid } from '../scoring/grid.js';
import type { Fit, Known } from './fit.js';

const FEWEST_ROWS = 20;
const ROUNDS = 10;
const SHRINKAGE = 0.3;

/**
 * Learns how to combine a grid's prompts. Its rows should be distinct examples, and its answers classes.
 * `contentFree` holds the same prompts on the content-free inputs. Give it wherever it can be had.
 */
export function fitEnsemble(grid: Grid, known: Known = [], contentFree?: Grid): Fit {
  const { examples: rows, prompts, labels } = grid;
  const about = { format: 1 as const, rows, knownRows: known.filter((label) => label !== undefined).length };
  const mean = new Matrix(
    range(prompts * labels).map((at) =>
      range(labels).map((label) => Number(at % labels === label) / prompts),
    ),
  );
  const linear = (weights: Matrix, centre: number[], biases: number[] = range(labels).map(() => 0)) => ({
    weights: weights.transpose().to2DArray(),
    biases: Matrix.rowVector(biases).sub(Matrix.rowVector(centre).mmul(weights)).to1DArray(),
  });
  if (rows < FEWEST_ROWS) {
    const centre = contentFree
      ? featuresOf(contentFree).mean('column')
      : range(prompts * labels).map(() => 0);
    const warnings = [`Too few rows to learn from (${rows}), so the prompts' scores are averaged.`];
    return { ...about, method: contentFree ? 'content-free' : 'mean', warnings, ...linear(mean, centre) };
  }
  const features = featuresOf(grid);
  const centre = features.mean('column');
  features.subRowVector(centre);
  let [weights, biases] = [mean, range(labels).map(() => 0)];
  for (let round = 0; round < ROUNDS; round++) {
    const logits = features.mmul(weights).addRowVector(biases).to2DArray();
    const members = new Matrix(
      logits.map((own, row) =>
        range(labels).map((label) => Number(label === (known[row] ?? highest(own, 1)[0]))),
      ),
    );
    const means = members
      .transpose()
      .mmul(features)
      .divColumnVector(members.sum('column').map((size) => Math.max(size, 1)));
    const residuals = Matrix.sub(features, members.mmul(means));
    const covariance = residuals.transpose().mmul(residuals).div(rows);
    const ridge = (SHRINKAGE * covariance.trace()) / covariance.rows + 1e-9;
    weights = solve(
      covariance.mul(1 - SHRINKAGE).add(Matrix.eye(covariance.rows, covariance.rows, ridge)),
      means.transpose(),
    );
    biases = means
      .mmul(weights)
      .diag()
      .map((value) => -value / 2);
  }
  return { ...about, method: 'self-trained', warnings: [], ...linear(weights, centre, biases) };
}

/** A row's scores, each less the mean of its cell. */
function featuresOf({ examples, prompts, labels, labelLogprobs }: Grid): Matrix {
  const cells = Matrix.from1DArray(examples * prompts, labels, labelLogprobs);
  return Matrix.from1DArray(examples, prompts * labels, cells.subColumnVector(cells.mean('row')).to1DArray());
}
