// Self-training is far too sure of its own labels, so its logits are scaled down until they mean what they say.
import { mean } from 'simple-statistics';
import { highest, range, sumOf } from '../lists.js';
import type { Evidence } from './evidence.js';
import { STATED_PRIOR_WEIGHT, type Known } from './fit.js';
import { PRIOR_WEIGHT, type Discriminant } from './self-train.js';
import { logSoftmax, softmax } from './softmax.js';

const SHARPNESSES = range(64).map((step) => 2 ** (-step / 4));
const SHARPEST_VOTE = 3;
/** Prompts that always agree still leave this much doubt. */
const DOUBT = 0.02;
/** The prompts' votes on all rows count as this many known labels. */
const VOTES_AS_ROWS = 5;
const FOLDS = 5;
/** With this many known labels, their shares count half as priors, however weak the scores are. */
const HALF_TRUST_ROWS = 10;
/** Beside known labels, the shares that were learnt count as this many rows. */
const sharesAsRows = (labels: number): number => 6 + 2 * labels;

export interface Calibrated {
  /** What the discriminant's logits are multiplied by. */
  sharpness: number;
  /** The classes' shares, and how much their logs count. */
  priors: { shares: number[]; weight: number };
  /** How far the single prompts back the rule's answers: 0 is chance, and 1 that all are sure of them. */
  agreement: number;
  /** The probabilities of each known row, from a rule that didn't see its label. */
  heldOut: number[][];
}

/** `train` learns the rule again from other known labels. With `isStated`, the shares are the user's. */
export function calibrate(
  evidence: Evidence,
  rule: Discriminant,
  known: Known,
  train: (known: Known) => Discriminant,
  isStated: boolean,
): Calibrated {
  const { shares } = rule.mixture;
  const labelled = known.flatMap((label, row) => (label === undefined ? [] : { row, label }));
  const blind = range(Math.min(FOLDS, labelled.length)).map((fold) => {
    const hidden = new Set(labelled.filter((_, at) => at % FOLDS === fold).map(({ row }) => row));
    return train(known.map((label, row) => (hidden.has(row) ? undefined : label))).logits;
  });

  const counted = isStated ? [] : labelled;
  const counts = shares.map(
    (share, own) => sharesAsRows(shares.length) * share + counted.filter(({ label }) => label === own).length,
  );
  const trust = isStated ? STATED_PRIOR_WEIGHT : labelled.length / (labelled.length + HALF_TRUST_ROWS);
  const weightAt = (sharpness: number) => Math.max(PRIOR_WEIGHT * sharpness, trust);
  const logCounts = counts.map(Math.log);
  const scaled = (sharpness: number, logits: number[], priors = logCounts) =>
    logSoftmax(logits.map((logit, label) => sharpness * logit + weightAt(sharpness) * priors[label]));
  const heldOutAt = (sharpness: number) =>
    labelled.map(({ row, label }, at) => {
      const others = isStated ? logCounts : logCounts.with(label, Math.log(counts[label] - 1));
      return scaled(sharpness, blind[at % FOLDS].getRow(row), others);
    });

  const logits = rule.logits.to2DArray();
  const backing = votesOf(evidence, rule).map((votes, row) => votes[rule.answers[row]]);
  const agreement = (mean(backing) * shares.length - 1) / (shares.length - 1 || 1);
  // Prompts that agree well are righter together than each is alone.
  const together = Math.max(0, agreement) ** 2;
  const targets = votesOf(evidence, rule, shares).map((votes, row) =>
    votes.map((vote, label) => {
      const target = (1 - together) * vote + together * Number(label === rule.answers[row]);
      return (1 - DOUBT) * target + DOUBT / shares.length;
    }),
  );
  const likelihoods = SHARPNESSES.map((sharpness) => {
    const ofVotes = logits.map((own, row) =>
      scaled(sharpness, own).reduce((sum, log, label) => sum + log * targets[row][label], 0),
    );
    return heldOutAt(sharpness).reduce(
      (sum, logs, at) => sum + logs[labelled[at].label],
      VOTES_AS_ROWS * mean(ofVotes),
    );
  });
  const sharpness = SHARPNESSES[highest(likelihoods, 1)[0]];

  const total = sumOf(counts, (own) => own);
  return {
    sharpness,
    priors: { shares: counts.map((own) => own / total), weight: weightAt(sharpness) },
    agreement,
    heldOut: heldOutAt(sharpness).map((logs) => logs.map((log) => Number(Math.exp(log).toFixed(4)))),
  };
}

/**
 * A model that can do a task moves the scores far, and much further than between neutral inputs. So the prompts' own
 * probabilities are sharpened by the scores' spread in nats, times half of its ratio to the neutral inputs'.
 */
function voteSharpness({ pool: { scores, neutralSpread }, mixture }: Discriminant): number {
  const spread =
    scores.clone().addRowVector(mixture.offset).norm() / Math.sqrt(scores.rows * (scores.columns - 1 || 1));
  return Math.min(SHARPEST_VOTE, spread * (neutralSpread ? spread / (2 * neutralSpread) : 1));
}

/** For each row, the weighted mean of the prompts' own probabilities without their bias. Shares count half. */
function votesOf({ byPrompt }: Evidence, rule: Discriminant, shares?: number[]): number[][] {
  const { pool, mixture } = rule;
  const sharpness = voteSharpness(rule);
  const leans = mixture.offset.map(
    (offset, label) => sharpness * offset + (shares ? Math.log(shares[label]) / 2 : 0),
  );
  return range(pool.scores.rows).map((row) => {
    const votes = byPrompt.map((scores) =>
      softmax(scores.getRow(row).map((score, label) => sharpness * score + leans[label])),
    );
    return leans.map((_, label) =>
      votes.reduce((sum, own, prompt) => sum + pool.weights[prompt] * own[label], 0),
    );
  });
}
