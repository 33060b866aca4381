import studentQuantile from '@stdlib/stats-base-dists-t-quantile';
import studentCdf from '@stdlib/stats-base-dists-t-cdf';
import { sampleVariance } from 'simple-statistics';
import { sumOf } from '../lists.js';
import type { Interval } from './results.js';

/** One source of an estimate's error, with the degrees of freedom that it was measured on. */
export interface Variance {
  variance: number;
  freedom: number;
}

/** Beyond this, Student's t is the normal distribution. */
const MOST_FREEDOM = 1e7;

/** Of the mean of these values. One value leaves it as uncertain as a correlation can be. */
export function varianceOfMean(values: number[]): Variance {
  if (values.length < 2) return { variance: 1, freedom: 1 };
  return { variance: sampleVariance(values) / values.length, freedom: values.length - 1 };
}

/** The sum of independent sources, with Satterthwaite's degrees of freedom. */
function together(sources: Variance[]): Variance {
  const variance = sumOf(sources, (source) => source.variance);
  const freedom = variance ** 2 / sumOf(sources, (source) => source.variance ** 2 / source.freedom);
  return { variance, freedom: freedom < MOST_FREEDOM ? freedom : MOST_FREEDOM };
}

/** Two-sided, against zero. */
export function pOf(value: number, sources: Variance[]): number {
  const { variance, freedom } = together(sources);
  if (value === 0 || variance === Infinity) return 1;
  return Math.min(1, 2 * studentCdf(-Math.abs(value) / Math.sqrt(variance), freedom));
}

/** At 95%. */
export function intervalOf(value: number, sources: Variance[]): Interval {
  const { variance, freedom } = together(sources);
  const margin = studentQuantile(0.975, freedom) * Math.sqrt(variance);
  return [value - margin, value + margin];
}
