/** 0, 1, … up to but not with `count`. */
export function places(count: number): number[] {
  return Array.from({ length: count }, (_, place) => place);
}

export function distinct<T>(values: T[]): T[] {
  return [...new Set(values)];
}

/** The items that share a key, in the order in which each key first comes. Node 20 lacks `Map.groupBy`. */
export function groupBy<T>(items: readonly T[], keyOf: (item: T) => unknown): T[][] {
  const groups = new Map<string, T[]>();
  for (const item of items) {
    const key = JSON.stringify([keyOf(item)]);
    const group = groups.get(key);
    if (group) group.push(item);
    else groups.set(key, [item]);
  }
  return [...groups.values()];
}

/** The index of the first value that an earlier one equals, or -1. */
export function firstRepeat(values: readonly unknown[]): number {
  return values.findIndex((value, index) => values.indexOf(value) < index);
}

export function isPresent<T>(value: T | null | undefined): value is T {
  return value !== null && value !== undefined;
}

export function sumOf<T>(items: readonly T[], valueOf: (item: T) => number): number {
  return items.reduce((sum, item) => sum + valueOf(item), 0);
}
