import type { Dtype } from '../../config/types.js';
import { range, sumOf } from '../../lists.js';
import type { Pin } from '../backend.js';
import { TokenTree, type FlatTree } from '../tokens/token-tree.js';
import { EngineError } from './process.js';
import { PATHS, type Path } from './protocol.js';

/** The largest mean difference in a token's log-probability that counts as rounding. */
export const TOLERANCE: Record<Dtype, number> = { float32: 5e-5, float16: 0.03, bfloat16: 0.2 };

export const PROBE_TEXT =
  'The harbour closed at noon because of the storm, and the ferry company told its passengers to wait. ' +
  'What is this report about? Some said weather, others said travel, and a few thought of business.';
const TRUNK_TOKENS = 6;
const BRANCH_TOKENS = 12;
/** How far past a window the probe goes, so that ignoring the window would change more than a few keys. */
const WINDOW_OVERRUN = 1.25;

export interface Probed {
  pin: Pin;
  startToken: number;
  passTokens: number;
  tokenize(texts: string[]): Promise<number[][]>;
  scoreBy(path: Path, tree: FlatTree, mostTokens?: number): Promise<{ logprobs: Float32Array }>;
}

export interface Verdict {
  path: Path;
  /** Why the path before it can't be used. */
  fault?: string;
}

/**
 * Finds the fastest path, from `first` on, by which a model scores texts as it scores them alone. The texts reach past
 * `window`. Their branches fill a whole pass, which exposes a model that depends on a token's place in the pass. Short
 * texts are also split over small passes, which tests the cache.
 */
export async function probe(model: Probed, window = 0, first: Verdict = { path: 'tree' }): Promise<Verdict> {
  const { texts, checked } = await probeTexts(model, window);
  const branchLogprobs = async (path: Path, scored: number[][], passTokens?: number): Promise<number[]> => {
    const tree = new TokenTree(model.startToken);
    for (const text of scored) tree.extend(TokenTree.ROOT, text);
    const flat = tree.flatten();
    const totals = tree.totals(flat, (await model.scoreBy(path, flat, passTokens)).logprobs);
    return checked.flatMap((text) => {
      const after = (length: number): number => totals[tree.extend(TokenTree.ROOT, text.slice(0, length))];
      return range(text.length)
        .slice(-BRANCH_TOKENS)
        .map((at) => after(at + 1) - after(at));
    });
  };

  const alone = await branchLogprobs('alone', checked);
  const faultOf = async (path: Path): Promise<string | undefined> => {
    const trials = [await branchLogprobs(path, texts)];
    if (window === 0) trials.push(await branchLogprobs(path, checked, 2 * BRANCH_TOKENS));
    const sums = trials.map((together) =>
      sumOf(range(alone.length), (at) => Math.abs(alone[at] - together[at])),
    );
    const difference = Math.max(...sums) / alone.length;
    return difference <= TOLERANCE[model.pin.dtype]
      ? undefined
      : `scores differ by ${difference.toPrecision(2)} a token`;
  };

  let verdict = first;
  while (verdict.path !== 'alone') {
    const fault = await faultOf(verdict.path).catch((error: unknown) => {
      if (error instanceof EngineError && error.kind === 'permanent') return error.message;
      throw error;
    });
    if (!fault) break;
    verdict = { path: PATHS[PATHS.indexOf(verdict.path) + 1], fault };
  }
  return verdict;
}

/** Branches on one trunk, and those of them that are also scored alone. */
async function probeTexts(
  model: Probed,
  window: number,
): Promise<{ texts: number[][]; checked: number[][] }> {
  const [words] = await model.tokenize([PROBE_TEXT]);
  // Each round through the words takes a longer stride, so that what lies beyond a window is no copy of what is in it.
  const wordsFrom = (start: number, count: number): number[] =>
    range(count).map(
      (at) => words[(start + at * (1 + Math.floor((start + at) / words.length))) % words.length],
    );
  const longest = Math.min(model.pin.positions, model.pin.window ?? Infinity) - 1;
  const trunkTokens = Math.min(Math.ceil(window * WINDOW_OVERRUN) + TRUNK_TOKENS, longest - BRANCH_TOKENS);
  const trunk = wordsFrom(0, Math.max(0, trunkTokens));
  const texts = range(Math.max(2, Math.floor(model.passTokens / BRANCH_TOKENS))).map((branch) =>
    [...trunk, ...wordsFrom(branch, BRANCH_TOKENS)].slice(0, longest),
  );
  // The tree takes the last text first, so the first is the farthest from the trunk.
  if (window === 0) return { texts, checked: [texts[0], texts[Math.min(words.length, texts.length) - 1]] };
  // This one ends within the window, though its place in the pass lies beyond it.
  const within = [
    ...trunk.slice(0, Math.max(0, window - 2 * BRANCH_TOKENS)),
    ...wordsFrom(1, BRANCH_TOKENS),
  ].slice(0, longest);
  return { texts: [within, ...texts], checked: [within, texts[0]] };
}
