import { sumOf } from '../lists.js';
import type { Example, Frame } from './frame.js';
import { renderContext } from './render.js';

/** Tokens are estimated from text bytes, so that planning needs no tokenizer. */
const BYTES_PER_TOKEN = 4.5;

type AnyFrame = Omit<Frame, 'maxInputTokens'> & { maxInputTokens?: number };

function tokensIn(text: string): number {
  return Buffer.byteLength(text) / BYTES_PER_TOKEN;
}

/** Gives a function that estimates the tokens that the engine computes for one example with these prompts. */
export function tokenEstimator(frame: AnyFrame, prompts: string[]): (example: Example) => number {
  // A label's last token is never computed.
  const labels = sumOf(frame.labels ?? [], (label) => Math.max(0, tokensIn(label) - 1));
  const own = sumOf(prompts, (prompt) => tokensIn(renderContext(frame, prompt, '')) + labels);
  const inputFirst =
    frame.kind === 'classification' &&
    !frame.demonstrations &&
    frame.template?.search(/\{prompt\}.*\{input\}/s) === -1;
  return ({ input, target = '' }) => {
    const inputTokens = Math.min(tokensIn(input + target), frame.maxInputTokens ?? Infinity);
    // In a word task, what stands before the word is shared by all examples: about half of the prompt.
    return (frame.kind === 'word' ? own / 2 : own) + inputTokens * (inputFirst ? 1 : prompts.length);
  };
}

/** Cuts a list into runs, each ending as soon as it reaches `budget` or holds `most` items. */
export function runsOf<T>(
  items: T[],
  cost: (item: T) => number,
  budget: number,
  most = Infinity,
): { from: number; to: number; cost: number }[] {
  const runs: { from: number; to: number; cost: number }[] = [];
  items.forEach((item, place) => {
    const last = runs.at(-1);
    if (!last || last.cost >= budget || last.to - last.from >= most) {
      runs.push({ from: place, to: place + 1, cost: cost(item) });
    } else {
      last.to++;
      last.cost += cost(item);
    }
  });
  return runs;
}
