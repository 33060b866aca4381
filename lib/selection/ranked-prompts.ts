import { meanAt, type MeasuredTask } from '../analysis/measured-task.js';
import type { Prompt } from '../config/types.js';
import { highest, range, sumOf } from '../lists.js';
import type { SelectionSpec } from './choices.js';
import { CRITERIA, type Evidence } from './selectors.js';

// This is a part of a summary, which is stored for ever: add fields, never rename them.

export interface RankedPrompt extends Omit<Prompt, 'text'> {
  /** Unfilled. */
  prompt: string;
  /**
   * The rows that it was scored on. Where a race stopped it early, its `perplexity`, `tokens` and `value` are estimates
   * for the most rows that any prompt reached, so that they compare across prompts.
   */
  examples: number;
  /** Null for a model that gives none. */
  perplexity: number | null;
  /** The mean length of its contexts. */
  tokens: number;
  /** The selector's value. The lowest perplexity wins, and the highest of any other. */
  value: number;
  /** Its value less the best prompt's. */
  gap: number;
  /** In a race: the means over its own rows, with extreme ones at their true weight. Older races lack this, and have those means in place of estimates. */
  measured?: Pick<RankedPrompt, 'perplexity' | 'value'>;
}

/** The pool with the best k first and in order, and each prompt's evidence on a prefix of the same list of rows. */
export interface Standings {
  ranking: number[];
  rows: number[];
  evidence: Evidence[];
  /** How many further rows every prompt was scored on. The evidence's perplexities have those worked in. */
  extremeRows?: number;
}

/** A prompt's mean of some quantity over the first `rows` rows. */
type MeanOf = (prompt: number, rows: number) => number;

/** A prompt's mean on all rows, from its `own` on a few, and another prompt's on the `same` few and on `all`. */
type Link = (own: number, same: number, all: number) => number;

/** A hard row multiplies every prompt's perplexity. */
const byRatio: Link = (own, same, all) => own * (all / same);
const byDifference: Link = (own, same, all) => own + (all - same);

/** The whole pool best first, as indexes and with numbers that compare across prompts. */
export function rankedPrompts(
  measured: MeasuredTask,
  { by, k, raced }: SelectionSpec,
  { ranking: found, rows, evidence, extremeRows = 0 }: Standings,
): { ranking: number[]; ranked: RankedPrompt[] } {
  const { grid } = measured;
  const reached = evidence.map(({ perplexity }) => perplexity.length);
  const meritOf: MeanOf = (prompt, count) => CRITERIA[by](evidence[prompt], range(count));
  const perplexityOf: MeanOf = (prompt, count) => meanAt(evidence[prompt].perplexity, range(count));
  const tokensOf: MeanOf = (prompt, count) =>
    sumOf(rows.slice(0, count), (row) => grid.contextTokens[row * grid.prompts + prompt]) / count;

  const race = { ranking: found, reached, k };
  const merits = comparableMeans(race, meritOf, by === 'perplexity' ? byRatio : byDifference);
  // A prompt that others beat may have led the last selected one on its few rows. The race knows better by now.
  for (let rank = 1; rank < found.length; rank++)
    merits[found[rank]] = Math.min(merits[found[rank]], merits[found[Math.min(rank, k) - 1]]);
  const ranking = found.toSorted((a, b) => merits[b] - merits[a]);
  const perplexities =
    by === 'perplexity' ? merits.map((merit) => -merit) : comparableMeans(race, perplexityOf, byRatio);
  const tokens = comparableMeans(race, tokensOf, byDifference);

  const sign = by === 'perplexity' ? -1 : 1;
  const figures = (perplexity: number, merit: number) => ({
    perplexity: measured.model.noPerplexity ? null : perplexity,
    value: sign * merit,
  });
  const ranked = ranking.map((prompt): RankedPrompt => {
    const { text, ...origin } = measured.prompts[prompt];
    const examples = reached[prompt];
    return {
      prompt: text,
      examples: examples + extremeRows,
      ...figures(perplexities[prompt], merits[prompt]),
      tokens: tokens[prompt],
      gap: sign * merits[prompt] - sign * merits[ranking[0]],
      ...(raced && { measured: figures(perplexityOf(prompt, examples), meritOf(prompt, examples)) }),
      ...origin,
    };
  });
  return { ranking, ranked };
}

/**
 * For each prompt, an estimate of its mean on the most rows that a race reached. Rows differ far more than prompts do,
 * so means over different rows don't compare. A prompt that stopped early is therefore set against another, on the
 * rows that both saw: a selected prompt against its neighbour, and any other against the last selected.
 */
function comparableMeans(
  { ranking, reached, k }: { ranking: number[]; reached: number[]; k: number },
  meanOf: MeanOf,
  link: Link,
): number[] {
  const means: number[] = [];
  const [longest] = highest(reached, 1);
  means[longest] = meanOf(longest, reached[longest]);
  const setAgainst = (prompt: number, other: number): void => {
    const shared = Math.min(reached[prompt], reached[other]);
    means[prompt] =
      reached[prompt] === reached[longest]
        ? meanOf(prompt, reached[prompt])
        : link(meanOf(prompt, shared), meanOf(other, shared), means[other]);
  };

  // Down the ranking, the rows reached rise to a peak and then fall, since ranks are filled from both ends.
  const [peak] = highest(
    ranking.slice(0, k).map((prompt) => reached[prompt]),
    1,
  );
  setAgainst(ranking[peak], longest);
  for (let rank = peak - 1; rank >= 0; rank--) setAgainst(ranking[rank], ranking[rank + 1]);
  for (let rank = peak + 1; rank < ranking.length; rank++)
    setAgainst(ranking[rank], ranking[Math.min(rank, k) - 1]);
  return means;
}
