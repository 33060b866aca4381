import { Matrix } from 'ml-matrix';
import { highest, range, sumOf } from '../lists.js';
import type { Grid } from '../scoring/grid.js';
import { counted } from '../wording.js';
import { evidenceIn, type Evidence } from './evidence.js';
import type { Fit, Known } from './fit.js';
import { MOST_SCORES, PRIOR_ROWS, selfTrainer, type Discriminant } from './self-train.js';

const FEWEST_ROWS = 20;

/** In setting the probabilities' sharpness, the prompts' votes on all rows count as this many known labels. */
const VOTES_AS_ROWS = 5;
/** A part of one more vote goes to all labels alike, so that prompts that always agree still leave some doubt. */
const DOUBT = 0.5;
const SHARPNESSES = range(64).map((step) => 2 ** (-step / 4));

type Rule = Omit<Discriminant, 'logits'>;

/**
 * Learns how to combine a grid's prompts. Its rows should be distinct examples, and its answers classes.
 * `contentFree` holds the same prompts on the content-free inputs. Give it wherever it can be had.
 */
export function fitEnsemble(grid: Grid, known: Known = [], contentFree?: Grid): Fit {
  const { examples: rows, prompts, labels } = grid;
  const fit = (
    method: Fit['method'],
    { weights, biases }: Rule,
    centre: number[],
    warning?: string,
  ): Fit => ({
    format: 1,
    method,
    rows,
    knownRows: known.filter((label) => label !== undefined).length,
    warnings: warning ? [warning] : [],
    weights: weights.transpose().to2DArray(),
    biases: Matrix.rowVector(biases).sub(Matrix.rowVector(centre).mmul(weights)).to1DArray(),
  });
  const mean = (): Rule => ({
    weights: Matrix.eye(labels, labels, 1 / prompts).repeat({ rows: prompts }),
    biases: range(labels).map(() => 0),
  });
  if (rows < FEWEST_ROWS) {
    const warning =
      `Too few rows to learn from: there ${rows === 1 ? 'is' : 'are'} ${rows}, and an ensemble needs ${FEWEST_ROWS}. ` +
      "The prompts' scores are averaged instead. To use what a larger file taught, name its run with --run.";
    return contentFree
      ? fit('content-free', mean(), evidenceIn(contentFree).centre, warning)
      : fit(
          'mean',
          mean(),
          range(prompts * labels).map(() => 0),
          warning,
        );
  }
  const evidence = evidenceIn(grid);
  if (prompts * labels > MOST_SCORES) {
    const warning = `With ${counted(labels, 'label')}, the fit only takes out the model's bias for each. An ensemble can learn up to ${MOST_SCORES}.`;
    return fit('mean', mean(), evidence.centre, warning);
  }
  return fit('self-trained', calibratedRule(evidence, known), evidence.centre);
}

/**
 * Self-training is far too sure of its own labels. So its logits are scaled to predict the single prompts' votes and
 * the known labels, and those labels also give the priors.
 */
function calibratedRule(evidence: Evidence, known: Known): Rule {
  const train = selfTrainer(evidence);
  const { weights, biases, logits } = train(known);
  const priors = biases.map((_, label) => Math.log(known.filter((own) => own === label).length + PRIOR_ROWS));
  const labelled = known.flatMap((label, row) => (label === undefined ? [] : { row, label }));
  // A known label is predicted by a rule that didn't see it.
  const heldOut = range(Math.min(2, labelled.length)).flatMap((side) => {
    const hidden = new Map(labelled.filter((_, at) => at % 2 === side).map(({ row, label }) => [row, label]));
    const blind = train(known.map((label, row) => (hidden.has(row) ? undefined : label))).logits;
    return [...hidden].map(([row, label]) => ({ label, scores: blind.getRow(row) }));
  });
  const votes = votesOf(evidence).to2DArray();
  const scores = logits.to2DArray();
  const likelihoods = SHARPNESSES.map((sharpness) => {
    const ofVotes = sumOf(range(votes.length), (row) =>
      logSoftmax(scores[row].map((score) => sharpness * score)).reduce(
        (sum, log, label) => sum + log * votes[row][label],
        0,
      ),
    );
    const ofKnown = sumOf(
      heldOut,
      (own) => logSoftmax(own.scores.map((score, label) => sharpness * score + priors[label]))[own.label],
    );
    return (VOTES_AS_ROWS * ofVotes) / votes.length + ofKnown;
  });
  const sharpness = SHARPNESSES[highest(likelihoods, 1)[0]];
  return {
    weights: weights.mul(sharpness),
    biases: biases.map((bias, label) => sharpness * bias + priors[label]),
  };
}

/** For each row, the share of the prompts that favour each label. */
function votesOf({ byPrompt }: Evidence): Matrix {
  const { rows, columns: labels } = byPrompt[0];
  const votes = Matrix.zeros(rows, labels).add(DOUBT / labels);
  for (const scores of byPrompt) {
    for (const row of range(rows)) {
      const [, label] = scores.maxRowIndex(row);
      votes.set(row, label, votes.get(row, label) + 1);
    }
  }
  return votes.div(byPrompt.length + DOUBT);
}

function logSoftmax(logits: number[]): number[] {
  const top = Math.max(...logits);
  const total = top + Math.log(sumOf(logits, (logit) => Math.exp(logit - top)));
  return logits.map((logit) => logit - total);
}
