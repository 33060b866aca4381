import pMap from 'p-map';
import { describeResult } from '../../lib/analysis/results.js';
import { checkpointOf } from '../../lib/analysis/training.js';
import type { Comparison } from '../../lib/comparison/comparison.js';
import { modelName, type ModelConfig } from '../../lib/config/types.js';
import { isPresent, sumOf } from '../../lib/lists.js';
import { unlessDamaged, type Store } from '../../lib/store/store.js';
import type { Summary, TaskResult } from '../../lib/summary/summary.js';
import { readRecord } from '../catalog/records.js';
import type { Spec } from '../spec/spec.js';
import { followedGlobs } from './newest.js';
import {
  earlierRuns,
  nightNamed,
  readComparison,
  readNight,
  writeNight,
  type Night,
  type NightFigures,
  type NightResult,
} from './night.js';

const NIGHTS_SHOWN = 90;

export interface PastNight extends Night, NightFigures {
  comparison?: Comparison;
}

/** The nights of a run's schedule, oldest first and ending with the run. Empty if no schedule started it. */
export async function historyOf({ store, id }: { store: Store; id: string }): Promise<PastNight[]> {
  const tonight = await pastNight(store, id);
  if (!tonight) return [];
  const earlier = (await earlierRuns(store, tonight)).slice(0, NIGHTS_SHOWN - 1).reverse();
  const found = await pMap(earlier, (run) => pastNight(store, run), { concurrency: 8 });
  return [...found.filter(isPresent), tonight];
}

/** Before a night's run is removed, this copies its figures into the night's own record. */
export async function keepInHistory(store: Store, id: string): Promise<void> {
  const found = await pastNight(store, id);
  const night = found && (await readNight(store, found));
  if (!night) return;
  const { results, checkpoints, scored } = found;
  await writeNight(store, { ...night, report: undefined, removed: { results, checkpoints, scored } });
}

/** A damaged file of an old night leaves a gap in the plot, instead of failing every night after it. */
export async function pastNight(store: Store, run: string): Promise<PastNight | undefined> {
  const name = nightNamed(run);
  const night = name && (await readNight(store, name).catch(unlessDamaged));
  if (!night) return undefined;
  if (night.removed) return { ...night, ...night.removed };
  const summary = await readRecord<Summary>(store, run, 'summary').catch(unlessDamaged);
  const comparison = await readComparison(store, run).catch(unlessDamaged);
  const { models = [] } = (await readRecord<Spec>(store, run, 'spec').catch(unlessDamaged)) ?? {};
  const results = summary?.results ?? [];
  return {
    ...night,
    comparison,
    results: nightResults(results, models, comparison),
    checkpoints: results.filter(({ series }) => series).map(checkpointOf),
    scored: summary?.state === 'completed' ? models.filter(({ glob }) => glob).map(modelName) : [],
  };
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
