import type { MeasuredTask, Part } from '../analysis/measured-task.js';
import { shownKey, type SampleRow } from '../datasets/sample.js';
import { distinct, groupBy, range } from '../lists.js';
import { cellPerplexity } from '../scoring/grid.js';
import { methodsFor, type Calibration, type SelectionSpec } from './choices.js';
import { compareSelectors, hitsOf, judged, picksOf } from './compare-selectors.js';
import { ERROR_RATE, FIRST_ROUND, type Race } from './race.js';
import { selectionOf, type Contender, type Selection, type SelectorComparison } from './selection.js';
import { CRITERIA, evidenceOf } from './selectors.js';
import { raceWithTails, type Course } from './tails.js';

/** Limits the cost of comparing selectors: each such row is scored with every prompt that a selector chose. */
const MOST_JUDGING_ROWS = 40;

/** A part of the grid that a race reads next. */
export interface Step extends Part {
  /** All that the race may still read, this part included, unless a spike makes it start again. */
  atMost: Part[];
}

/** Yields each part of the grid before it reads it, so its caller can stop at the first that isn't stored. */
type Steps<Result> = Generator<Step, Result>;

/** A way to choose a prompt, and the prompt that it chose. */
interface ChosenPrompt extends Pick<Contender, 'choice' | 'calibration'> {
  prompt: number;
}

export function* racedSelection(measured: MeasuredTask, spec: SelectionSpec): Steps<Selection> {
  const order = racingOrder(measured.sample.rows);
  const candidates = judgingRows(measured.sample.rows, order);
  const { k, tolerance, by } = spec;
  const course = { prompts: measured.grid.prompts, rows: order, k, tolerance, hasTails: by === 'perplexity' };
  const legs = raceWithTails({ ...course, lossesOf: lossesOf(measured, spec) });
  let picks: ChosenPrompt[] | undefined;
  let leg = legs.next();
  for (; !leg.done; leg = legs.next()) {
    const { active, leader, ...part } = leg.value;
    const toJudge = distinct([leader, ...(picks ?? []).map(({ prompt }) => prompt)]);
    const atMost = [
      { rows: order, prompts: active },
      { rows: candidates, prompts: toJudge.filter((prompt) => !active.includes(prompt)) },
    ];
    yield { ...part, atMost };
    picks ??= candidates.length > 0 ? firstRoundPicks(measured, order, spec.calibration) : [];
  }
  const finish = leg.value;
  const { race, rows, extreme, scout, hasSpikes } = finish;
  const reached = race.reached.map((count, prompt) => (prompt === scout ? rows.length : count));
  const evidence = reached.map((count, prompt) => {
    const [own] = evidenceOf(measured, [prompt], rows.slice(0, count), spec.calibration);
    return extreme.length > 0
      ? { ...own, perplexity: new Float64Array(finish.lossesOf(prompt, count)) }
      : own;
  });
  const judging = candidates.filter(unseenIn(measured.sample.rows, extreme));
  const comparison = reached.every((count) => count === rows.length)
    ? compareSelectors(measured)
    : yield* roughComparison(measured, { order, rows, judging }, race, picks ?? []);
  const standings = { ranking: race.ranking, rows, evidence, extremeRows: extreme.length };
  const isExact = race.reached.every((count) => count === rows.length);
  return {
    ...selectionOf(measured, spec, standings, comparison),
    // The bound has been measured to hold only on perplexities without spikes.
    errorRate: isExact || (course.hasTails && !hasSpikes) ? ERROR_RATE : undefined,
    tails: { extremeRows: extreme.length, hasSpikes },
  };
}

function lossesOf(measured: MeasuredTask, { by, calibration }: SelectionSpec): Course['lossesOf'] {
  const { grid } = measured;
  return (prompt, rows) => {
    if (by === 'perplexity') return rows.map((row) => cellPerplexity(grid, row * grid.prompts + prompt));
    const [evidence] = evidenceOf(measured, [prompt], rows, calibration);
    return rows.map((_, at) => -CRITERIA[by](evidence, [at]));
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
  { order, rows, judging }: Record<'order' | 'rows' | 'judging', number[]>,
  race: Race,
  picks: ChosenPrompt[],
): Steps<SelectorComparison | null> {
  if (judging.length === 0) return null;
  const choosing = order.slice(0, FIRST_ROUND);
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
