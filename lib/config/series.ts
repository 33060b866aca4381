import path from 'node:path';
import { hashValue } from '../hash.js';
import { distinct, groupBy } from '../lists.js';
import { modelName, type ModelConfig } from './types.js';

/** The last step in a name, as in checkpoint-500, step8000, global_step_20, iter_0001000 and step-480k. */
const STEP = /^(.*(?<![a-z])(?:step|checkpoint|ckpt|iter|iteration)s?[-_=]?)(\d+)(k(?![a-z]))?/i;
/** A folder or a revision whose name is just the number. */
const BARE_STEP = /(?<=[/@]|^)\d{1,9}(?=\/?$)/;
/** What else changes in a name as training goes on. */
const PROGRESS = /(?<![a-z])((?:epoch|tokens|loss)[-_=]?)\d+(?:\.\d+)?[kmbt]?/gi;

/**
 * A model's training step: from the name of its revision or folder, else as its trainer `recorded`. A bare number
 * and the name of a folder above it, as in global_step_20/actor, are less sure, and come last.
 */
export function trainingStep(model: ModelConfig, recorded?: number): number | undefined {
  const source = sourceOf(model);
  const bare = BARE_STEP.exec(source);
  return stepIn(path.basename(source)) ?? recorded ?? (bare ? Number(bare[0]) : stepIn(source));
}

function stepIn(name: string): number | undefined {
  const [, , digits, thousands] = STEP.exec(name) ?? [];
  return digits ? Number(digits) * (thousands ? 1000 : 1) : undefined;
}

/**
 * The name of each model that is a checkpoint of a series, mapped to that series' name. Checkpoints belong together
 * if they have the same settings, and their ids and revisions differ only in the step. One whose name has no step,
 * such as `main`, joins the series of its Hub model or its glob, unless that has several.
 */
export function seriesNames(models: ModelConfig[]): Map<string, string> {
  const names = new Map<string, string>();
  for (const family of groupBy(models, familyOf)) {
    const numbered = family.filter((model) => trainingStep(model) !== undefined);
    const stepsDiffer = distinct(numbered.map((model) => trainingStep(model))).length > 1;
    if (!family[0].glob && (family.length < 2 || numbered.length === 0)) continue;
    const trainings = groupBy(numbered, (model) => withoutStep(sourceOf(model)));
    for (const series of stepsDiffer && trainings.length > 1 ? trainings : [family]) {
      const name = nameOfSeries(series);
      for (const model of series) names.set(modelName(model), name);
    }
  }
  return names;
}

function familyOf(model: ModelConfig): unknown {
  const id = model.glob ?? withoutStep(model.id);
  return hashValue({
    ...model,
    id,
    name: undefined,
    folder: undefined,
    revision: undefined,
    pool: undefined,
  });
}

/** Such as `./train/checkpoint-*`, or `early to late` where the user named each. */
function nameOfSeries(series: ModelConfig[]): string {
  const names = series.map(modelName);
  const patterns = distinct(names.map(withoutStep).filter((pattern) => !names.includes(pattern)));
  return patterns.length === 1 ? patterns[0] : (series[0].glob ?? `${names[0]} to ${names.at(-1)}`);
}

function sourceOf({ id, name, folder, revision }: ModelConfig): string {
  // A folder's revision is a hash.
  if (folder || revision === undefined) return id;
  // So is a commit, whose step only its name can tell.
  return name !== undefined && /^[\da-f]{40}\b/.test(revision) ? name : `${id}@${revision}`;
}

function withoutStep(name: string): string {
  return name.replace(STEP, '$1*').replace(PROGRESS, '$1*').replace(BARE_STEP, '*');
}
