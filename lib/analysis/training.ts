import { distinct, groupBy, isPresent } from '../lists.js';
import {
  scoresCompare,
  type Correlation,
  type Interval,
  type Measure,
  type TaskAnalysis,
} from './results.js';

/** What is followed through a training, of one checkpoint on one task. */
export interface Checkpoint extends Pick<
  TaskAnalysis,
  | 'model'
  | 'task'
  | 'language'
  | 'seed'
  | 'series'
  | 'trainingStep'
  | 'parameters'
  | 'averageAccuracy'
  | 'accuracySpread'
> {
  /** Spearman's, of perplexity with `measure`. */
  correlation: Correlation;
  measure: Measure;
}

export function checkpointOf(result: TaskAnalysis & { test?: { interval: Interval } | null }): Checkpoint {
  const { model, task, language, seed, series, trainingStep, parameters, correlations, test } = result;
  const byAccuracy = scoresCompare(result) ? null : correlations.accuracy;
  const { spearman } = byAccuracy ?? correlations.score;
  return {
    model,
    task,
    language,
    seed,
    series,
    trainingStep,
    parameters,
    averageAccuracy: result.averageAccuracy,
    accuracySpread: result.accuracySpread,
    correlation: test && spearman.r !== null ? { ...spearman, interval: test.interval } : spearman,
    measure: byAccuracy ? 'accuracy' : 'score',
  };
}

type InSeries = Pick<Checkpoint, 'series' | 'trainingStep' | 'parameters'>;

/** The results of each series that has several steps, in the order of the steps. Those without one come last. */
export function trainings<T extends InSeries>(results: T[]): T[][] {
  const order = ({ trainingStep = Number.MAX_SAFE_INTEGER }: T): number => trainingStep;
  // A glob may match models of several sizes, which are no single training.
  return groupBy(
    results.filter(({ series }) => series !== undefined),
    ({ series, parameters }) => [series, parameters],
  )
    .filter((own) => distinct(own.map(({ trainingStep }) => trainingStep).filter(isPresent)).length > 1)
    .map((own) => own.toSorted((a, b) => order(a) - order(b)));
}

/** The results, with each training reduced to its last checkpoint. */
export function withoutEarlierCheckpoints<T extends InSeries & { model: string }>(results: T[]): T[] {
  const earlier = new Set(
    trainings(results).flatMap((own) => own.filter(({ model }) => model !== own.at(-1)?.model)),
  );
  return results.filter((result) => !earlier.has(result));
}
