import type { LoadedModel } from '../engine/loaded-model.js';

/** Cuts each input at the character where token `limit` + 1 begins. An item that is not cut is returned as it is. */
export async function truncateInputs<T extends { input: string }>(
  model: LoadedModel,
  items: T[],
  limit: number,
): Promise<T[]> {
  // No token is shorter than a byte, but for the mark that some tokenizers put before a text.
  const long = items.filter(({ input }) => Buffer.byteLength(input) >= limit);
  const points = await model.cutPoints(
    long.map(({ input }) => input),
    limit,
  );
  const cuts = new Map(long.map((item, at) => [item, points[at]]));
  return items.map((item) => {
    const point = cuts.get(item) ?? null;
    // The tokenizer counts code points, which are not a string's indices.
    return point === null ? item : { ...item, input: Array.from(item.input).slice(0, point).join('').trim() };
  });
}
