import { existsSync } from 'node:fs';
import path from 'node:path';
import { firstRepeat } from '../lists.js';
import { resolvePath } from '../paths.js';
import { checkLanguages } from './languages.js';
import { chooseEntries, type Placed } from './place.js';
import type { WrittenModel } from './schema.js';
import { modelName, type ModelConfig } from './types.js';

const HUB_ID = /^\w[\w.-]*(?:\/\w[\w.-]*)?$/;

export function resolveModels(
  { value, place }: Placed<(string | WrittenModel)[]>,
  folder: string,
  flag?: string[],
): ModelConfig[] {
  const written = value.map((model, index) => ({
    value: typeof model === 'string' ? { id: model } : model,
    place: place.at(index),
  }));
  const names = written.map((model) => modelName(model.value));
  const repeat = firstRepeat(names);
  if (repeat >= 0) {
    const problem = written[repeat].value.name
      ? 'another model has this name. Give each its own.'
      : 'this model is listed twice. To compare its revisions or dtypes, add a different `name` to each.';
    throw place.at(repeat).error(problem);
  }

  const chosen = chooseEntries(written, { name: '--models', values: flag }, modelName, (id) => ({ id }));
  if (chosen.length === 0)
    throw place.error('lists no model. Add one, such as "models: [distilbert/distilgpt2]".');
  return chosen.map((model) => resolveModel(model, written.includes(model) ? folder : '.'));
}

export function resolveModel({ value: model, place }: Placed<WrittenModel>, base: string): ModelConfig {
  const { id } = model;
  if (id === '') throw place.error('is empty. Name a model.');
  const local = resolvePath(base, id);
  const isFolder = /^[.~]/.test(id) || path.isAbsolute(id) || existsSync(local);
  if (!isFolder && !HUB_ID.test(id)) {
    throw place.error(
      'is neither a Hub id, such as facebook/opt-1.3b, nor a folder here. Start a folder on another machine with / or ./.',
    );
  }
  if (isFolder && model.revision !== undefined) {
    throw place.at('revision').error(`applies only to a Hub model, and "${id}" is a folder. Remove it.`);
  }
  if (model.languages) checkLanguages(model.languages, place.at('languages'));
  return { ...model, ...(isFolder && { folder: local }), pool: model.pool ?? 'default' };
}
