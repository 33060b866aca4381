import studentCdf from '@stdlib/stats-base-dists-t-cdf';
import { max, min, sum } from 'simple-statistics';
import { distinct, lowest, range, sumOf } from '../lists.js';

export const FIRST_ROUND = 8;
const GROWTH = 1.5;
/** The most that the chance may be of a selected prompt being worse, by more than the tolerance, than one below it. */
export const ERROR_RATE = 0.05;
/**
 * Perplexities are skewed: a prompt can win most rows by a little and lose a rare one by a lot, which a plain t-test
 * misses. So each test allows for one such row, lost by this share of the range of the prompt's losses. A larger share
 * copes with more skew and costs more cells, as `bench/race-errors.ts` shows.
 */
const UPSET_SHARE = 0.1;
/** A t below this has a p above the whole error rate, so the slow t distribution need not be asked. */
const LEAST_T = 1.6;

/** A prompt's loss on each of the first `rows` rows. The lowest mean over all rows wins. */
export type Losses = (prompt: number, rows: number) => number[];

/** Whether a round shows something of two prompts' means over all rows. */
type Test = (ahead: number, behind: number) => boolean;

/**
 * Finds the k prompts of lowest mean loss, and their order, from as few cells as it can. Each round scores the
 * `active` prompts up to row `rows`, and compares them in pairs on those same rows. It draws no random numbers, so
 * replaying it over the stored cells finds where it stopped.
 *
 * A prompt falls behind only where others are shown to be better, but takes the lead once it is shown to be within the
 * tolerance of all the rest. Dropping within the tolerance too would let small losses add up along a chain of prompts.
 *
 * It can end wrong only if some prompt, in some round, falsely passes a test against one of the true best k. So the
 * error rate is divided by k and shared among the rounds and among the prompts, and the levels of those tests add up
 * to it.
 */
export class Race {
  /** The prompts that the next round scores. Empty once the race is over. */
  active: number[];
  rows: number;
  /** For each prompt, the number of rows that it has been scored on. */
  readonly reached: number[];
  /** The prompts that matched all the rest, best first. */
  private accepted: number[] = [];
  /** The prompts that fell behind the active ones, the last and closest first. */
  private dropped: number[] = [];
  private readonly roundShares: Map<number, number>;
  private promptShares?: number[];

  constructor(
    prompts: number,
    private readonly allRows: number,
    private readonly k: number,
    /** As a share of a prompt's mean loss. */
    private readonly tolerance = 0,
    /** A row that a prompt may lose by this many times its mean loss, where such rows have been seen. */
    private readonly spike = 0,
  ) {
    this.active = range(prompts);
    this.reached = this.active.map(() => 0);
    this.rows = Math.min(FIRST_ROUND, allRows);
    this.roundShares = roundShares(allRows);
  }

  /** All prompts. Once the race is over, the first k are the best in order, and the rest follow by when they fell behind. */
  get ranking(): number[] {
    return [...this.accepted, ...this.active, ...this.dropped];
  }

  finishRound(lossesOf: Losses): void {
    const losses: number[][] = [];
    for (const prompt of this.active) {
      this.reached[prompt] = this.rows;
      losses[prompt] = lossesOf(prompt, this.rows);
    }
    const sums = this.active.map((prompt) => sum(losses[prompt]));
    const standing = lowest(sums, sums.length).map((index) => this.active[index]);
    if (this.rows === this.allRows) {
      this.accepted = [...this.accepted, ...standing];
      this.active = [];
      return;
    }

    const k = Math.min(this.k, this.reached.length);
    const level = (ERROR_RATE / k) * Number(this.roundShares.get(this.rows));
    const shares = (this.promptShares ??= promptShares(
      losses.map(([first]) => first),
      k,
    ));
    const passes = (ahead: number, behind: number, tolerance: number) =>
      chanceOfUpset(losses[ahead], losses[behind], this.allRows, tolerance, this.spike) <
      level * shares[ahead];
    const matches: Test = (ahead, behind) => passes(ahead, behind, this.tolerance);
    // To beat implies to match, so a pair has one way to be wrong, and its two tests need not split their level.
    const beats: Test = (ahead, behind) => passes(ahead, behind, 0) && matches(ahead, behind);
    const left = this.settle(this.dropBeaten(standing, shares, beats), beats, matches);
    this.active = left.sort((a, b) => a - b);
    this.rows = Math.min(grown(this.rows), this.allRows);
  }

  /** The ranks among the best k that are not yet taken from the top. */
  private get openRanks(): number {
    return this.k - this.accepted.length;
  }

  /** Drops each prompt that as many others beat as there are open ranks, and gives the rest. */
  private dropBeaten(standing: number[], shares: number[], beats: Test): number[] {
    const open = this.openRanks;
    // Testing every pair would be valid but slow. These are the likeliest to win a test.
    const favourites = standing.toSorted((a, b) => shares[b] - shares[a]).slice(0, open);
    const rivals = distinct([...standing.slice(0, open), ...favourites]);
    const out = new Set(
      standing.slice(open).filter((prompt) => rivals.filter((rival) => beats(rival, prompt)).length >= open),
    );
    this.dropped = [...out, ...this.dropped];
    return standing.filter((prompt) => !out.has(prompt));
  }

  /** Fixes the rank of a first prompt that matches all others, or a last that all others beat, and gives the rest. */
  private settle(standing: number[], beats: Test, matches: Test): number[] {
    const left = [...standing];
    while (left.length > 0) {
      const [first, last] = [left[0], left[left.length - 1]];
      if (this.openRanks === 0) this.dropped = [...left.splice(0), ...this.dropped];
      else if (left.slice(1).every((other) => matches(first, other)))
        this.accepted.push(...left.splice(0, 1));
      else if (left.slice(0, -1).every((other) => beats(other, last)))
        this.dropped.unshift(...left.splice(-1));
      else break;
    }
    return left;
  }
}

function grown(rows: number): number {
  return Math.ceil(rows * GROWTH);
}

/** Each round's share of the error rate, by its rows. Early rounds drop the most prompts, and the last is exact. */
function roundShares(allRows: number): Map<number, number> {
  const rounds: number[] = [];
  for (let rows = FIRST_ROUND; rows < allRows; rows = grown(rows)) rounds.push(rows);
  const total = sumOf(rounds, (rows) => 1 / Math.sqrt(rows));
  return new Map(rounds.map((rows) => [rows, 1 / Math.sqrt(rows) / total]));
}

/**
 * Each prompt's share of the error rate, for its tests against others. Prompts that lead on one row mostly lead on
 * all, so most goes to those, and a large pool makes their tests no stricter.
 */
function promptShares(firstRow: number[], k: number): number[] {
  const weights = firstRow.map(() => 0);
  lowest(firstRow, firstRow.length).forEach(
    (prompt, index) => (weights[prompt] = 1 / Math.max(index + 1, k) ** 2),
  );
  const total = sum(weights);
  return weights.map((weight) => weight / total);
}

/**
 * The p of a one-sided paired t-test, for rows drawn without replacement from all rows, or 1 where it is far from
 * significant. The first row chose the test's level, so it is no evidence: it adds only its own part of the whole gap.
 * The losses that are `behind` are first made worse by the tolerance.
 */
function chanceOfUpset(
  ahead: number[],
  behind: number[],
  allRows: number,
  tolerance: number,
  spike: number,
): number {
  const gap = (row: number) => behind[row] + tolerance * Math.abs(behind[row]) - ahead[row];
  const drawn = ahead.length - 1;
  let total = 0;
  for (let row = 1; row <= drawn; row++) total += gap(row);
  const mean = total / drawn;
  let squares = 0;
  for (let row = 1; row <= drawn; row++) squares += (gap(row) - mean) ** 2;
  // Rows that all give the same gap, as repeats of one text do, say nothing of the others.
  if (!(squares / drawn > 1e-20 * mean ** 2)) return 1;

  const lead = mean + gap(0) / (allRows - 1);
  const scale = (1 - drawn / (allRows - 1)) / (drawn * (drawn - 1));
  if (lead / Math.sqrt(squares * scale) < LEAST_T) return 1;
  const upset = Math.max(UPSET_SHARE * (max(ahead) - min(ahead)), (spike * sum(ahead)) / ahead.length);
  return studentCdf(-(lead - upset / drawn) / Math.sqrt((squares + upset ** 2) * scale), drawn - 1);
}
