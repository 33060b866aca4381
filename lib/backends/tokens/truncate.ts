import type { Example } from '../../datasets/sample.js';
import { groupBy, lowest, sumOf } from '../../lists.js';
import { partsOf, withParts } from '../../scoring/cuts.js';
import type { Tokenizer } from './tokenizer.js';

/**
 * Cuts each example to `limit` tokens over its input and fields, the longest first. Options are never cut.
 * An example that fits is returned as it is.
 */
export async function truncateInputs<T extends Example>(
  tokenizer: Tokenizer,
  examples: T[],
  limit: number,
): Promise<T[]> {
  // No token is shorter than a byte, but for the mark that some tokenizers put before a text.
  const long = examples.filter(
    (example) => sumOf(partsOf(example), (text) => Buffer.byteLength(text) + 1) > limit,
  );
  const parts = long.map(partsOf);
  const counted = parts.filter((texts) => texts.length > 1).flat();
  const tokens = (await tokenizer.tokenize(counted)).values();
  const shares = parts.map((texts) =>
    texts.length > 1
      ? shareOut(
          texts.map(() => (tokens.next().value as number[]).length),
          limit,
        )
      : [limit],
  );

  const cuts = parts.flatMap((texts, example) =>
    texts.map((text, part) => ({ example, part, text, most: shares[example][part] })),
  );
  const changed = new Set<number>();
  for (const group of groupBy(
    cuts.filter(({ most }) => most < Infinity),
    ({ most }) => most,
  )) {
    const points = await tokenizer.cutPoints(
      group.map(({ text }) => text),
      group[0].most,
    );
    group.forEach(({ example, part, text }, index) => {
      const point = points[index];
      if (point === null) return;
      // The tokenizer counts code points, which are not a string's indices.
      parts[example][part] = Array.from(text).slice(0, point).join('').trim();
      changed.add(example);
    });
  }
  const cut = new Map([...changed].map((index) => [long[index], withParts(long[index], parts[index])]));
  return examples.map((example) => cut.get(example) ?? example);
}

/** The tokens that each part may keep, as if the longest lost one until all fit. Infinity for one that loses none. */
export function shareOut(lengths: number[], limit: number): number[] {
  const shares = lengths.map(() => Infinity);
  let left = limit;
  lowest(lengths, lengths.length).forEach((part, rank) => {
    const even = Math.floor(left / (lengths.length - rank));
    if (lengths[part] > even) shares[part] = even;
    left -= Math.min(lengths[part], even);
  });
  return shares;
}
