import { InputError } from '../errors.js';
import type { Demonstration } from '../scoring/frame.js';
import type { SampleRow } from './sample-types.js';

/**
 * Takes demonstrations from the far end of the sample order, so that they stay the same as the sample grows.
 * `rest` is the order without their inputs.
 */
export function drawDemonstrations(
  ordered: SampleRow[],
  labels: string[],
  shots: number,
  source: string,
): { demonstrations: Demonstration[]; rest: SampleRow[] } {
  const chosen = new Map<string, string>();
  for (const { input, gold, target } of ordered.toReversed()) {
    const label = gold === undefined ? target : labels[gold];
    if (chosen.size < shots && label !== undefined && !chosen.has(input)) chosen.set(input, label);
  }
  const rest = ordered.filter(({ input }) => !chosen.has(input));
  if (chosen.size < shots || rest.length === 0) {
    throw new InputError(
      `${source} is too small for ${shots} shots: they take that many distinct labelled rows, and one more to score. ` +
        'Lower shots, or label more rows.',
    );
  }
  return { demonstrations: [...chosen].map(([input, label]) => ({ input, label })), rest };
}
