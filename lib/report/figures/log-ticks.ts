import { distinct } from '../../lists.js';

const TICKS = 5;

/**
 * Round values, about evenly spaced on a logarithmic axis. The library's own ticks are made for whole decades,
 * and a pool's perplexities often span a small part of one.
 */
export function logTicks(low: number, high: number): number[] {
  const step = Math.log(high / low) / TICKS;
  const ticks = Array.from({ length: TICKS }, (_, tick) => {
    const exact = low * Math.exp(step * (tick + 0.5));
    const roundings = [1, 2, 3, 4, 5].map((digits) => Number(exact.toPrecision(digits)));
    return roundings.find((rounded) => Math.abs(Math.log(rounded / exact)) < step / 4) ?? roundings[4];
  });
  return distinct(ticks);
}
