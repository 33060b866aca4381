// The product of two columns, over the ways to shuffle one of them within groups. Both must be centred in each group.
import { factorial } from 'simple-statistics';
import { sumOf } from '../lists.js';
import { dot } from './vectors.js';

/** The orders of nine prompts. */
const MOST_ORDERS = factorial(9);
const ROUNDING = 1e-9;

/** The share of all orders whose product is as far from zero as the observed one. Undefined where they are too many. */
export function exactP(x: number[], y: number[], groups = [[...x.keys()]]): number | undefined {
  const mixed = groups.filter((group) => group.length > 1);
  const orders = mixed.reduce((product, { length }) => product * factorial(Math.min(length, 10)), 1);
  if (orders > MOST_ORDERS) return undefined;
  const [xs, ys] = [x, y].map((column) => mixed.flat().map((at) => column[at]));
  let end = 0;
  const ends = mixed.flatMap(({ length }) => new Array<number>(length).fill((end += length)));
  const observed = Math.abs(dot(xs, ys)) - ROUNDING;

  const extremeFrom = (place: number, sum: number): number => {
    if (place === xs.length) return Number(Math.abs(sum) >= observed);
    const own = ys[place];
    let count = 0;
    for (let other = place; other < ends[place]; other++) {
      const taken = ys[other];
      ys[other] = own;
      count += extremeFrom(place + 1, sum + xs[place] * taken);
      ys[other] = taken;
    }
    return count;
  };
  return extremeFrom(0, 0) / orders;
}

/** The product's variance over all orders. Its mean is zero. */
export function permutationVariance(x: number[], y: number[], groups: number[][]): number {
  return sumOf(
    groups.filter((group) => group.length > 1),
    (group) => (sumOf(group, (at) => x[at] ** 2) * sumOf(group, (at) => y[at] ** 2)) / (group.length - 1),
  );
}
