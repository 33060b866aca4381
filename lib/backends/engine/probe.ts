import type { Dtype } from '../../config/types.js';
import { TokenTree } from '../tokens/token-tree.js';
import type { LoadedModel } from './loaded-model.js';
import { EngineError } from './process.js';

/** The largest mean difference in a token's log-probability that counts as rounding. */
const TOLERANCE: Record<Dtype, number> = { float32: 5e-5, float16: 0.03, bfloat16: 0.2 };

const PROBE_TEXT =
  'The harbour closed at noon because of the storm, and the ferry company told its passengers to wait. ' +
  'What is this report about? Some said weather, others said travel, and a few thought of business.';
const TRUNK_TOKENS = 6;
const BRANCH_TOKENS = 12;

/**
 * Checks that this model scores texts in a tree as it scores them alone, and gives the reason where it doesn't.
 * The first tree fills a whole pass, which exposes a model that depends on a token's position in the pass (through a
 * local window or a recurrent layer). The second is split over two passes, which tests the key-value cache.
 */
export async function probeTree(model: LoadedModel): Promise<string | undefined> {
  const [words] = await model.tokenize([PROBE_TEXT]);
  const longest = Math.min(model.pin.positions, model.pin.window ?? Infinity) - 1;
  const texts = Array.from(
    { length: Math.max(2, Math.floor(model.passTokens / BRANCH_TOKENS)) },
    (_, branch) => {
      const stride = 1 + Math.floor(branch / words.length);
      const tail = Array.from(
        { length: BRANCH_TOKENS },
        (_, at) => words[(branch + at * stride) % words.length],
      );
      return [...words.slice(0, TRUNK_TOKENS), ...tail].slice(0, longest);
    },
  );
  const checked = [texts[0], texts[Math.min(words.length, texts.length) - 1]];

  const tokenLogprobs = async (
    scored: number[][],
    plain: boolean,
    passTokens?: number,
  ): Promise<number[]> => {
    const tree = new TokenTree(model.startToken);
    for (const text of scored) tree.extend(TokenTree.ROOT, text);
    const flat = tree.flatten();
    const totals = tree.totals(flat, await model.score(flat, plain, passTokens));
    return checked.flatMap((text) => {
      const after = (length: number): number => totals[tree.extend(TokenTree.ROOT, text.slice(0, length))];
      return text.map((_, at) => after(at + 1) - after(at));
    });
  };

  const alone = await tokenLogprobs(checked, true);
  try {
    const trees = [await tokenLogprobs(texts, false), await tokenLogprobs(checked, false, 2 * BRANCH_TOKENS)];
    const sums = trees.map((together) =>
      alone.reduce((sum, value, at) => sum + Math.abs(value - together[at]), 0),
    );
    const difference = Math.max(...sums) / alone.length;
    if (difference <= TOLERANCE[model.pin.dtype]) return undefined;
    return `tree scores differ from plain ones by ${difference.toPrecision(2)} a token`;
  } catch (error) {
    if (error instanceof EngineError && error.kind === 'permanent')
      return `it refuses a tree (${error.message})`;
    throw error;
  }
}
