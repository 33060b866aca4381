import studentCdf from '@stdlib/stats-base-dists-t-cdf';
import { factorial, sampleCorrelation, sampleRankCorrelation } from 'simple-statistics';
import { exactP } from './permutation.js';
import type { Coefficients, Correlation } from './results.js';
import { percentileInterval, resamples } from './statistics.js';
import { centred, ranksOf, residuals } from './vectors.js';

export type Method = keyof Coefficients;

/** One value a prompt. The name explains a correlation that is not defined. */
export interface Column {
  name: string;
  values: number[];
}

const COEFFICIENTS = { pearson: sampleCorrelation, spearman: sampleRankCorrelation };
const ROUNDING_ERROR = 1e-14;

export function byMethod(correlate: (method: Method) => Correlation): Coefficients {
  return { pearson: correlate('pearson'), spearman: correlate('spearman') };
}

export function notDefined(reason: string): Correlation {
  return { r: null, p: null, reason };
}

/** Two-sided, from the lower tail of Student's t, where tiny values keep their digits. */
export function pValue(r: number, degreesOfFreedom: number): number {
  if (Math.abs(r) === 1) return 0;
  const t = Math.abs(r) * Math.sqrt(degreesOfFreedom / ((1 - r) * (1 + r)));
  return Math.min(1, 2 * studentCdf(-t, degreesOfFreedom));
}

/** Spearman's uses average ranks. */
export function correlate(method: Method, x: Column, y: Column): Correlation {
  if (x.values.length < 3) return notDefined('fewer than 3 prompts');
  const constant = [x, y].find((column) => isConstant(column.values));
  if (constant) return notDefined(`every prompt has the same ${constant.name}`);
  const r = coefficient(method, x.values, y.values);
  if (method === 'pearson') return { r, p: pValue(r, x.values.length - 2) };
  return { r, p: rankP(r, centred(ranksOf(x.values)), centred(ranksOf(y.values)), x.values.length - 2) };
}

/** Student's t would give a perfect order of three prompts p = 0, so the orders of up to nine are counted. */
function rankP(r: number, x: number[], y: number[], degreesOfFreedom: number): number {
  return exactP(x, y) ?? (Math.abs(r) === 1 ? 2 / factorial(x.length) : pValue(r, degreesOfFreedom));
}

/** Adds an interval from resampling the prompts. A resample with a constant column is left out. */
export function correlateWithInterval(method: Method, x: Column, y: Column): Correlation {
  const correlation = correlate(method, x, y);
  if (correlation.r === null) return correlation;
  const draws: number[] = [];
  for (const picks of resamples([...x.values.keys()])) {
    const [xs, ys] = [x, y].map((column) => picks.map((pick) => column.values[pick]));
    if (!isConstant(xs) && !isConstant(ys)) draws.push(coefficient(method, xs, ys));
  }
  return { ...correlation, interval: percentileInterval(draws) };
}

/** The first-order partial correlation of x and y, on n − 3 degrees of freedom. */
export function correlateHoldingFixed(method: Method, x: Column, y: Column, fixed: Column): Correlation {
  const plain = correlate(method, x, y);
  if (plain.r === null || isConstant(fixed.values)) return plain;
  if (x.values.length < 4) return notDefined('fewer than 4 prompts');
  const [xz, yz] = [x, y].map((column) => coefficient(method, column.values, fixed.values));
  const determined = [xz, yz].findIndex((r) => Math.abs(r) === 1);
  if (determined >= 0) return notDefined(`${fixed.name} alone decides ${[x, y][determined].name}`);
  const r = settle((plain.r - xz * yz) / Math.sqrt((1 - xz * xz) * (1 - yz * yz)));
  if (method === 'pearson') return { r, p: pValue(r, x.values.length - 3) };
  const [xs, ys] = [x, y].map((column) => residuals(ranksOf(column.values), ranksOf(fixed.values)));
  return { r, p: rankP(r, xs, ys, x.values.length - 3) };
}

function coefficient(method: Method, x: number[], y: number[]): number {
  return settle(COEFFICIENTS[method](x, y));
}

/** Rounding leaves a perfect correlation just short of 1, or past it. JSON has no −0. */
function settle(r: number): number {
  return Math.abs(r) > 1 - ROUNDING_ERROR ? Math.sign(r) : r + 0;
}

function isConstant(values: number[]): boolean {
  return values.every((value) => value === values[0]);
}
