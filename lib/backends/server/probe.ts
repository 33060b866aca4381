import type { Fingerprint } from '../../config/types.js';
import { sumOf } from '../../lists.js';
import { lettersOf, type AskEchoes, type Echo } from './completions.js';
import { BadReply, MOST_TRIES, type Connection } from './connection.js';
import { explain } from './dialects.js';

/** It has no digits, so that a server's words can be told from token ids. Changing it changes every fingerprint. */
export const PROBE_TEXT =
  'The night train to Lisbon left late, and nobody on the platform knew why. Was it fog?';

/** The share of the probe's tokens that a server must spell as we do. */
const SAME_WORDS = 0.8;
/** Two measurements differ by more than chance where they are this many times as far apart as repeats are. */
const NOISE_MARGIN = 3;

/**
 * The mean difference in a token's log-probability that is always put down to rounding. Between runs it is small, since
 * a false alarm only has cells computed again. Within a run it ends the model, and our own load changes the rounding.
 */
export const TOLERANCE = { betweenRuns: 1e-3, withinRun: 0.1 };

/** The probe text from the start token on, and the later tokens as the model's own tokenizer spells them. */
export interface ProbeText {
  tokens: number[];
  words: string[];
}

/** Checks that a server reads our tokens as we do, and notes the values by which its model is known again, and the time that they take. */
export async function takeFingerprint(
  connection: Connection,
  ask: AskEchoes,
  { tokens, words }: ProbeText,
): Promise<Fingerprint & { seconds: number }> {
  const measure = async (): Promise<Echo & { seconds: number }> => {
    const began = performance.now();
    const reply = await connection.attempt(() => ask([tokens]), MOST_TRIES);
    if (reply instanceof BadReply) throw connection.unusable(explain(reply));
    return { ...reply[0], seconds: (performance.now() - began) / 1000 };
  };
  const first = await measure();
  if (!spellsAlike(first.words, words)) {
    throw connection.unusable(
      `reads the tokens of ${JSON.stringify(words.join(''))} as ${JSON.stringify(first.words.join(''))}. Its ` +
        "tokenizer is not this model's, or it shifts the tokens. Give the id of the model that it serves.",
    );
  }
  if (first.logprobs.every((value) => value === first.logprobs[0]))
    throw connection.unusable(explain(new BadReply('gave every token the same log-probability')));
  const runs = [first, await measure(), await measure()];
  const { logprobs } = runs[2];
  const noise = Math.max(...runs.map((run) => distance(run.logprobs, logprobs)));
  return { logprobs, noise, seconds: Math.min(...runs.map(({ seconds }) => seconds)) };
}

/** True too where the server doesn't spell its tokens, or gives their ids. */
function spellsAlike(theirs: string[], ours: string[]): boolean {
  if (new Set(theirs).size <= 1 || theirs.every((word) => /\d/.test(word))) return true;
  const same = ours.filter((word, at) => lettersOf(word) === lettersOf(theirs[at] ?? ''));
  return same.length >= SAME_WORDS * ours.length;
}

export function isSameModel(known: Fingerprint, now: Fingerprint, tolerance: number): boolean {
  const noise = Math.max(known.noise, now.noise);
  return distance(known.logprobs, now.logprobs) <= Math.max(tolerance, NOISE_MARGIN * noise);
}

/** The mean difference in a token's log-probability. */
export function distance(a: number[], b: number[]): number {
  if (a.length !== b.length) return Infinity;
  return sumOf([...a.keys()], (at) => Math.abs(a[at] - b[at])) / a.length;
}
