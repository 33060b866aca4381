// Columns of one value a prompt.
import { lowest } from '../lists.js';

/** What is left of a constant column once it is centred. */
const ROUNDING = 1e-9;

/** From 1. Tied values get their average rank. */
export function ranksOf(values: number[]): number[] {
  const order = lowest(values, values.length);
  const ranks = values.map(() => 0);
  for (let from = 0, to = 1; from < order.length; from = to++) {
    while (to < order.length && values[order[to]] === values[order[from]]) to++;
    for (let at = from; at < to; at++) ranks[order[at]] = (from + to + 1) / 2;
  }
  return ranks;
}

export function dot(x: number[], y: number[]): number {
  return x.reduce((sum, value, at) => sum + value * y[at], 0);
}

export function minus(x: number[], y: number[]): number[] {
  return x.map((value, at) => value - y[at]);
}

/** Each value's place holds the mean of its group. The groups list indexes, each of them once. */
export function groupMeans(values: number[], groups: number[][]): number[] {
  const means = values.map(() => 0);
  for (const group of groups) {
    const own = group.reduce((sum, at) => sum + values[at], 0) / group.length;
    for (const at of group) means[at] = own;
  }
  return means;
}

/** Less the mean of all, or of each group. */
export function centred(values: number[], groups?: number[][]): number[] {
  if (groups) return minus(values, groupMeans(values, groups));
  const mean = values.reduce((sum, value) => sum + value) / values.length;
  return values.map((value) => value - mean);
}

/** The residuals of a straight line through `fixed`. */
export function residuals(values: number[], fixed: number[]): number[] {
  const [own, along] = [centred(values), unit(centred(fixed))];
  const share = dot(own, along);
  return own.map((value, at) => value - share * along[at]);
}

export function lengthOf(values: number[]): number {
  const length = Math.sqrt(dot(values, values));
  return length < ROUNDING ? 0 : length;
}

/** Scaled to a length of 1, or all zero. The product of two such centred columns is their correlation. */
export function unit(values: number[]): number[] {
  const length = lengthOf(values);
  return values.map((value) => (length === 0 ? 0 : value / length));
}
