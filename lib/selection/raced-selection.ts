import type { MeasuredTask, Part } from '../analysis/measured-task.js';
import { shownKey, type SampleRow } from '../datasets/sample.js';
import { distinct, range } from '../lists.js';
import type { Grids } from './answers.js';
import { methodsFor, type Calibration, type SelectionSpec } from './choices.js';
import { compareSelectors, hitsOf, judged, picksOf } from './compare-selectors.js';
import { ERROR_RATE, FIRST_ROUND, Race, type Losses } from './race.js';
import { selectionOf, type Contender, type Selection, type SelectorComparison } from './selection.js';
import { CRITERIA, evidenceOf } from './selectors.js';

/** Limits the cost of comparing selectors: each such row is scored with every prompt that a selector chose. */
const MOST_JUDGING_ROWS = 40;

/** Yields each part of the grid before it reads it, so its caller can stop at the first that isn't stored. */
type Steps<Result> = Generator<Part, Result>;

export function* racedSelection(measured: MeasuredTask, spec: SelectionSpec): Steps<Selection> {
  const rows = racingOrder(measured.sample.rows);
  const race = new Race(measured.grid.prompts, rows.length, spec.k);
  while (race.active.length > 0) {
    yield { rows: rows.slice(0, race.rows), prompts: race.active };
    race.finishRound(lossesOf(measured, rows, spec));
  }
  const evidence = race.reached.map(
    (reached, prompt) => evidenceOf(measured, [prompt], rows.slice(0, reached), spec.calibration)[0],
  );
  const comparison = race.reached.every((reached) => reached === rows.length)
    ? compareSelectors(measured)
    : yield* roughComparison(measured, rows, race, spec.calibration);
  const selection = selectionOf(measured, spec, { ranking: race.ranking, rows, evidence }, comparison);
  return { ...selection, errorRate: ERROR_RATE };
}

export function lossesOf(
  grids: Grids,
  rows: number[],
  { by, calibration }: Pick<SelectionSpec, 'by' | 'calibration'>,
): Losses {
  return (prompt, count) => {
    const [evidence] = evidenceOf(grids, [prompt], rows.slice(0, count), calibration);
    return range(count).map((row) => -CRITERIA[by](evidence, [row]));
  };
}

/** A sample begins with its labelled rows, which may be unlike the rest. Spread evenly, every prefix is a fair draw. */
export function racingOrder(rows: SampleRow[]): number[] {
  const labelled = rows.filter(({ gold, target }) => (gold ?? target) !== undefined).length;
  const position = (row: number) =>
    row < labelled ? (row + 0.5) / labelled : (row - labelled + 0.5) / (rows.length - labelled);
  return range(rows.length).sort((a, b) => position(a) - position(b));
}

/**
 * Compares the selectors after a race. They choose on the first round's rows, the only ones that every prompt was
 * scored on: choosing among the survivors would give them the race's result for free. Their choices are judged on the
 * last labelled rows, which the race is least likely to have seen.
 */
function* roughComparison(
  measured: MeasuredTask,
  rows: number[],
  race: Race,
  asked: Calibration,
): Steps<SelectorComparison | null> {
  const sample = measured.sample.rows;
  const unseenAfter = (count: number) => {
    const seen = new Set(rows.slice(0, count).map((row) => shownKey(sample[row])));
    return (row: number) => !seen.has(shownKey(sample[row]));
  };
  const choosing = rows.slice(0, FIRST_ROUND);
  const judging = rows
    .filter((row) => sample[row].gold !== undefined)
    .filter(unseenAfter(FIRST_ROUND))
    .slice(-MOST_JUDGING_ROWS);
  if (judging.length === 0) return null;

  const [winner] = race.ranking;
  const winnerIsBlind = judging.every(unseenAfter(race.reached[winner]));
  const { selectors, calibrations: suitable } = methodsFor(measured.kind, measured.prompts, measured.model);
  const calibrations = suitable.filter(
    (name) => name === 'none' || name === (asked === 'none' ? 'cbm' : asked),
  );
  const choices = calibrations.flatMap((calibration) => [
    ...(winnerIsBlind ? [{ choice: 'raced' as const, calibration, prompt: winner }] : []),
    ...picksOf(measured, choosing, calibration).map((prompt, index) => ({
      choice: selectors[index],
      calibration,
      prompt,
    })),
  ]);
  yield { rows: judging, prompts: distinct(choices.map(({ prompt }) => prompt)).sort((a, b) => a - b) };
  const contenders = choices.map(({ prompt, ...choice }): Contender => {
    const [hits] = hitsOf(measured, prompt, [{ choosing, judging }], choice.calibration);
    return { ...choice, ...judged(hits, judging.length), prompts: [prompt] };
  });
  return { choosingRows: choosing.length, judgedRows: judging.length, contenders };
}
