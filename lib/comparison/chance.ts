// Whether chance explains a fall. test/reference/verdicts.py checks these against SciPy.
import betainc from '@stdlib/math-base-special-betainc';
import studentCdf from '@stdlib/stats-base-dists-t-cdf';
import { mean, probit, rootMeanSquare } from 'simple-statistics';
import { sumOf } from '../lists.js';
import { FEW_PASSAGES, sumOfSquares, varianceOf, type Evidence } from './evidence.js';

/** How many of a schedule's latest checkpoints show its usual movement. */
const RECENT = 12;
/** For normal noise: the deviation of a difference between two values, over the mean size of a reversal. */
const PER_REVERSAL = Math.sqrt(2 * Math.PI);
/** A larger movement is never usual: in accuracy, or as a share of the loss. */
const MOST_MOVEMENT = 0.15;
/** How often the examples that are said to be needed would show the fall. */
const POWER = 0.8;

/** The chance of a fall at least this large if nothing got worse: a one-sided p-value. */
export function chanceOf(evidence: Evidence): number {
  const byRows = evidence.measure === 'accuracy' ? mcNemar([...evidence.parts.values()]) : student(evidence);
  return Math.max(byRows, byMovement(evidence, evidence.fall));
}

/** The chance of a change by what no number of rows averages out. */
function byMovement({ measure, drift, history }: Evidence, change: number): number {
  // A score's drift is in its t-test.
  const variance = Math.max(usualMovement(history) ** 2, measure === 'accuracy' ? drift : 0);
  return variance > 0 ? upperTail(change, variance, FEW_PASSAGES) : 0;
}

/**
 * McNemar's exact test, where every passage that changed did so by as much. Otherwise it is that test on as many
 * equal changes as have the same sum and the same sum of squares, which is Durkalski's statistic for clusters.
 */
export function mcNemar(falls: number[]): number {
  const step = sumOf(falls, (fall) => fall ** 2) / sumOf(falls, Math.abs);
  const [lost, gained] = [1, -1].map((sign) => sumOf(falls, (fall) => Math.max(0, sign * fall)) / step);
  return lost > 0 ? betainc(0.5, lost, gained + 1) : 1;
}

/** The paired t-test, with errors clustered by passage. Few passages are also held against an assumed spread. */
function student(evidence: Evidence): number {
  const { fall, passages, assumed } = evidence;
  const variance = varianceOf(evidence);
  const own = passages > 1.5 ? upperTail(fall, variance, passages - 1) : 1;
  if (passages > FEW_PASSAGES - 0.5) return own;
  return Math.min(1, 2 * Math.min(own, upperTail(fall, Math.max(assumed, variance), FEW_PASSAGES)));
}

function upperTail(fall: number, variance: number, freedom: number): number {
  return variance > 0 ? studentCdf(-fall / Math.sqrt(variance), freedom) : Number(fall <= 0);
}

/**
 * How far two checkpoints usually differ for no lasting reason, as a standard deviation. It is read from the reversals
 * of a series, which are its residuals from Tukey's running median of three. So no steady rise or decline adds to it.
 */
export function usualMovement(history: number[]): number {
  const recent = history.slice(-RECENT);
  const steps = recent.slice(1).map((value, at) => value - recent[at]);
  const reversals = steps
    .slice(1)
    .map((step, at) => (step * steps[at] < 0 ? Math.min(Math.abs(step), Math.abs(steps[at])) : 0));
  if (reversals.length < 2) return 0;
  // What happened once is not usual.
  const most = 3 * reversals.toSorted((a, b) => b - a)[1];
  return Math.min(
    PER_REVERSAL * mean(reversals.map((reversal) => Math.min(reversal, most))),
    rootMeanSquare(steps),
    MOST_MOVEMENT * Math.max(1, Math.abs(recent[recent.length - 1])),
  );
}

/** How many standard errors a true fall must span for a test at this error rate to find it four times in five. */
export function errorsNeeded(errorRate: number): number {
  return probit(POWER) - probit(errorRate);
}

/** About how many examples would settle a change of this size. Null where chance would explain it with any number. */
export function examplesToSettle(evidence: Evidence, errorRate: number): number | null {
  const { examples, fall, parts, passages, measure, assumed } = evidence;
  const variance = sumOfSquares(parts) || assumed;
  const bearable = (fall / errorsNeeded(errorRate)) ** 2;
  // In too few rows, what looks like drift may be their own noise.
  const drift = variance > bearable ? 0 : evidence.drift;
  const room = bearable - (measure === 'score' ? drift : 0);
  if (room <= 0 || byMovement({ ...evidence, drift }, Math.abs(fall)) > errorRate) return null;
  // Too few passages show no fall, however alike they are.
  const least = examples * Math.max(1.25, FEW_PASSAGES / passages);
  return roundedUp(Math.max(least, (examples * variance) / room));
}

/** To two digits. */
export function roundedUp(count: number): number {
  const step = Math.max(1, 10 ** (Math.floor(Math.log10(count)) - 1));
  return Math.ceil(count / step - 1e-9) * step;
}
