// A race that looks for the rare, large losses which its first rows would miss.
import { median, sum } from 'simple-statistics';
import type { Part } from '../analysis/measured-task.js';
import { lowest, range } from '../lists.js';
import { FIRST_ROUND, Race } from './race.js';

/** A row is extreme where the scout's loss is this many times its median. */
const EXTREME = 4;
/** A cell is a spike where its loss is this many times what its row and its prompt predict. */
const SPIKE = 3;

export interface Course {
  prompts: number;
  /** In a fair order. */
  rows: number[];
  k: number;
  tolerance?: number;
  lossesOf: (prompt: number, rows: number[]) => number[];
  /** Whether losses are positive and have no upper limit, as perplexities are. */
  hasTails: boolean;
}

/** A part of the grid that is read next, with the prompts that still run and the one that leads them. */
export interface Leg extends Part {
  active: number[];
  leader: number;
}

export interface Finish {
  race: Race;
  /** Those that the race ran on, in its order. */
  rows: number[];
  /** The other rows, which every prompt was scored on. */
  extreme: number[];
  /** The prompt that was scored on every row to find them. */
  scout?: number;
  hasSpikes: boolean;
  /** A prompt's losses on the first `count` of `rows`. Their mean estimates that over all rows, extreme ones too. */
  lossesOf: (prompt: number, count: number) => number[];
}

/**
 * A few garbled rows can hold most of a mean perplexity, and no test on other rows can tell. So the first round's leader
 * scouts every row, and those that it finds extreme count in full for every prompt. Spikes of single cells can't be
 * found so. Once one shows, the race starts again, and every test allows for another.
 */
export function* raceWithTails(course: Course): Generator<Leg, Finish> {
  const { prompts, k, tolerance } = course;
  const { scout, extreme } = yield* survey(course);
  const apart = new Set(extreme);
  const rows = course.rows.filter((row) => !apart.has(row));
  const lossesOf = (prompt: number, count: number): number[] => {
    const losses = course.lossesOf(prompt, rows.slice(0, count));
    if (extreme.length === 0) return losses;
    const known = sum(course.lossesOf(prompt, extreme));
    return losses.map((loss) => (loss * rows.length + known) / course.rows.length);
  };

  let spike = 0;
  let race = new Race(prompts, rows.length, k, tolerance);
  while (race.active.length > 0) {
    const { active } = race;
    const seen = rows.slice(0, race.rows);
    yield { rows: seen, prompts: active, active, leader: race.ranking[0] };
    const found = scout === undefined ? 0 : largestSpike(course, active, seen, { scout, extreme });
    if (found > spike) race = new Race(prompts, rows.length, k, tolerance, (spike = found));
    else race.finishRound(lossesOf);
  }
  return { race, rows, extreme, scout, hasSpikes: spike > 0, lossesOf };
}

function* survey(course: Course): Generator<Leg, Pick<Finish, 'scout' | 'extreme'>> {
  const { rows, lossesOf } = course;
  if (!course.hasTails || course.prompts < 2 || rows.length <= FIRST_ROUND) return { extreme: [] };
  const [active, first] = [range(course.prompts), rows.slice(0, FIRST_ROUND)];
  yield { rows: first, prompts: active, active, leader: 0 };
  const [scout] = lowest(
    active.map((prompt) => sum(lossesOf(prompt, first))),
    1,
  );
  yield { rows, prompts: [scout], active, leader: scout };
  const losses = lossesOf(scout, rows);
  const limit = EXTREME * median(losses);
  const extreme = rows.filter((_, at) => losses[at] > limit);
  if (extreme.length > 0) yield { rows: extreme, prompts: active, active, leader: scout };
  return { scout, extreme };
}

/**
 * By how many times a usual loss the largest spike exceeds one, or 0. Prompts differ widely on an extreme row, so
 * there only the scout's cell can be a spike.
 */
function largestSpike(
  { lossesOf }: Course,
  prompts: number[],
  rows: number[],
  { scout, extreme }: { scout: number; extreme: number[] },
): number {
  const losses = prompts.map((prompt) => lossesOf(prompt, [...rows, ...extreme]));
  // The lower median, so that of two prompts the other one sets the row's level.
  const levels = losses[0].map(
    (_, at) => Float64Array.from(losses, (own) => own[at]).sort()[Math.floor((prompts.length - 1) / 2)],
  );
  const largest = losses.reduce((most, own, index) => {
    const ratios = own.map((loss, at) => loss / levels[at]);
    const usual = median(ratios.slice(0, rows.length));
    const counted = prompts[index] === scout ? ratios : ratios.slice(0, rows.length);
    return counted.reduce((more, ratio) => Math.max(more, ratio / usual), most);
  }, 0);
  return largest > SPIKE ? largest - 1 : 0;
}
