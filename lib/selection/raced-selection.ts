import type { MeasuredTask, Part } from '../analysis/measured-task.js';
import { shownKey, type SampleRow } from '../datasets/sample.js';
import { distinct, groupBy, range } from '../lists.js';
import { methodsFor, type Calibration, type SelectionSpec } from './choices.js';
import { compareSelectors, hitsOf, judged, picksOf } from './compare-selectors.js';
import { ERROR_RATE, FIRST_ROUND, Race, type Losses } from './race.js';
import { selectionOf, type Contender, type Selection, type SelectorComparison } from './selection.js';
import { CRITERIA, evidenceOf } from './selectors.js';

/** Limits the cost of comparing selectors: each such row is scored with every prompt that a selector chose. */
const MOST_JUDGING_ROWS = 40;

/** A part of the grid that a race reads next. */
export interface Step extends Part {
  /** All that the race may still read, this part included. */
  atMost: Part[];
}

/** Yields each part of the grid before it reads it, so its caller can stop at the first that isn't stored. */
type Steps<Result> = Generator<Step, Result>;

/** A way to choose a prompt, and the prompt that it chose. */
interface ChosenPrompt extends Pick<Contender, 'choice' | 'calibration'> {
  prompt: number;
}

export function* racedSelection(measured: MeasuredTask, spec: SelectionSpec): Steps<Selection> {
  const rows = racingOrder(measured.sample.rows);
  const judging = judgingRows(measured.sample.rows, rows);
  const race = new Race(measured.grid.prompts, rows.length, spec.k, spec.tolerance);
  let picks: ChosenPrompt[] | undefined;
  while (race.active.length > 0) {
    const prompts = race.active;
    const toJudge = distinct([race.ranking[0], ...(picks ?? []).map(({ prompt }) => prompt)]);
    const atMost = [
      { rows, prompts },
      { rows: judging, prompts: toJudge.filter((prompt) => !prompts.includes(prompt)) },
    ];
    yield { rows: rows.slice(0, race.rows), prompts, atMost };
    race.finishRound(lossesOf(measured, rows, spec));
    picks ??= judging.length > 0 ? firstRoundPicks(measured, rows, spec.calibration) : [];
  }
  const evidence = race.reached.map(
    (reached, prompt) => evidenceOf(measured, [prompt], rows.slice(0, reached), spec.calibration)[0],
  );
  const comparison = race.reached.every((reached) => reached === rows.length)
    ? compareSelectors(measured)
    : yield* roughComparison(measured, { rows, judging }, race, picks ?? []);
  const selection = selectionOf(measured, spec, { ranking: race.ranking, rows, evidence }, comparison);
  return { ...selection, errorRate: ERROR_RATE };
}

function lossesOf(measured: MeasuredTask, rows: number[], { by, calibration }: SelectionSpec): Losses {
  return (prompt, count) => {
    const [evidence] = evidenceOf(measured, [prompt], rows.slice(0, count), calibration);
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

/** Tells whether a row's text is unlike that of every row in `seen`. */
function unseenIn(sample: SampleRow[], seen: number[]): (row: number) => boolean {
  const texts = new Set(seen.map((row) => shownKey(sample[row])));
  return (row) => !texts.has(shownKey(sample[row]));
}

/** The selectors are judged on the last labelled rows, which the race is least likely to see. */
function judgingRows(sample: SampleRow[], rows: number[]): number[] {
  return rows
    .filter((row) => sample[row].gold !== undefined)
    .filter(unseenIn(sample, rows.slice(0, FIRST_ROUND)))
    .slice(-MOST_JUDGING_ROWS);
}

/**
 * The selectors choose on the first round's rows, the only ones that every prompt is scored on. Choosing among the
 * survivors would give them the race's result for free.
 */
function firstRoundPicks(measured: MeasuredTask, rows: number[], asked: Calibration): ChosenPrompt[] {
  const { selectors, calibrations } = methodsFor(measured.kind, measured.prompts, measured.model);
  return calibrations
    .filter((name) => name === 'none' || name === (asked === 'none' ? 'cbm' : asked))
    .flatMap((calibration) =>
      picksOf(measured, rows.slice(0, FIRST_ROUND), calibration).map((prompt, index) => ({
        choice: selectors[index],
        calibration,
        prompt,
      })),
    );
}

/** Judges the selectors' picks after a race, and its winner too if the race never reached the judging rows. */
function* roughComparison(
  measured: MeasuredTask,
  { rows, judging }: { rows: number[]; judging: number[] },
  race: Race,
  picks: ChosenPrompt[],
): Steps<SelectorComparison | null> {
  if (judging.length === 0) return null;
  const choosing = rows.slice(0, FIRST_ROUND);
  const [winner] = race.ranking;
  const winnerIsBlind = judging.every(unseenIn(measured.sample.rows, rows.slice(0, race.reached[winner])));
  const choices = groupBy(picks, ({ calibration }) => calibration).flatMap((own): ChosenPrompt[] =>
    winnerIsBlind ? [{ choice: 'raced', calibration: own[0].calibration, prompt: winner }, ...own] : own,
  );
  const part = {
    rows: judging,
    prompts: distinct(choices.map(({ prompt }) => prompt)).sort((a, b) => a - b),
  };
  yield { ...part, atMost: [part] };
  const contenders = choices.map(({ prompt, ...choice }): Contender => {
    const [hits] = hitsOf(measured, prompt, [{ choosing, judging }], choice.calibration);
    return { ...choice, ...judged(hits, judging.length), prompts: [prompt] };
  });
  return { choosingRows: choosing.length, judgedRows: judging.length, contenders };
}
