import pMap from 'p-map';
import { describeResult } from '../../lib/analysis/results.js';
import { checkpointOf } from '../../lib/analysis/training.js';
import type { Comparison } from '../../lib/comparison/comparison.js';
import { worstOf } from '../../lib/comparison/verdict.js';
import { modelName } from '../../lib/config/types.js';
import { hashValue } from '../../lib/hash.js';
import { distinct, isPresent, sumOf } from '../../lib/lists.js';
import type { NightName } from '../../lib/store/keys.js';
import { unlessDamaged, type Store } from '../../lib/store/store.js';
import type { Summary, TaskResult } from '../../lib/summary/summary.js';
import { readRecord } from '../catalog/records.js';
import type { Spec } from '../spec/spec.js';
import { acceptedNights, canBeBase } from './accepted.js';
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

const NIGHTS_READ = 90;

export interface PastNight extends Night, NightFigures {
  comparison?: Comparison;
  /** `schedule accept` made it the level. */
  accepted?: boolean;
  /** A night has none once it is removed, or where it failed or waited before it had one. */
  hasRun: boolean;
}

/** With what judging a later night needs besides. */
export interface MeasuredNight extends PastNight {
  /** The results of its globs' other checkpoints, the oldest first, while its run is there. */
  earlier: NightResult[];
  /** Its run has every result. */
  isCompleted: boolean;
}

/** The nights of a run's schedule, oldest first and ending with the run. Empty if no schedule started it. */
export async function historyOf({ store, id }: { store: Store; id: string }): Promise<PastNight[]> {
  const name = nightNamed(id);
  if (!name) return [];
  const earlier = (await earlierRuns(store, name)).slice(0, NIGHTS_READ - 1);
  const nights = await readNights(store, name, [id, ...earlier]);
  if (nights.at(-1)?.run !== id) return [];
  return nights.map((night) => ({ ...night, earlier: undefined, isCompleted: undefined }));
}

/** The nights that one is judged by, oldest first: the latest, and those before that still hold a base or a level. */
export async function nightsBefore(store: Store, name: NightName): Promise<MeasuredNight[]> {
  const ids = await earlierRuns(store, name);
  const nights: MeasuredNight[] = [];
  const findBase = () => nights.findLast((night) => night.isCompleted && !night.removed && canBeBase(night));
  while (ids.length > 0 && !findBase())
    nights.unshift(...(await readNights(store, name, ids.splice(0, NIGHTS_READ))));
  const wanted = [...(findBase()?.levels ?? []), ...(await acceptedNights(store, name.schedule)).slice(-1)];
  return [
    ...(await readNights(
      store,
      name,
      distinct(wanted).filter((id) => ids.includes(id)),
    )),
    ...nights,
  ];
}

async function readNights(store: Store, { schedule }: NightName, ids: string[]): Promise<MeasuredNight[]> {
  const accepted = await acceptedNights(store, schedule);
  const found = await pMap(ids.toSorted(), (run) => pastNight(store, run), { concurrency: 8 });
  return found
    .filter(isPresent)
    .map((night) => (accepted.includes(night.run) ? { ...night, accepted: true } : night));
}

/** Before a night's run is removed, this copies its figures into the night's own record. */
export async function keepInHistory(store: Store, id: string): Promise<void> {
  const found = await pastNight(store, id);
  const night = found && (await readNight(store, found));
  if (!night) return;
  const { results, checkpoints, scored } = found;
  await writeNight(store, {
    ...night,
    report: undefined,
    rows: undefined,
    removed: { results, checkpoints, scored },
  });
}

/** A damaged file of an old night leaves a gap in the plot, instead of failing every night after it. */
export async function pastNight(store: Store, run: string): Promise<MeasuredNight | undefined> {
  const name = nightNamed(run);
  const night = name && (await readNight(store, name).catch(unlessDamaged));
  if (!night) return undefined;
  if (night.removed) return { ...night, ...night.removed, earlier: [], isCompleted: true, hasRun: false };
  const summary = await readRecord<Summary>(store, run, 'summary').catch(unlessDamaged);
  const comparison = await readComparison(store, run).catch(unlessDamaged);
  const spec = await readRecord<Spec>(store, run, 'spec').catch(unlessDamaged);
  if (summary && spec) return { ...night, comparison, ...figuresOf(summary, spec, comparison) };
  return {
    ...night,
    comparison,
    results: [],
    earlier: [],
    checkpoints: [],
    scored: [],
    isCompleted: false,
    hasRun: spec !== undefined,
  };
}

export function figuresOf(
  { results, state }: Summary,
  spec: Spec,
  comparison?: Comparison,
): Omit<MeasuredNight, keyof Night> {
  const { models } = spec;
  const ofGlobs = models.filter(({ glob }) => glob).map(modelName);
  const globs = followedGlobs(models, results);
  const figures = results.map((result) => nightResult(result, spec, comparison));
  const under = (glob: string, result: NightResult): NightResult => ({
    ...result,
    model: glob,
    checkpoint: result.model,
  });
  return {
    results: figures.flatMap((result) =>
      ofGlobs.includes(result.model)
        ? globs.filter(({ newest }) => newest === result.model).map(({ glob }) => under(glob, result))
        : result,
    ),
    earlier: globs.flatMap(({ glob, checkpoints }) =>
      checkpoints
        .slice(0, -1)
        .flatMap((name) =>
          figures.filter(({ model }) => model === name).map((result) => under(glob, result)),
        ),
    ),
    checkpoints: results.filter(({ series }) => series).map(checkpointOf),
    scored: state === 'completed' ? ofGlobs : [],
    isCompleted: state === 'completed',
    hasRun: true,
  };
}

function nightResult(result: TaskResult, { tasks }: Spec, comparison?: Comparison): NightResult {
  const { model, task, language, seed, revision, averageAccuracy, prompts } = result;
  const compared = comparison?.results.filter((own) => describeResult(own) === describeResult(result)) ?? [];
  const scores = prompts.flatMap(({ score }) => score ?? []);
  const frozen = tasks.find(
    (own) => own.name === task && own.language?.code === language && own.seed === seed,
  );
  return {
    model,
    task,
    language,
    seed,
    revision,
    setup: hashValue({
      ...frozen,
      builtIn: undefined,
      sampleSeed: undefined,
      written: undefined,
      harness: undefined,
    }),
    accuracy: averageAccuracy,
    score: scores.length > 0 ? sumOf(scores, Number) / scores.length : null,
    changed: compared.findLast(({ level }) => !level)?.changedPredictions?.share ?? null,
    regression: compared.some(({ regression }) => regression),
    verdict: worstOf(
      compared.map(({ verdict, regression }) => verdict ?? (regression ? 'regression' : 'passed')),
    ),
  };
}
