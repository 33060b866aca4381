// Whether prompts of lower perplexity do better in one result, allowing for related prompts and for the examples' noise.
import { mean } from 'simple-statistics';
import { estimateOf, fewestExamples } from './effects.js';
import { correlationOf, type Evidence } from './evidence.js';
import { measureOf, type Interval, type Measure, type TaskAnalysis } from './results.js';
import { pOf, varianceOfMean, type Variance } from './uncertainty.js';

/** A sample that is planned to pass by this many standard errors does so four times in five. */
const MARGIN = 0.84;
/** A lead of fewer standard errors is too uncertain to plan by, and counts as this. */
const LEAST_LEAD = 0.5;
const MOST_EXAMPLES = 1e6;

// This is a part of a summary, which is stored for ever: add fields, never rename them.

export interface HypothesisTest {
  against: Measure;
  /** Spearman's, over all prompts. */
  r: number;
  /** At 95%, over other seeds, paraphrases and examples. */
  interval: Interval;
  /** The same correlation among siblings, which is what is tested. Null where no siblings differ. */
  amongSiblings: number | null;
  p: number;
  threshold: number;
  /** Never with too few labelled examples. The sign of `r` says which way. */
  significant: boolean;
  /** Where the examples are too few: about how many would do. */
  examplesNeeded?: number;
}

export function testHypothesis(result: TaskAnalysis, evidence: Evidence, threshold: number): HypothesisTest {
  const { spearman, amongSiblings: among, generations } = evidence;
  const { value: r, interval } = estimateOf([[{ weight: 1, relation: spearman, generations }]]);
  const [examples, least] = [result.labelledExamples, fewestExamples(result)];
  const within = among && correlationOf(among);
  const noise = varianceOfMean((among ?? spearman).blocks);
  // Each lead is in its own standard errors, and counts only in the direction that the whole pool shows.
  const overPrompts = among ? (Math.sign(r) * Number(within)) / Math.sqrt(among.variance) : 0;
  const overExamples = among ? (Math.sign(r) * mean(among.blocks)) / Math.sqrt(noise.variance) : 0;
  const pWith = (lead: number, freedom: number): number =>
    overPrompts > 0 && lead > 0
      ? Math.max(among?.exactP ?? 0, pOf(1, [share(overPrompts, Infinity), share(lead, freedom)]))
      : 1;

  const p = pWith(overExamples, noise.freedom);
  const significant = p < threshold && examples >= least;
  const passesWith = (more: number): boolean =>
    pWith(Math.max(overExamples || 0, LEAST_LEAD) * Math.sqrt(more / examples) - MARGIN, more - 1) <
    threshold;
  const isSteadyWith = (more: number): boolean =>
    (noise.variance * examples) / more <= 1 / (result.prompts.length - 1);
  const from = Math.max(examples + 1, least);
  // More examples can't help where the prompts alone don't pass, or the examples clearly say otherwise.
  const toPass =
    !significant && (examples < least || !(overExamples < -2)) ? fewest(from, passesWith) : undefined;
  const needed = toPass ?? (examples < least ? fewest(from, isSteadyWith) : undefined);
  return {
    against: measureOf(result),
    r,
    interval,
    amongSiblings: within ?? null,
    p,
    threshold,
    significant,
    ...(needed && { examplesNeeded: needed }),
  };
}

/** The variance that one source gives an effect of size 1, which stands `lead` of its standard errors from zero. */
function share(lead: number, freedom: number): Variance {
  return { variance: 1 / lead ** 2, freedom };
}

/** The first round number of examples from `least` on that `suffices`. */
function fewest(least: number, suffices: (more: number) => boolean): number | undefined {
  for (let decade = 10; decade < MOST_EXAMPLES; decade *= 10) {
    const found = [2, 3, 5, 7, 10]
      .map((step) => step * decade)
      .find((more) => more >= least && suffices(more));
    if (found) return found;
  }
  return undefined;
}
