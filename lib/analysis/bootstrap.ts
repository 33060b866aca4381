import { randomLcg } from 'd3-random';
import { quantile } from 'simple-statistics';
import type { Interval } from './summary.js';

export const RESAMPLES = 1000;
const SEED = 1;

/** Each resample draws as many places again, with replacement. The seed is fixed, so equal cells give equal summaries. */
export function* resamples(places: number[]): Generator<number[]> {
  const random = randomLcg(SEED);
  for (let resample = 0; resample < RESAMPLES; resample++) {
    yield places.map(() => places[Math.floor(random() * places.length)]);
  }
}

export function percentileInterval(draws: number[]): Interval {
  return [quantile(draws, 0.025), quantile(draws, 0.975)];
}
