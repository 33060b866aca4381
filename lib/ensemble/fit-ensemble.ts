import { Matrix } from 'ml-matrix';
import { range } from '../lists.js';
import type { Grid } from '../scoring/grid.js';
import { counted } from '../wording.js';
import { calibrate } from './calibrate.js';
import { evidenceIn, pooled } from './evidence.js';
import { withPriors, type Fit, type Known } from './fit.js';
import { fitMixture, leanOf } from './mixture.js';
import { MOST_SCORES, selfTrainer, type Discriminant } from './self-train.js';

const FEWEST_ROWS = 20;

type Rule = Pick<Discriminant, 'weights' | 'biases'>;

/**
 * Learns how to combine a grid's prompts. Its rows should be distinct examples in random order, and its answers classes.
 * `neutral` holds the same prompts on inputs that say nothing: without it, the classes pass for about equal.
 * `priors` are their shares, where the user knows them.
 */
export function fitEnsemble(grid: Grid, known: Known = [], neutral?: Grid, priors?: number[]): Fit {
  const { examples: rows, prompts, labels } = grid;
  const fit = (
    method: Fit['method'],
    { weights, biases }: Rule,
    centre: number[],
    more: Partial<Fit>,
  ): Fit => ({
    format: 1,
    method,
    rows,
    knownRows: known.filter((label) => label !== undefined).length,
    warnings: [],
    ...more,
    weights: weights.transpose().to2DArray(),
    biases: Matrix.rowVector(biases).sub(Matrix.rowVector(centre).mmul(weights)).to1DArray(),
  });
  const mean = (biases = range(labels).map(() => 0)): Rule => ({
    weights: Matrix.eye(labels, labels, 1 / prompts).repeat({ rows: prompts }),
    biases,
  });
  if (rows < FEWEST_ROWS) {
    const warning =
      `Too few rows to learn from: there ${rows === 1 ? 'is' : 'are'} ${rows}, and an ensemble needs ${FEWEST_ROWS}. ` +
      "The prompts' scores are averaged instead. To use what a larger file taught, name its run with --run.";
    const centre = neutral ? evidenceIn(neutral).centre : range(prompts * labels).map(() => 0);
    const averaged = fit(neutral ? 'content-free' : 'mean', mean(), centre, { warnings: [warning] });
    return priors ? withPriors(averaged, priors) : averaged;
  }
  const evidence = evidenceIn(grid);
  if (prompts * labels > MOST_SCORES) {
    const warning = `With ${counted(labels, 'label')}, the fit only takes out the model's bias for each. An ensemble can learn up to ${MOST_SCORES}.`;
    const mixture = fitMixture(pooled(evidence, known, neutral), known, priors);
    const { shares, offset, gap, variance } = mixture;
    const biases = leanOf(mixture).map((lean, label) => lean + offset[label]);
    return fit('mean', mean(biases), evidence.centre, {
      warnings: [warning],
      priors: { shares, weight: variance / gap },
    });
  }
  const train = selfTrainer(evidence, neutral, priors);
  const rule = train(known);
  const { sharpness, ...more } = calibrate(evidence, rule, known, train, priors !== undefined);
  const { shares, weight } = more.priors;
  const biases = rule.biases.map((bias, label) => sharpness * bias + weight * Math.log(shares[label]));
  return fit('self-trained', { weights: rule.weights.mul(sharpness), biases }, evidence.centre, more);
}
