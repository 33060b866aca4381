import { meanAt, type MeasuredTask } from '../analysis/measured-task.js';
import { isRight } from '../datasets/sample.js';
import { range, sumOf } from '../lists.js';
import { cellPerplexity, likeliest } from '../scoring/grid.js';
import { answersOf, type Answers, type Grids } from './answers.js';
import type { Calibration, Selector } from './choices.js';

/** What selectors see of one prompt on some rows. */
export interface Evidence extends Answers {
  perplexity: Float64Array;
  /** For each row, its right answer if it has one. Only accuracy may read it. */
  gold: (number | undefined)[];
  /** For each row, the answer of all the prompts together, found in three ways. */
  consensus: Record<'zlp' | 'zpm' | 'zmv', number[]>;
}

/** `picks` are indexes among the evidence's rows, and may repeat. */
type Criterion = (evidence: Evidence, picks: number[]) => number;

const meanEntropy: Criterion = ({ entropy }, picks) => meanAt(entropy, picks);

const entropyOfMean: Criterion = ({ labels, probabilities }, picks) => {
  const sums = new Float64Array(labels);
  for (const row of picks) {
    for (let label = 0; label < labels; label++) sums[label] += probabilities[row * labels + label];
  }
  return entropyOf(sums, picks.length);
};

const globalEntropy: Criterion = ({ labels, label }, picks) => {
  const counts = new Float64Array(labels);
  for (const row of picks) counts[label[row]]++;
  // Sorted, so that equal histograms tie exactly.
  return entropyOf(counts.sort(), picks.length);
};

function agreement(way: keyof Evidence['consensus']): Criterion {
  return ({ label, consensus: { [way]: agreed } }, picks) =>
    picks.reduce((count, row) => count + Number(label[row] === agreed[row]), 0) / picks.length;
}

const accuracy: Criterion = ({ label, gold }, picks) => {
  const labelled = picks.filter((row) => gold[row] !== undefined);
  // A resample may have no labelled row, and then all prompts tie.
  return sumOf(labelled, (row) => Number(label[row] === gold[row])) / Math.max(labelled.length, 1);
};

/** Each selector's criterion. The prompt with the highest value wins. */
export const CRITERIA: Record<Selector, Criterion> = {
  perplexity: ({ perplexity }, picks) => -meanAt(perplexity, picks),
  mi_a: (evidence, picks) => entropyOfMean(evidence, picks) - meanEntropy(evidence, picks),
  mi_ag: (evidence, picks) => globalEntropy(evidence, picks) - meanEntropy(evidence, picks),
  ge: globalEntropy,
  ge_m: entropyOfMean,
  mdl_m: (evidence, picks) => -meanEntropy(evidence, picks),
  le: meanEntropy,
  zlp: agreement('zlp'),
  zpm: agreement('zpm'),
  zmv: agreement('zmv'),
  accuracy,
};

/** The evidence of each of `prompts` on the same rows. */
export function evidenceOf(
  grids: Grids & Pick<MeasuredTask, 'sample'>,
  prompts: number[],
  rows: number[],
  calibration: Calibration,
): Evidence[] {
  const { grid, sample } = grids;
  const answers = prompts.map((prompt) => answersOf(grids, prompt, rows, calibration));
  const consensus = consensusOf(answers, rows.length, grid.labels);
  return prompts.map((prompt, index) => ({
    ...answers[index],
    consensus,
    // Of several options with the right text, any is the right one.
    gold: rows.map((row, at) => {
      const given = answers[index].label[at];
      return isRight(sample.rows[row], given) ? given : sample.rows[row].gold;
    }),
    perplexity: new Float64Array(rows.map((row) => cellPerplexity(grid, row * grid.prompts + prompt))),
  }));
}

export function criterionValues(evidence: Evidence[], by: Selector): number[] {
  const picks = range(evidence[0].perplexity.length);
  return evidence.map((own) => CRITERIA[by](own, picks));
}

function consensusOf(answers: Answers[], rows: number, labels: number): Evidence['consensus'] {
  const [logs, sums, votes] = range(3).map(() => new Float64Array(rows * labels));
  for (const { logProbabilities, probabilities, label } of answers) {
    for (let at = 0; at < sums.length; at++) {
      logs[at] += logProbabilities[at];
      sums[at] += probabilities[at];
    }
    for (let row = 0; row < rows; row++) votes[row * labels + label[row]]++;
  }
  const winners = (values: Float64Array) => range(rows).map((row) => likeliest(values, row, labels));
  return { zlp: winners(logs), zpm: winners(sums), zmv: winners(votes) };
}

function entropyOf(amounts: Float64Array, total: number): number {
  return amounts.reduce(
    (sum, amount) => (amount > 0 ? sum - (amount / total) * Math.log(amount / total) : sum),
    0,
  );
}
