import type { MeasuredTask } from '../analysis/measured-task.js';
import type { SampleRow } from '../datasets/sample-types.js';
import { distinct, places } from '../lists.js';
import type { Part } from '../runs/parts.js';
import type { Grids } from './answers.js';
import { SELECTOR_NAMES, type Calibration, type SelectionSpec } from './choices.js';
import { selectionOf } from './choose.js';
import { compareSelectors, hitsOf, judged, picksOf } from './compare-selectors.js';
import { FIRST_ROUND, Race, type Losses } from './race.js';
import type { SelectorComparison, Contender, Selection } from './selection.js';
import { evidenceOf, MERITS } from './selectors.js';

/** Each costs a cell for every prompt that some selector chose. */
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
  return selectionOf(measured, spec, { ranking: race.ranking, rows, evidence }, comparison);
}

export function lossesOf(
  grids: Grids,
  rows: number[],
  { by, calibration }: Pick<SelectionSpec, 'by' | 'calibration'>,
): Losses {
  return (prompt, count) => {
    const [evidence] = evidenceOf(grids, [prompt], rows.slice(0, count), calibration);
    return places(count).map((row) => -MERITS[by](evidence, [row]));
  };
}

/** A sample begins with its labelled rows, which may be unlike the rest. Spread evenly, every prefix is a fair draw. */
export function racingOrder(rows: SampleRow[]): number[] {
  const labelled = rows.filter(({ gold, target }) => (gold ?? target) !== undefined).length;
  const position = (row: number) =>
    row < labelled ? (row + 0.5) / labelled : (row - labelled + 0.5) / (rows.length - labelled);
  return places(rows.length).sort((a, b) => position(a) - position(b));
}

/**
 * Only the first round has every prompt, so there the selectors choose. Choosing among the race's survivors would
 * lend them the race's knowledge. The last labelled rows judge, which the race is least likely to have reached.
 */
function* roughComparison(
  measured: MeasuredTask,
  rows: number[],
  race: Race,
  asked: Calibration,
): Steps<SelectorComparison | null> {
  const sample = measured.sample.rows;
  const unseenAfter = (count: number) => {
    const seen = new Set(rows.slice(0, count).map((row) => sample[row].input));
    return (row: number) => !seen.has(sample[row].input);
  };
  const choosing = rows.slice(0, FIRST_ROUND);
  const judging = rows
    .filter((row) => sample[row].gold !== undefined)
    .filter(unseenAfter(FIRST_ROUND))
    .slice(-MOST_JUDGING_ROWS);
  if (judging.length === 0) return null;

  const [winner] = race.ranking;
  const winnerIsBlind = judging.every(unseenAfter(race.reached[winner]));
  const calibrations: Calibration[] = ['none', asked === 'none' ? 'cbm' : asked];
  const choices = calibrations.flatMap((calibration) => [
    ...(winnerIsBlind ? [{ choice: 'raced' as const, calibration, prompt: winner }] : []),
    ...picksOf(measured, choosing, calibration).map((prompt, place) => ({
      choice: SELECTOR_NAMES[place],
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
