import type { Config, ModelConfig, TaskKind } from '../config/types.js';
import { sumOf } from '../lists.js';
import type { Calibration, SelectionSpec } from '../selection/choices.js';

/** One task, or one language of a translation task, with its data and prompts frozen in the store. */
export interface TaskSpec {
  name: string;
  builtIn?: string;
  kind: TaskKind;
  language?: { code: string; name: string };
  template?: string;
  separator?: string;
  maxInputTokens?: number;
  /** Absent: as the model says. */
  chat?: boolean;
  /** The blob of its `Sample`. */
  sample: string;
  /** The blob of its `Prompt` list. */
  prompts: string;
  /** Distinct examples × prompts. */
  cells: number;
}

/** All that workers need to know of a sweep. It holds no path to data. */
export interface Spec extends Pick<Config, 'name' | 'shard' | 'familySize' | 'fresh'> {
  models: ModelConfig[];
  tasks: TaskSpec[];
  /** On a run of `select`. */
  selection?: SelectionSpec;
  /** On a run of `predict`. */
  prediction?: { calibration: Calibration };
}

/** One model on one task, by their places in the spec. */
export interface Pair {
  model: number;
  task: number;
}

/** Runs of `select` and `predict` have one model and one task. */
export const ONLY_PAIR: Pair = { model: 0, task: 0 };

export interface PairName {
  model: string;
  task: string;
  language?: string;
}

/** By model and then task, which is the order of the results. */
export function pairsOf(spec: Spec): Pair[] {
  return spec.models.flatMap(({ languages }, model) =>
    spec.tasks.flatMap(({ language }, task) =>
      language && languages && !languages.includes(language.code) ? [] : [{ model, task }],
    ),
  );
}

export function nameOf(spec: Spec, pair: Pair): PairName {
  const task = spec.tasks[pair.task];
  return { model: spec.models[pair.model].id, task: task.name, language: task.language?.code };
}

export function describePair({ model, task, language }: PairName): string {
  return `${model} on ${task}${language ? ` (${language})` : ''}`;
}

export function totalCells(spec: Spec): number {
  return sumOf(pairsOf(spec), (pair) => spec.tasks[pair.task].cells);
}
