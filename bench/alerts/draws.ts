// Simulated comparisons, whose rows are drawn from real pairs of cells, and the two rules that judge them.
import { randomLcg } from 'd3-random';
import { comparisonRules } from '../../lib/comparison/comparison.js';
import type { PairedRow, ScoredRow } from '../../lib/comparison/evidence.js';
import { evidenceIn, pairedRows, type PairedRows } from '../../lib/comparison/paired-rows.js';
import { sharedCells } from '../../lib/comparison/shared-cells.js';
import { isPastLimit, judge } from '../../lib/comparison/verdict.js';
import { range, sumOf } from '../../lib/lists.js';
import { isText, type Model } from './cells.js';

export const RULES = comparisonRules({});
const random = randomLcg(1);
let passages = 0;

export function pick<T>(items: T[]): T {
  return items[Math.floor(random() * items.length)];
}

export function paired(base: Model, run: Model): PairedRows[] {
  return base.map((task, index) => pairedRows(sharedCells(task, run[index])));
}

const meanFall = (rows: PairedRow[]): number => sumOf(rows, ({ base, run }) => base - run) / rows.length;

/** The second release's rule: the mean accuracy, or a word's probability, fell past the limit. It had no texts. */
export function alertedBefore(tasks: PairedRows[]): boolean {
  return tasks
    .filter((task) => !isText(task))
    .some(({ kind, accuracy, score }) =>
      kind === 'word'
        ? isPastLimit(-Math.expm1(-meanFall(score)), RULES.maxDrop)
        : isPastLimit(meanFall(accuracy), RULES.maxDrop),
    );
}

export function alerts(tasks: PairedRows[]): boolean {
  const weighed = tasks.map((rows, index) => ({
    model: '',
    baseModel: '',
    task: String(index),
    evidence: evidenceIn(rows),
  }));
  return judge(weighed, RULES).results.some(({ regression }) => regression);
}

/**
 * Draws rows with replacement, each as a new example. `swapped` gives each row's two cells to the base and the run by
 * the toss of a coin. `centred` does so for accuracy, and takes the mean from the scores' changes, which stay skewed.
 */
export function drawn(
  task: PairedRows,
  examples: number,
  how: 'as it is' | 'swapped' | 'centred',
): PairedRows {
  const shift = how === 'centred' ? meanFall(task.score) : 0;
  const draws = range(examples).map(() => ({
    at: Math.floor(random() * task.score.length),
    isSwapped: how !== 'as it is' && random() < 0.5,
    passage: passages++,
  }));
  const copy = (rows: PairedRow[], swaps: boolean, added: number): ScoredRow[] =>
    draws.map(({ at, isSwapped, passage }) => {
      const { base, run, answer } = rows[at];
      const [first, second] = swaps && isSwapped ? [run, base] : [base, run];
      return { passage, base: first, run: second + added, answer, tokens: task.score[at].tokens };
    });
  return {
    kind: task.kind,
    accuracy: task.accuracy.length === 0 ? [] : copy(task.accuracy, true, 0),
    score: copy(task.score, how === 'swapped', shift),
  };
}
