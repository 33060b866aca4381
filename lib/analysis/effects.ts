// The paper's question across tasks and sizes: each model's mean correlation, and how it changes with size.
import { mean } from 'simple-statistics';
import { distinct, groupBy, isPresent, sumOf } from '../lists.js';
import { correlationOf, type Evidence, type Relation } from './evidence.js';
import type { Interval, TaskAnalysis } from './results.js';
import { SIGNIFICANCE } from './statistics.js';
import { withoutEarlierCheckpoints } from './training.js';
import { intervalOf, pOf, varianceOfMean, type Variance } from './uncertainty.js';
import { dot, groupMeans, minus } from './vectors.js';

const EXAMPLES = { fewest: 20, outsideCommonestClass: 5, alwaysEnough: 100 };

// These are parts of a summary, which is stored for ever: add fields, never rename them.

export interface Estimate {
  value: number;
  /** At 95%, over other seeds, paraphrases and examples of the same tasks. */
  interval: Interval;
  p: number;
  /** At the summary's `effects.threshold`, and never where a result has too few labelled examples. */
  significant: boolean;
  /** The tasks that it is a mean over. */
  tasks: string[];
}

/** Of Spearman's correlation of perplexity with the score, or with accuracy where scores don't compare. */
export interface Estimates {
  spearman: Estimate;
  atFixedLength: Estimate | null;
  /** Against accuracy, over the tasks that have one. */
  byAccuracy: Estimate | null;
}

export interface ModelEffect extends Estimates {
  model: string;
  parameters: number;
}

export interface Effects {
  /** Each model's mean over its tasks. A task with several languages or seeds counts once. */
  models: ModelEffect[];
  /** The change for each tenfold of parameters. Negative means that the paper's effect grows. Null with one size. */
  growth: (Estimates & { models: string[] }) | null;
  /** 0.05, divided among the models and the growth. */
  threshold: number;
}

export interface Tested {
  result: TaskAnalysis;
  evidence: Evidence;
}

/** One result's part in a weighted sum of correlations. */
interface Term extends Pick<Evidence, 'generations'> {
  weight: number;
  relation: Relation;
}

/** Gives the weight of each of one task's results, or none where the task has no say. */
type Weights = (results: TaskAnalysis[]) => number[] | undefined;

/** Fewer labelled examples may all but lack a class, and then their spread says little of their error. */
export function fewestExamples({ majorityBaseline }: Pick<TaskAnalysis, 'majorityBaseline'>): number {
  const forOthers = EXAMPLES.outsideCommonestClass / (1 - (majorityBaseline?.accuracy ?? 0));
  return Math.min(Math.max(EXAMPLES.fewest, Math.round(forOthers)), EXAMPLES.alwaysEnough);
}

export function effectsOf(tested: Tested[]): Effects | null {
  if (tested.length === 0) return null;
  const trained = new Set(withoutEarlierCheckpoints(tested.map(({ result }) => result)));
  const sized = tested.filter(({ result }) => trained.has(result) && result.parameters > 0);
  const modelsOf = (some: Tested[]): string[] => distinct(some.map(({ result }) => result.model));
  const hasSizes = distinct(sized.map(({ result }) => result.parameters)).length > 1;
  const claims = modelsOf(tested.filter(({ result }) => trained.has(result))).length + Number(hasSizes);
  const threshold = SIGNIFICANCE / claims;

  const models = groupBy(tested, ({ result }) => result.model).flatMap((own) => {
    const { model, parameters } = own[0].result;
    const estimates = estimatesOf(own, (results) => results.map(() => 1 / results.length), threshold);
    return estimates ? [{ model, parameters, ...estimates }] : [];
  });
  const growth = estimatesOf(sized, slopeWeights, threshold);
  return { models, growth: growth && { models: modelsOf(sized), ...growth }, threshold };
}

/** The least-squares slope against log10 of the parameters, with a level of its own for each language and seed. */
function slopeWeights(results: TaskAnalysis[]): number[] | undefined {
  const sizes = results.map(({ parameters }) => Math.log10(parameters));
  const samples = groupBy([...results.keys()], (at) => [results[at].language, results[at].seed]);
  if (samples.every((own) => distinct(own.map((at) => sizes[at])).length === 1)) return undefined;
  const offsets = minus(sizes, groupMeans(sizes, samples));
  return offsets.map((offset) => offset / dot(offsets, offsets));
}

function estimatesOf(tested: Tested[], weightsOf: Weights, threshold: number): Estimates | null {
  const estimate = (name: keyof Estimates): Estimate | null => {
    const defined = tested.flatMap(({ result, evidence }) => {
      const [relation, { generations }] = [evidence[name], evidence];
      return relation ? [{ result, relation, generations }] : [];
    });
    const tasks = groupBy(defined, ({ result }) => result.task)
      .map((own) => weightsOf(own.map(({ result }) => result))?.map((weight, at) => ({ ...own[at], weight })))
      .filter(isPresent);
    if (tasks.length === 0) return null;
    const found = estimateOf(tasks, weightsOf === slopeWeights ? Infinity : 1);
    const hasEnough = tasks.flat().every(({ result }) => result.labelledExamples >= fewestExamples(result));
    const names = tasks.map(([{ result }]) => result.task);
    return { ...found, significant: hasEnough && found.p < threshold, tasks: names };
  };
  const spearman = estimate('spearman');
  return (
    spearman && { spearman, atFixedLength: estimate('atFixedLength'), byAccuracy: estimate('byAccuracy') }
  );
}

/** The mean over tasks of each one's weighted sum. Its interval ends at ±`most`. Tasks err independently. */
export function estimateOf(tasks: Term[][], most = 1): Pick<Estimate, 'value' | 'interval' | 'p'> {
  const value = mean(
    tasks.map((terms) => sumOf(terms, (term) => term.weight * correlationOf(term.relation))),
  );
  const sources = tasks
    .flatMap((terms) => [...fromPrompts(terms), ...fromExamples(terms)])
    .map(({ variance, freedom }) => ({ variance: variance / tasks.length ** 2, freedom }));
  const [low, high] = intervalOf(value, sources);
  return { value, interval: [Math.max(low, -most), Math.min(high, most)], p: pOf(value, sources) };
}

/**
 * The sum's variance if the measures were shuffled among whole families, and then within them. What lies between
 * four families thus counts as four prompts' worth of evidence, however many paraphrases each has.
 */
function fromPrompts(terms: Term[]): Variance[] {
  const levels = [[[...terms[0].relation.x.keys()]], ...terms[0].generations];
  return levels.slice(1).flatMap((groups, above) => {
    if (groups.length === levels[above].length) return [];
    const freedom = above === 0 ? freedomBetween(groups) : groups.length - levels[above].length;
    const partOf = (values: number[]) => minus(groupMeans(values, groups), groupMeans(values, levels[above]));
    const parts = terms.map(({ weight, relation }) => ({
      weight,
      x: partOf(relation.x),
      y: partOf(relation.y),
    }));
    const squares = sumOf(parts, (a) =>
      sumOf(parts, (b) => a.weight * b.weight * dot(a.x, b.x) * dot(a.y, b.y)),
    );
    return [{ variance: Math.max(squares, 0) / freedom, freedom }];
  });
}

/** One less than the number of families where they are of one size, and less where a few hold most prompts. */
function freedomBetween(families: number[][]): number {
  const [all, squares, cubes] = [1, 2, 3].map((power) => sumOf(families, ({ length }) => length ** power));
  return (all - squares / all) ** 2 / (squares - (2 * cubes) / all + (squares / all) ** 2);
}

/** Models see the same examples, so their blocks are summed in pairs. */
function fromExamples(terms: Term[]): Variance[] {
  return groupBy(terms, ({ relation }) => relation.blocks.length).map((paired) =>
    varianceOfMean(
      paired[0].relation.blocks.map((_, block) =>
        sumOf(paired, ({ weight, relation }) => weight * relation.blocks[block]),
      ),
    ),
  );
}
