// Files with equal and unequal classes, labelled by the steps of `predict` from scores that are stored.
import { randomLcg } from 'd3-random';
import { mean, shuffle } from 'simple-statistics';
import { choosePrompts } from '../../lib/ensemble/choose-prompts.js';
import { fitEnsemble } from '../../lib/ensemble/fit-ensemble.js';
import { applyFit } from '../../lib/ensemble/fit.js';
import { sampleSizes } from '../../lib/ensemble/pool.js';
import { distinct, range } from '../../lib/lists.js';
import { emptyGrid, gridPart, likeliest, type Grid } from '../../lib/scoring/grid.js';

export const MIXES = ['equal', 'skewed', 'single'] as const;
export type Mix = (typeof MIXES)[number];

/** The whole pool's scores, as rows × prompts × labels. */
export interface Scores {
  golds: number[];
  rows: number[][][];
  neutral: number[][][];
}

/**
 * Each file's rows, in random order. There is one with equal classes. Each class that has nearly the most rows leads a
 * `skewed` file, in which it has 80% and the others take turns, and is a `single` file by itself.
 */
export function filesOf(golds: number[], mix: Mix): number[][] {
  const random = randomLcg(0.5);
  const classes = range(distinct(golds).length).map((label) =>
    range(golds.length).filter((row) => golds[row] === label),
  );
  const sizes = classes.map(({ length }) => length);
  if (mix === 'equal')
    return [
      shuffle(
        classes.flatMap((rows) => rows.slice(0, Math.min(...sizes))),
        random,
      ),
    ];
  return classes
    .filter(({ length }) => length >= 0.8 * Math.max(...sizes))
    .map((lead) => {
      const others = shuffle(
        classes.filter((rows) => rows !== lead),
        random,
      );
      const inTurn = range(lead.length).flatMap((at) => others.flatMap((rows) => rows[at] ?? []));
      return shuffle([...lead, ...inTurn.slice(0, mix === 'skewed' ? lead.length / 4 : 0)], random);
    });
}

export function gridOf(scores: number[][][]): Grid {
  const grid = emptyGrid(scores.length, scores[0].length, scores[0][0].length);
  grid.labelLogprobs.set(scores.flat(2));
  return grid;
}

export interface Replayed {
  answers: number[];
  /** Means over the rows that were not learnt from. */
  accuracy: number;
  confidence: number;
  agreement: number;
}

/** Labels a file, with its first `labelled` rows as those of `--train`. */
export function replay({ golds, rows, neutral }: Scores, file: number[], labelled = 0): Replayed {
  const whole = gridOf(file.map((row) => rows[row]));
  const known = file.slice(0, labelled).map((row) => golds[row]);
  const trial = range(Math.min(file.length, sampleSizes(whole.labels).trying));
  const kept = choosePrompts(gridPart(whole, trial, range(whole.prompts)), known);
  const grid = gridPart(whole, range(file.length), kept);
  const fit = fitEnsemble(grid, known, gridPart(gridOf(neutral), range(neutral.length), kept));
  const probabilities = applyFit(fit, grid);
  const answers = file.map((_, at) => likeliest(probabilities, at, grid.labels));
  const judged = range(file.length).slice(labelled);
  return {
    answers,
    accuracy: mean(judged.map((at) => Number(answers[at] === golds[file[at]]))),
    confidence: mean(judged.map((at) => probabilities[at * grid.labels + answers[at]])),
    agreement: fit.agreement ?? 0,
  };
}
