import pMap from 'p-map';
import { describeResult, type ResultName } from '../../lib/analysis/results.js';
import { checkpointOf, type Checkpoint } from '../../lib/analysis/training.js';
import type { Comparison } from '../../lib/comparison/comparison.js';
import { modelName, type ModelConfig } from '../../lib/config/types.js';
import { sumOf } from '../../lib/lists.js';
import { unlessDamaged } from '../../lib/store/store.js';
import type { Summary, TaskResult } from '../../lib/summary/summary.js';
import { readRecord } from '../common/records.js';
import type { Run } from '../common/run.js';
import type { Spec } from '../common/spec.js';
import { followedGlobs } from './newest.js';
import { earlierRuns, readComparison, readNight, type Night } from './night.js';

const NIGHTS_SHOWN = 90;

/** One result of one night: the pool's means, and the share of predictions that differ from the base's. */
export interface NightResult extends ResultName {
  /** Where `model` is a glob. */
  checkpoint?: string;
  revision: string;
  accuracy: number | null;
  score: number | null;
  changed: number | null;
  regression: boolean;
}

export interface PastNight extends Night {
  /** A glob has one result on each task, under its own name: that of its newest checkpoint. */
  results: NightResult[];
  checkpoints: Checkpoint[];
  comparison?: Comparison;
}

/** The nights of a run's schedule, oldest first and ending with the run. Empty if no schedule started it. */
export async function historyOf({ store, id, spec: { name: schedule } }: Run): Promise<PastNight[]> {
  const read = async (run: string): Promise<PastNight[]> => {
    // A damaged file of an old night leaves a gap in the plot, instead of failing every night after it.
    const night = await readNight(store, { schedule, run }).catch(unlessDamaged);
    if (!night) return [];
    const summary = await readRecord<Summary>(store, run, 'summary').catch(unlessDamaged);
    const comparison = await readComparison(store, run).catch(unlessDamaged);
    const spec = await readRecord<Spec>(store, run, 'spec').catch(unlessDamaged);
    const results = summary?.results ?? [];
    const checkpoints = results.filter(({ series }) => series).map(checkpointOf);
    return [
      { ...night, comparison, checkpoints, results: nightResults(results, spec?.models ?? [], comparison) },
    ];
  };
  const tonight = await read(id);
  if (tonight.length === 0) return [];
  const earlier = (await earlierRuns(store, { schedule, run: id })).slice(0, NIGHTS_SHOWN - 1).reverse();
  return [...(await pMap(earlier, read, { concurrency: 8 })).flat(), ...tonight];
}

function nightResults(results: TaskResult[], models: ModelConfig[], comparison?: Comparison): NightResult[] {
  const ofGlobs = models.filter(({ glob }) => glob).map(modelName);
  const globs = followedGlobs(models);
  return results.flatMap((result) => {
    const own = nightResult(result, comparison);
    if (!ofGlobs.includes(result.model)) return own;
    return globs
      .filter(({ newest }) => newest === result.model)
      .map(({ glob }) => ({ ...own, model: glob, checkpoint: result.model }));
  });
}

function nightResult(result: TaskResult, comparison?: Comparison): NightResult {
  const { model, task, language, seed, revision, averageAccuracy, prompts } = result;
  const compared = comparison?.results.filter((own) => describeResult(own) === describeResult(result)) ?? [];
  const scores = prompts.flatMap(({ score }) => score ?? []);
  return {
    model,
    task,
    language,
    seed,
    revision,
    accuracy: averageAccuracy,
    score: scores.length > 0 ? sumOf(scores, Number) / scores.length : null,
    changed: compared.at(-1)?.changedPredictions?.share ?? null,
    regression: compared.some(({ regression }) => regression),
  };
}
