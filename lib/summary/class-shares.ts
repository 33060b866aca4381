// Each class's share of a file, by prediction-powered inference (PPI++, Angelopoulos, Duchi and Zrnic, 2023).
import quantileOfT from '@stdlib/stats-base-dists-t-quantile';
import type { Interval } from '../analysis/results.js';
import { range, sumOf } from '../lists.js';

const FEWEST_LABELLED = 10;
/** Few labels may show no error by luck. So their squared errors count as at least this, much as in the rule of three. */
const LEAST_SQUARED_ERROR = 2;
/** Labelled rows are no random draw if a mean of theirs is this many standard errors off, and this many deviations. */
const UNLIKE = { errors: 3.5, deviations: 0.25 };

export interface ClassShare {
  label: string;
  share: number;
  /** At 95%, where some random rows are labelled. */
  interval?: Interval;
}

/** Running sums of one quantity. */
class Moments {
  count = 0;
  sum = 0;
  private squares = 0;

  add(value: number): void {
    this.count++;
    this.sum += value;
    this.squares += value ** 2;
  }

  get mean(): number {
    return this.sum / this.count;
  }

  get variance(): number {
    return Math.max(0, this.squares / this.count - this.mean ** 2);
  }
}

/** A quantity on the labelled rows, on the others and on all. */
class Sides {
  readonly labelled = new Moments();
  readonly others = new Moments();
  readonly all = new Moments();

  add(value: number, isLabelled: boolean): void {
    (isLabelled ? this.labelled : this.others).add(value);
    this.all.add(value);
  }

  get areUnlike(): boolean {
    const { labelled, others, all } = this;
    const gap = Math.abs(labelled.mean - others.mean) / Math.sqrt(all.variance);
    return (
      gap > Math.max(UNLIKE.deviations, UNLIKE.errors * Math.sqrt(1 / labelled.count + 1 / others.count))
    );
  }
}

/** Takes a file's rows as they come, in memory that doesn't grow with the file. */
export class ShareTally {
  private readonly confidence = new Sides();
  private readonly classes;

  constructor(labels: string[]) {
    this.classes = labels.map((label) => ({
      label,
      answers: 0,
      golds: 0,
      ofGolds: 0,
      probability: new Sides(),
    }));
  }

  /** With a `gold`, the probabilities must come from a fit that didn't see it. */
  add(probabilities: ArrayLike<number>, answer: number, gold?: number): void {
    const { classes } = this;
    let top = 0;
    classes.forEach(({ probability }, label) => {
      probability.add(probabilities[label], gold !== undefined);
      top = Math.max(top, probabilities[label]);
    });
    this.confidence.add(top, gold !== undefined);
    classes[answer].answers++;
    if (gold === undefined) return;
    classes[gold].golds++;
    classes[gold].ofGolds += probabilities[gold];
  }

  /** Whether there are enough labelled rows, but they were picked, as the least certain or a few of each class are. */
  get isSelective(): boolean {
    const all = [this.confidence, ...this.classes.map(({ probability }) => probability)];
    return this.confidence.labelled.count >= FEWEST_LABELLED && all.some(({ areUnlike }) => areUnlike);
  }

  /** Without random labelled rows, nothing that we have measured does better than counting the answers. */
  result(): ClassShare[] {
    const { classes } = this;
    const {
      labelled: { count: labelled },
      others: { count: others },
    } = this.confidence;
    const rows = labelled + others;
    if (others === 0)
      return classes.map(({ label, golds }) => ({
        label,
        share: golds / rows,
        interval: [golds / rows, golds / rows],
      }));
    if (labelled < FEWEST_LABELLED || this.isSelective)
      return classes.map(({ label, answers }) => ({ label, share: answers / rows }));

    const covariances = classes.map(
      ({ golds, ofGolds, probability }) => (ofGolds - golds * probability.labelled.mean) / labelled,
    );
    const variance = (sumOf(classes, ({ probability }) => probability.all.variance) * rows) / (rows - 1);
    // How far the probabilities are trusted. At 0, the estimate is the labelled rows' own share.
    const power = within(sumOf(covariances, (own) => own) / ((1 + labelled / others) * variance) || 0, 0, 1);
    const estimates = range(classes.length).map((at) => {
      const { golds, probability } = classes[at];
      const plain = golds / labelled;
      const share = plain + power * (probability.others.mean - probability.labelled.mean);
      const error =
        plain * (1 - plain) - 2 * power * covariances[at] + power ** 2 * probability.labelled.variance;
      const squared =
        Math.max(error, LEAST_SQUARED_ERROR / labelled) / labelled +
        (power ** 2 * probability.others.variance) / others;
      const margin = quantileOfT(0.975, labelled - 1) * Math.sqrt(squared);
      // The labelled rows are in the file, which bounds its share.
      return [share, share - margin, share + margin].map((own) =>
        within(own, golds / rows, (golds + others) / rows),
      );
    });
    const total = sumOf(estimates, ([share]) => share);
    return estimates.map(([share, low, high], at) => ({
      label: classes[at].label,
      share: within(share / total, low, high),
      interval: [low, high],
    }));
  }
}

function within(value: number, least: number, most: number): number {
  return Math.min(most, Math.max(least, value));
}
