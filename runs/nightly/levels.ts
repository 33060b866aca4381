// What a schedule's history adds to a night's comparison: the best levels, and the usual movement.
import { describeResult, taskName, type Measure } from '../../lib/analysis/results.js';
import type { Unjudged } from '../../lib/comparison/compare-result.js';
import type { ComparisonRules } from '../../lib/comparison/comparison.js';
import { sizeOf, unitOf } from '../../lib/comparison/evidence.js';
import { isPastLimit } from '../../lib/comparison/verdict.js';
import { distinct, groupBy, isPresent, sumOf } from '../../lib/lists.js';
import { isSame, type FinishedRun } from '../results/compare.js';
import type { MeasuredNight } from './history.js';
import type { NightResult } from './night.js';

const MEASURES: Measure[] = ['accuracy', 'score'];
/** The same weights may score this much otherwise on another day, as a share. */
const JITTER = 1e-4;

/** One checkpoint's result, with the latest run that has it. */
interface Mark extends NightResult {
  run: string;
  /** Its run is there, and no later night has been accepted. */
  canBeLevel: boolean;
}

/** One of tonight's results, and the same model's or training's earlier ones on the same rows, the oldest first. */
export interface Course {
  now: NightResult;
  marks: Mark[];
}

/** A checkpoint that tonight's is to be compared with. */
export interface Level {
  run: string;
  baseModel: string;
  model: string;
  /** The names of the tasks on which it is the best. Absent where it is so over all of them together. */
  tasks?: string[];
}

export const checkpointName = ({ checkpoint, model }: NightResult): string => checkpoint ?? model;

/** `past` has the nights that count, the oldest first. */
export function coursesOf(past: MeasuredNight[], tonight: MeasuredNight): Course[] {
  const keyOf = (result: NightResult): string => `${describeResult(result)} ${result.setup}`;
  const courses = new Map(tonight.results.map((now): [string, Course] => [keyOf(now), { now, marks: [] }]));
  for (const night of [...past, tonight]) {
    const { run, removed, accepted, earlier, results } = night;
    for (const result of night === tonight ? earlier : [...earlier, ...results]) {
      const { marks } = courses.get(keyOf(result)) ?? {};
      if (!marks) continue;
      // A glob's old checkpoints come again every night.
      const known = (result.checkpoint ? marks : marks.slice(-1)).find((mark) => isRepeat(mark, result));
      const mark = known ?? { ...result, run, canBeLevel: !removed };
      if (!known) marks.push(mark);
      else if (!removed) known.run = run;
      if (!accepted || !results.includes(result)) continue;
      for (const other of marks) other.canBeLevel = other === mark && !removed;
    }
  }
  return [...courses.values()];
}

function isRepeat(a: NightResult, b: NightResult): boolean {
  const [before, after] = [a.score ?? 0, b.score ?? 0];
  return (
    a.checkpoint === b.checkpoint &&
    a.revision === b.revision &&
    Math.abs(before - after) <= JITTER * Math.abs(before)
  );
}

/** Whether a result's means fell past the limit. Only its rows can tell whether chance explains that. */
export function hasFallen(
  from: NightResult,
  to: NightResult,
  { run }: FinishedRun,
  maxDrop: number,
): boolean {
  const { kind = 'word' } = run.spec.tasks.find(({ name }) => name === to.task) ?? {};
  const sizes = [
    (from.accuracy ?? NaN) - (to.accuracy ?? NaN),
    sizeOf(kind, ((from.score ?? NaN) - (to.score ?? NaN)) / unitOf(kind, from.score ?? NaN)),
  ];
  return sizes.some((size) => isPastLimit(size, maxDrop));
}

export function courseOf(courses: Course[], result: Parameters<typeof isSame>[0]): Course | undefined {
  return courses.find(({ now }) => isSame({ ...now, model: checkpointName(now) }, result));
}

/** Gives a result's evidence its earlier values. */
export function withHistory(result: Unjudged, courses: Course[]): Unjudged {
  const { marks = [] } = courseOf(courses, result) ?? {};
  const evidence = result.evidence.map((own) => ({
    ...own,
    history: marks.flatMap((mark) => mark[own.measure] ?? []).map((value) => value / own.unit),
  }));
  return { ...result, evidence };
}

/** Of equals, the latest. */
function bestOf<T>(items: T[], valueOf: (item: T) => number | null): T | undefined {
  const valued = items.filter((item) => valueOf(item) !== null);
  const most = Math.max(...valued.map((item) => Number(valueOf(item))));
  return valued.findLast((item) => valueOf(item) === most);
}

const placeOf = (mark: Mark): string => `${mark.run} ${checkpointName(mark)}`;

/** For each measure, one model's best checkpoint on each task, and its best over them all. Each is its marks. */
function bestMarks(courses: Course[]): { ofTasks: Mark[][]; overall: Mark[][] } {
  const open = courses.map(({ marks }) => marks.filter(({ canBeLevel }) => canBeLevel));
  const ofTasks = open.flatMap((marks) =>
    MEASURES.flatMap((measure) => bestOf(marks, (mark) => mark[measure]) ?? []),
  );
  const whole = groupBy(open.flat(), placeOf).filter(({ length }) => length === courses.length && length > 1);
  const total = (measure: Measure) => (marks: Mark[]) => {
    const values = marks.map((mark, task) => {
      const [value, now] = [mark[measure], courses[task].now[measure]];
      return value === null || now === null ? null : value / Math.max(1, Math.abs(now));
    });
    return values.some(isPresent) ? sumOf(values, Number) : null;
  };
  return {
    ofTasks: groupBy(ofTasks, placeOf),
    overall: distinct(MEASURES.map((measure) => bestOf(whole, total(measure)))).filter(isPresent),
  };
}

const byModel = (courses: Course[]): Course[][] => groupBy(courses, ({ now }) => now.model);

/**
 * The best levels that tonight has fallen from, leaving out the checkpoints that it has met in `compared`. `rivals` is
 * how many they were picked from.
 */
export function levelsOf(
  courses: Course[],
  own: FinishedRun,
  compared: Unjudged[],
  { maxDrop }: ComparisonRules,
): { levels: Level[]; rivals: number } {
  const courseFor = new Map(courses.flatMap((course) => course.marks.map((mark) => [mark, course] as const)));
  const isMet = (mark: Mark): boolean => {
    const course = courseFor.get(mark) as Course;
    return (
      (mark.checkpoint !== undefined || mark === course.marks.at(-1)) &&
      compared.some(
        (result) =>
          result.baseModel === checkpointName(mark) &&
          result.baseRevision === mark.revision &&
          courseOf([course], result),
      )
    );
  };
  const isAbove = (mark: Mark): boolean =>
    hasFallen(mark, (courseFor.get(mark) as Course).now, own, maxDrop) && !isMet(mark);
  const levels = byModel(courses).flatMap((ofModel) => {
    const { ofTasks, overall } = bestMarks(ofModel);
    const levelAt = ([mark]: Mark[]): Level => ({
      run: mark.run,
      baseModel: checkpointName(mark),
      model: checkpointName(ofModel[0].now),
    });
    const whole = overall.filter((marks) => marks.some(isAbove));
    const picked = ofTasks
      .map((marks) => marks.filter(isAbove))
      .filter(([mark]) => mark && !whole.some(([other]) => placeOf(other) === placeOf(mark)));
    return [
      ...whole.map(levelAt),
      ...picked.map((marks) => ({ ...levelAt(marks), tasks: marks.map(taskName) })),
    ];
  });
  const rivals = courses.map(({ marks }) => marks.filter((mark) => mark.canBeLevel && !isMet(mark)).length);
  return { levels, rivals: Math.max(0, ...rivals) };
}

/** The earlier runs that hold a best level once tonight counts too. */
export function runsWithLevels(courses: Course[], tonight: string): string[] {
  const after = courses.map(({ now, marks }) => ({
    now,
    marks: [...marks, { ...now, run: tonight, canBeLevel: true }],
  }));
  const marks = byModel(after).flatMap((own) => Object.values(bestMarks(own)).flat(2));
  return distinct(marks.map(({ run }) => run))
    .filter((run) => run !== tonight)
    .sort();
}
