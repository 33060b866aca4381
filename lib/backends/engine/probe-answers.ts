import { mean } from 'simple-statistics';
import { ModelError } from '../backend.js';
import type { LoadedModel } from './loaded-model.js';
import { PROBE_TEXT, TOLERANCE } from './probe.js';

const SHORT_TOKENS = 4;
const LONG_TOKENS = 12;

/**
 * Checks an encoder-decoder on contexts and answers of unlike lengths. One whose decoder sees later tokens is refused,
 * and one whose scores change with padding is given a single text in each pass.
 */
export async function probeAnswers(model: LoadedModel): Promise<void> {
  const sides = await model.tokenizeSides([PROBE_TEXT.slice(0, 30), PROBE_TEXT], [PROBE_TEXT]);
  const both = [SHORT_TOKENS, LONG_TOKENS].map((length) => sides.answers[0].slice(0, length));
  const alone = await model.scoreAnswers(sides.contexts, [both, both], 1);
  const batched = await model.scoreAnswers(sides.contexts, [both, both]);
  const differ = (one: Float32Array, other: Float32Array): boolean =>
    mean(Array.from(one, (value, at) => Math.abs(value - other[at]))) > TOLERANCE[model.pin.dtype];

  // The short answer is the start of the long one, which follows it.
  if (differ(alone.subarray(0, SHORT_TOKENS), alone.subarray(SHORT_TOKENS))) {
    throw new ModelError(
      model.pin.id,
      'its decoder sees later tokens, so its scores would not be probabilities.',
    );
  }
  if (!differ(alone, batched)) return;
  model.passTokens = 1;
  model.warnings.push(
    `${model.pin.id} is scored one text at a time, which is exact but slower: padding changes its scores.`,
  );
}
