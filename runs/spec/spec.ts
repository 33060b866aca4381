import type { ResultName } from '../../lib/analysis/results.js';
import type { DataSource } from '../../lib/config/data-source.js';
import type { Group, HarnessTask } from '../../lib/config/metrics.js';
import {
  modelName,
  type Config,
  type ContextSettings,
  type ModelConfig,
  type TaskKind,
} from '../../lib/config/types.js';
import type { DataFile } from '../../lib/datasets/file-hashes.js';
import { sumOf } from '../../lib/lists.js';
import type { Calibration, SelectionSpec } from '../../lib/selection/choices.js';

/** One task, or one of its languages and seeds, with its data and prompts frozen in the store. */
export interface TaskSpec extends ContextSettings {
  name: string;
  builtIn?: string;
  kind: TaskKind;
  language?: { code: string; name: string };
  /** Where the task lists several seeds: this one, which then tells its results apart. */
  seed?: number;
  /** The seed that drew its sample, listed or not. The first release didn't record it. */
  sampleSeed?: number;
  template?: string;
  answer?: string;
  separator?: string;
  /** Where lm-evaluation-harness built its rows. */
  harness?: HarnessTask;
  maxInputTokens?: number;
  /** Absent: as the model says. */
  chat?: boolean;
  system?: string;
  /** How the data writes its labels, where that is not as their words in a column `label`. `predict` reads the same. */
  written?: { values?: string[] } & Pick<DataSource, 'label' | 'firstClass'>;
  /** What its rows and demonstrations were read from. */
  files?: DataFile[];
  /** The blob of its `Sample`. */
  sample: string;
  /** The blob of its `Prompt` list. */
  prompts: string;
  /** The blobs that hold a text task's long documents. */
  packs?: string[];
  /** Distinct examples × prompts. */
  cells: number;
}

/** All that workers need to know of a sweep. They read no file that it names. */
export interface Spec extends Pick<Config, 'name' | 'shard' | 'familySize' | 'fresh'> {
  models: ModelConfig[];
  tasks: TaskSpec[];
  groups?: Group[];
  /** On a run of `select`. */
  selection?: SelectionSpec;
  /** On a run of `predict`. */
  prediction?: PredictionSpec;
}

export interface PredictionSpec {
  calibration: Calibration;
  /** A hash of the run's `files` record, so that commands with other files never share a run. */
  files?: string;
  /** Its prompts are a pool, of which it keeps some and fits their combination. */
  ensemble?: true;
  /** The blob of its `Job`. The first release had none: there the task holds every row. */
  job?: string;
}

/** A result is one model on one task. These are their indexes in the spec. */
export interface ResultIndex {
  model: number;
  task: number;
}

/** Runs of `select` and `predict` have one model and one task. */
export const ONLY_RESULT: ResultIndex = { model: 0, task: 0 };

/** By model and then task, which is the order of the results. */
export function resultsOf(spec: Spec): ResultIndex[] {
  return spec.models.flatMap(({ languages }, model) =>
    spec.tasks.flatMap(({ language }, task) =>
      language && languages && !languages.includes(language.code) ? [] : [{ model, task }],
    ),
  );
}

export function nameOf(spec: Spec, result: ResultIndex): ResultName {
  const task = spec.tasks[result.task];
  return {
    model: modelName(spec.models[result.model]),
    task: task.name,
    language: task.language?.code,
    seed: task.seed,
  };
}

/** The part of a spec that its run's id is made from. A sample's hash already stands for its seed and its labels. */
export function identityOf(spec: Spec): object {
  return {
    ...spec,
    createdAt: undefined,
    tasks: spec.tasks.map((task) => ({
      ...task,
      sampleSeed: undefined,
      written: undefined,
      files: undefined,
      harness: task.harness && { ...task.harness, entry: undefined },
    })),
  };
}

export function totalCells(spec: Spec): number {
  return sumOf(resultsOf(spec), (result) => spec.tasks[result.task].cells);
}
