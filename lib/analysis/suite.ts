// Averages over tasks: the harness's groups, and one suite of all that a model was given.
import type { Group } from '../config/metrics.js';
import { distinct, groupBy, isPresent, range, sumOf } from '../lists.js';
import { metricsFrom } from './metrics.js';
import type { AnalysedTask, Draws, GroupResult, ResultName, SuiteResult, TaskAnalysis } from './results.js';
import { percentileInterval } from './statistics.js';
import { withoutEarlierCheckpoints } from './training.js';

/** Resamples of fewer rows make a gap look surer than it is. */
const FEWEST_ROWS = 20;

type Values = Draws['values'];

/** The mean of each number over the parts that have it. Tasks have rows of their own, so their resamples are independent. */
function meanOf(parts: Draws[], weightOf: (name: string, part: Draws) => number = () => 1): Draws {
  const names = distinct(parts.flatMap(({ values }) => Object.keys(values)));
  const mean = (read: (part: Draws) => Values): Values =>
    Object.fromEntries(
      names.map((name) => {
        const having = parts.filter(({ values }) => values[name] !== undefined);
        const total = sumOf(having, (part) => weightOf(name, part));
        return [name, sumOf(having, (part) => weightOf(name, part) * (read(part)[name] ?? NaN)) / total];
      }),
    );
  const count = Math.max(...parts.map(({ resampled }) => resampled.length));
  return {
    values: mean(({ values }) => values),
    // A task of one row has no resamples, and stays as it is.
    resampled: range(count).map((draw) => mean(({ resampled, values }) => resampled.at(draw) ?? values)),
    rows: sumOf(parts, ({ rows }) => rows),
  };
}

/** What a group doesn't list is averaged as its accuracy is, or else as its first metric. */
function groupMean({ metrics }: Group, parts: Draws[]): Draws {
  const ruleOf = (name: string) => metrics.find((own) => own.name === name);
  const usual = (ruleOf('acc') ?? metrics.at(0))?.bySize ?? true;
  return meanOf(parts, (name, { rows }) => ((ruleOf(name)?.bySize ?? usual) ? rows : 1));
}

function drawsOf(tasks: AnalysedTask[]): Draws[] {
  return tasks.map(({ draws }) => draws).filter(isPresent);
}

/** Only of the groups whose tasks are all finished. */
export function groupResults(groups: Group[], tasks: AnalysedTask[]): GroupResult[] {
  return groupBy(tasks, ({ result }) => result.model).flatMap((ofModel) =>
    groups.flatMap((group) => {
      const within = ofModel.filter(({ result }) => group.tasks.includes(result.task));
      return groupBy(within, ({ result }) => result.seed).flatMap((members): GroupResult[] => {
        const parts = drawsOf(members);
        if (parts.length < group.tasks.length) return [];
        const { model, seed, series, trainingStep } = members[0].result;
        // A task that computes a metric in its own way has none here, and the others' mean is not the group's.
        const isWhole = (name: string): boolean =>
          members.every(({ result }) => !result.lmEval?.leftOut?.includes(name));
        const names = group.metrics.map(({ name }) => name).filter(isWhole);
        const mean = groupMean(group, parts);
        const { name, children } = group;
        const facts = {
          model,
          name,
          seed,
          series,
          trainingStep,
          children,
          tasks: group.tasks,
          examples: mean.rows,
        };
        return [{ ...facts, ...metricsFrom(names, mean) }];
      });
    }),
  );
}

/** Only of the models that lack no result, since a mean over other tasks would not compare. */
export function suiteResults(groups: Group[], tasks: AnalysedTask[], missing: ResultName[]): SuiteResult[] {
  const outermost = groups.filter(({ name }) => !groups.some(({ children }) => children.includes(name)));
  const groupOf = (task: string): Group | undefined => outermost.find((group) => group.tasks.includes(task));
  const unitOf = ({ result }: AnalysedTask): string => groupOf(result.task)?.name ?? result.task;
  const suites = groupBy(tasks, ({ result }) => result.model).flatMap((own): DrawnSuite[] => {
    const { model, series, trainingStep, parameters } = own[0].result;
    const labelled = own.filter(({ draws }) => draws);
    if (labelled.length === 0 || missing.some((name) => name.model === model)) return [];
    const units = groupBy(labelled, unitOf);
    const mean = meanOf(
      units.map((unit) => {
        const group = groupOf(unit[0].result.task);
        const { values, resampled, rows } = group
          ? groupMean(group, drawsOf(unit).map(ofSuite))
          : meanOf(drawsOf(unit).map(ofSuite));
        return { values: centred(values), resampled: resampled.map(centred), rows };
      }),
    );
    const { metrics, metricIntervals, bitsPerByte, bitsPerByteInterval } = metricsFrom(['centred'], mean);
    const accuracy = { accuracy: metrics.centred ?? null, accuracyInterval: metricIntervals.centred };
    const tasks = units.map(([first]) => unitOf(first));
    const suite = { model, series, trainingStep, tasks, ...accuracy, bitsPerByte, bitsPerByteInterval };
    return [{ ...suite, parameters, suite, draws: mean }];
  });
  return withGaps(suites);
}

interface DrawnSuite extends Pick<TaskAnalysis, 'model' | 'series' | 'trainingStep' | 'parameters'> {
  suite: SuiteResult;
  draws: Draws;
}

/** Every model's rows were resampled alike, so the draws of a gap are paired. */
function withGaps(all: DrawnSuite[]): SuiteResult[] {
  const rivals = withoutEarlierCheckpoints(all);
  const byAccuracy = rivals.every(({ suite }) => suite.accuracy !== null);
  const merit = ({ centred, bitsPerByte }: Values): number =>
    byAccuracy ? Number(centred) : -Number(bitsPerByte);
  const [best] = rivals.toSorted((a, b) => merit(b.draws.values) - merit(a.draws.values));
  return all.map((own) => {
    const value = merit(best.draws.values) - merit(own.draws.values);
    if (own === best || !rivals.includes(own) || !Number.isFinite(value)) return own.suite;
    const gaps = own.draws.resampled.map(
      (draw, at) => merit(best.draws.resampled.at(at) ?? {}) - merit(draw),
    );
    const isSound = own.draws.rows >= FEWEST_ROWS && gaps.length > 0 && gaps.every(Number.isFinite);
    return {
      ...own.suite,
      behind: { model: best.model, value, ...(isSound && { interval: percentileInterval(gaps) }) },
    };
  });
}

/** Only what the suite needs. Chance counts only beside an accuracy. */
function ofSuite({ values, resampled, rows }: Draws): Draws {
  const pick = ({ acc, chance, bitsPerByte }: Values): Values => ({
    bitsPerByte,
    ...(acc !== undefined && { acc, chance }),
  });
  return { values: pick(values), resampled: resampled.map(pick), rows };
}

function centred({ acc, chance = 0, bitsPerByte }: Values): Values {
  return { bitsPerByte, ...(acc !== undefined && chance < 1 && { centred: (acc - chance) / (1 - chance) }) };
}
