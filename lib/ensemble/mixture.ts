// A file's mean score is the model's bias plus the pull of its commonest classes. This tells the two apart.
import { highest, range, sumOf } from '../lists.js';
import { TINY, type Pooled } from './evidence.js';
import type { Known } from './fit.js';
import { logSumExp, softmax } from './softmax.js';

/** Each of this many labels is tried as the lead, those that the neutral inputs make look commonest first. */
const SINGLE_LEADS = 3;
/** And so are this many of the first together. */
const JOINT_LEADS = [2, 3, 4, 8, 16, 32];
/** The share that a lead has to itself. All labels divide the rest. */
const EXCESSES = { single: [0.25, 0.5, 0.7, 0.85, 0.97], joint: [0.85, 0.97] };
/** The gap between classes, in the noise's standard deviations, is log-normal. It is tried at these steps of its spread. */
const GAP = { usual: 2.2, spread: 0.45, steps: [-1.5, -0.75, 0, 0.75, 1.5] };
/** How far the neutral inputs tend to miss the bias, in the same unit. */
const BIAS_ERROR = 0.5;
/** Real scores are not quite normal, so any number of rows says no more of their shape than this many would. */
const ROWS_WORTH = 20;
const MOST_ROWS_READ = 250;

/** The log-odds of equal classes against any one lead. With more labels, one is likelier to stand out by chance. */
const equalOdds = (labels: number): number => 2.5 + 2 * Math.log(labels / 2);

/** Each class lies `gap` along its own label's axis from a common centre, with noise of one `variance`. */
export interface Mixture {
  shares: number[];
  /** Where the file's mean lies from that centre. It is zero for equal classes. */
  offset: number[];
  gap: number;
  variance: number;
  /** The chance that the classes are about equal. */
  equal: number;
}

/** The mean of many such mixtures, weighted by how well each explains the rows and the neutral inputs. */
export function fitMixture({ scores, shift }: Pooled, known: Known, priors?: number[]): Mixture {
  const { rows, columns: labels } = scores;
  const all = scores.to2DArray().map((own, row) => ({ own, label: known[row] }));
  const [unknown, labelled] = [false, true].map((isKnown) =>
    all.filter(({ label }) => (label !== undefined) === isKnown),
  );
  const counts = range(labels).map((own) => labelled.filter(({ label }) => label === own).length);
  const spread = scores.norm() ** 2 / rows + TINY;

  const tried = (priors ? [priors] : candidateShares(shift)).flatMap((shares, at) =>
    GAP.steps.map((step) => {
      // Known rows needn't be a fair draw, so they move the file's mean but say nothing of the others' shares.
      const whole = shares.map((share, label) => (unknown.length * share + counts[label]) / rows);
      const ratio = GAP.usual * Math.exp(GAP.spread * step);
      const variance = spread / (labels - 1 + ratio ** 2 * (1 - sumOf(whole, (share) => share ** 2)));
      const gap = ratio * Math.sqrt(variance);
      const offset = whole.map((share) => gap * (share - 1 / labels));
      const mixture = { shares, offset, gap, variance, equal: Number(at === 0 && !priors) };
      const missed = sumOf(range(labels), (label) => (shift[label] - offset[label]) ** 2);
      const prior =
        mixture.equal * equalOdds(labels) - step ** 2 / 2 - missed / (2 * BIAS_ERROR ** 2 * variance);
      return {
        ...mixture,
        evidence: prior + likelihoodOf(unknown, mixture) + likelihoodOf(labelled, mixture),
      };
    }),
  );
  const weights = softmax(tried.map(({ evidence }) => evidence));
  const mean = (valueOf: (mixture: Mixture) => number) =>
    sumOf(range(tried.length), (at) => weights[at] * valueOf(tried[at]));
  return {
    shares: range(labels).map((label) => mean(({ shares }) => shares[label])),
    offset: range(labels).map((label) => mean(({ offset }) => offset[label])),
    gap: mean(({ gap }) => gap),
    variance: mean(({ variance }) => variance),
    equal: mean(({ equal }) => equal),
  };
}

/** Equal shares come first. */
function candidateShares(shift: number[]): number[][] {
  const labels = shift.length;
  const order = highest(shift, labels);
  const leads = [
    ...order.slice(0, SINGLE_LEADS).map((label) => [label]),
    ...JOINT_LEADS.filter((count) => count < labels).map((count) => order.slice(0, count)),
  ];
  const sharesOf = (lead: number[], excess: number) =>
    shift.map((_, label) => (1 - excess) / labels + (lead.includes(label) ? excess / lead.length : 0));
  const unequal = leads.flatMap((lead) =>
    EXCESSES[lead.length > 1 ? 'joint' : 'single'].map((excess) => sharesOf(lead, excess)),
  );
  return [sharesOf([], 0), ...unequal];
}

function likelihoodOf(
  rows: { own: number[]; label?: number }[],
  { shares, offset, gap, variance }: Mixture,
): number {
  const [labels, read, logShares] = [shares.length, rows.slice(0, MOST_ROWS_READ), shares.map(Math.log)];
  const total = sumOf(read, ({ own, label }) => {
    const place = own.map((score, at) => score + offset[at]);
    const pulls = place.map((score) => (gap * score) / variance);
    const distance = sumOf(place, (score) => score ** 2) + gap ** 2 * (1 - 1 / labels);
    const ofClass =
      label === undefined ? logSumExp(pulls.map((pull, at) => pull + logShares[at])) : pulls[label];
    return ofClass - distance / (2 * variance) - ((labels - 1) / 2) * Math.log(variance);
  });
  return total * Math.min(1, ROWS_WORTH / read.length);
}

/** What to add to each label's evidence, so that the highest is the likeliest class under a mixture. */
export function leanOf({ shares, gap, variance }: Mixture): number[] {
  return shares.map((share) => (variance / gap) * Math.log(share));
}
