import type { LoadedModel } from '../engine/loaded-model.js';

/** Cuts each input at the character where token `limit` + 1 begins. */
export async function truncateInputs(model: LoadedModel, inputs: string[], limit: number): Promise<string[]> {
  // No token is shorter than a byte, but for the mark that some tokenizers put before a text.
  const long = [...new Set(inputs.filter((input) => Buffer.byteLength(input) >= limit))];
  const points = await model.cutPoints(long, limit);
  return inputs.map((input) => {
    const point = points[long.indexOf(input)] ?? null;
    // The tokenizer counts code points, which are not a string's indices.
    return point === null ? input : Array.from(input).slice(0, point).join('').trim();
  });
}
