/** The places of the `count` lowest values, lowest first. Ties follow the pool's order. */
export function lowest(values: number[], count: number): number[] {
  return [...values.keys()].sort((a, b) => values[a] - values[b]).slice(0, count);
}

/** The places of the `count` highest values, highest first. Ties follow the pool's order. */
export function highest(values: number[], count: number): number[] {
  return lowest(
    values.map((value) => -value),
    count,
  );
}
