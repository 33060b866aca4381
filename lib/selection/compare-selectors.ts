import type { MeasuredTask } from '../analysis/measured-task.js';
import type { Interval } from '../analysis/results.js';
import { isRight, shownKey } from '../datasets/sample.js';
import { choosePrompts } from '../ensemble/choose-prompts.js';
import { fitEnsemble } from '../ensemble/fit-ensemble.js';
import { applyFit } from '../ensemble/fit.js';
import { sampleSizes } from '../ensemble/pool.js';
import { distinct, highest, range, sumOf } from '../lists.js';
import { gridPart, likeliest } from '../scoring/grid.js';
import { answersOf } from './answers.js';
import { methodsFor, usesContentFree, type Calibration } from './choices.js';
import type { Contender, SelectorComparison } from './selection.js';
import { criterionValues, evidenceOf } from './selectors.js';

const Z_95 = 1.959963984540054;

/** Rows that choose, on which every prompt is scored, and rows with other texts that judge the choice. */
export interface Fold {
  choosing: number[];
  judging: number[];
}

/** The prompt that each selector picks, for the selectors that suit the task. */
export function picksOf(measured: MeasuredTask, rows: number[], calibration: Calibration): number[] {
  const { selectors } = methodsFor(measured.kind, measured.prompts, measured.model);
  const evidence = evidenceOf(measured, range(measured.grid.prompts), rows, calibration);
  return selectors.map((by) => highest(criterionValues(evidence, by), 1)[0]);
}

/** How many of the labelled rows of each fold's judging part a prompt gets right. It must be scored on `rows`. */
export function hitsOf(
  measured: MeasuredTask,
  prompt: number,
  folds: Fold[],
  calibration: Calibration,
): number[] {
  const rows = [...folds[0].judging, ...folds[0].choosing];
  const { label } = answersOf(measured, prompt, rows, calibration);
  const right = new Uint8Array(measured.grid.examples);
  rows.forEach((row, index) => (right[row] = Number(isRight(measured.sample.rows[row], label[index]))));
  return folds.map(({ judging }) => sumOf(judging, (row) => right[row]));
}

/** An accuracy with its 95% Wilson interval. */
export function judged(hits: number, rows: number): Pick<Contender, 'accuracy' | 'interval'> {
  const accuracy = hits / rows;
  const centre = hits + Z_95 ** 2 / 2;
  const reach = Z_95 * Math.sqrt(hits * (1 - accuracy) + Z_95 ** 2 / 4);
  const bound = (side: number) => Math.min(1, Math.max(0, (centre + side * reach) / (rows + Z_95 ** 2)));
  return { accuracy, interval: [bound(-1), bound(1)] satisfies Interval };
}

/**
 * Compares the selectors on a whole grid. Each half of the rows chooses the prompt that answers the other half, so
 * every labelled row judges once, and never a choice that it had a part in. Null where there is nothing to judge.
 */
export function compareSelectors(measured: MeasuredTask): SelectorComparison | null {
  const { sample, prompts, contentFree } = measured;
  const judgedRows = sample.rows.filter(({ gold }) => gold !== undefined).length;
  const [even, odd] = halves(sample.rows.map(shownKey));
  if (judgedRows === 0 || odd.length === 0 || prompts.length < 2) return null;
  const folds = [
    { choosing: even, judging: odd },
    { choosing: odd, judging: even },
  ];
  const pool = range(prompts.length);
  const seeds = pool.filter((prompt) => prompts[prompt].step === 0);

  const { selectors, calibrations } = methodsFor(measured.kind, prompts, measured.model);
  const possible = calibrations.filter((calibration) => contentFree || !usesContentFree(calibration));
  const combined =
    measured.kind === 'classification' ? [sumOf(folds, (fold) => ensembleHits(measured, fold))] : [];
  const contenders = possible.flatMap((calibration): Contender[] => {
    const hits = pool.map((prompt) => hitsOf(measured, prompt, folds, calibration));
    const totals = hits.map(([first, second]) => first + second);
    const picks = folds.map(({ choosing }) => picksOf(measured, choosing, calibration));
    const contender = (choice: Contender['choice'], count: number, chosen?: number[]): Contender => ({
      choice,
      calibration,
      ...judged(count, judgedRows),
      prompts: chosen,
    });
    const meanOver = (group: number[]) => sumOf(group, (prompt) => totals[prompt]) / group.length;
    const chooser = (choice: Contender['choice'], [first, second]: number[]) =>
      contender(choice, hits[first][0] + hits[second][1], [first, second]);
    // Hindsight may choose a prompt for each fold, as a selector may, or a selector could beat it.
    const best = folds.map(
      (_, fold) =>
        highest(
          hits.map((own) => own[fold]),
          1,
        )[0],
    );
    return [
      ...selectors.map((by, index) =>
        chooser(
          by,
          picks.map((own) => own[index]),
        ),
      ),
      ...combined.map((count) => contender('ensemble', count)),
      contender('average', meanOver(pool)),
      ...(seeds.length > 0 ? [contender('seeds', meanOver(seeds))] : []),
      chooser('best', best),
    ];
  });
  return { choosingRows: Math.floor(sample.rows.length / 2), judgedRows, contenders };
}

/** Learns an ensemble on the choosing rows by the steps of `predict`, and counts the judging rows that it gets right. */
function ensembleHits({ grid, sample, contentFree }: MeasuredTask, { choosing, judging }: Fold): number {
  const learning = [...new Map(choosing.map((row) => [shownKey(sample.rows[row]), row])).values()];
  const { trying, fitting } = sampleSizes(grid.labels);
  const kept = choosePrompts(gridPart(grid, learning.slice(0, trying), range(grid.prompts)));
  const blank = contentFree && gridPart(contentFree, range(contentFree.examples), kept);
  const fit = fitEnsemble(gridPart(grid, learning.slice(0, fitting), kept), [], blank);
  const probabilities = applyFit(fit, gridPart(grid, judging, kept));
  return judging.filter((row, at) => likeliest(probabilities, at, grid.labels) === sample.rows[row].gold)
    .length;
}

/** Distinct examples go to the two halves in turn, and the repeats of one stay together. */
function halves(inputs: string[]): number[][] {
  const sides = new Map(distinct(inputs).map((input, index) => [input, index % 2]));
  return [0, 1].map((side) => range(inputs.length).filter((row) => sides.get(inputs[row]) === side));
}
