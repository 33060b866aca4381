import { existsSync } from 'node:fs';
import path from 'node:path';
import { distinct, firstRepeat } from '../lists.js';
import { resolvePath } from '../paths.js';
import { quote } from '../wording.js';
import { isFolderGlob, matchFolders } from './folder-glob.js';
import { checkLanguages } from './languages.js';
import { Place, type Placed } from './place.js';
import type { WrittenModel } from './schema.js';
import { serverAddress } from './server-address.js';
import { modelName, type ModelConfig } from './types.js';

const HUB_ID = /^\w[\w.-]*(?:\/\w[\w.-]*)?$/;

/** One item of `models`. It may stand for several: a list of revisions, or a glob. */
type Entry = Placed<WrittenModel>;

/** The config's models, or those that `--models` picks. A glob stays one model, until its folders are looked for. */
export function resolveModels(
  { value, place }: Placed<(string | WrittenModel)[]>,
  folder: string,
  flag?: string[],
): ModelConfig[] {
  const entries = value.map((model, index) => ({
    value: typeof model === 'string' ? { id: model } : model,
    place: place.at(index),
  }));
  checkNames(entries.flatMap(perRevision));
  const models = flag
    ? chooseModels(entries, folder, flag)
    : entries.flatMap((entry) => modelsOf(entry, folder));
  if (models.length === 0)
    throw place.error('lists no model. Add one, such as "models: [distilbert/distilgpt2]".');
  return models;
}

function checkNames(entries: Entry[]): void {
  const repeat = entries[firstRepeat(entries.map(({ value }) => modelName(value)))];
  if (!repeat) return;
  throw repeat.place.error(
    repeat.value.name
      ? `another model has the name ${quote(repeat.value.name)}. Give each its own \`name\`.`
      : 'this model is listed twice. To compare its revisions or dtypes, add a different `name` to each.',
  );
}

function modelsOf(entry: Entry, base: string): ModelConfig[] {
  // First as written, so that an error names `revisions` and not `revision`.
  const model = resolveModel(entry, base);
  return entry.value.revisions ? perRevision(entry).map((own) => resolveModel(own, base)) : [model];
}

function perRevision({ value: { revisions, ...model }, place }: Entry): Entry[] {
  if (!revisions) return [{ value: model, place }];
  if (model.revision !== undefined)
    throw place.at('revision').error("can't stand beside `revisions`. Move it into that list.");
  const repeat = firstRepeat(revisions);
  if (repeat >= 0) throw place.at('revisions', repeat).error('this revision is listed twice. Remove one.');
  return revisions.map((revision) => ({
    value: { ...model, revision, name: `${modelName(model)}@${revision}` },
    place,
  }));
}

/** What `--models` can pick: a whole entry, or one of its revisions or folders. */
interface Choice {
  entry: Entry;
  member?: ModelConfig;
}

/** Keeps what the flag names, in the config's order and with its settings, and adds what the config lacks. */
function chooseModels(entries: Entry[], folder: string, flag: string[]): ModelConfig[] {
  const choices = entries.flatMap((entry): Choice[] => [
    { entry },
    ...membersOf(entry, folder).map((member) => ({ entry, member })),
  ]);
  const pickedBy = (text: string): Choice[] => {
    const named = choices.filter(({ entry, member }) => modelName(member ?? entry.value) === text);
    return named.length > 0
      ? named
      : choices.filter(({ entry, member }) => !member && entry.value.id === text);
  };
  const wanted = distinct(flag.flatMap((text) => (pickedBy(text).length > 0 ? [text] : splitAtCommas(text))));
  const picked = wanted.flatMap(pickedBy);
  const isWhole = (entry: Entry): boolean => picked.some((own) => own.entry === entry && !own.member);
  const kept = choices
    .filter((choice) => picked.includes(choice) && !(choice.member && isWhole(choice.entry)))
    .flatMap(({ entry, member }) => member ?? modelsOf(entry, folder));
  const added = wanted
    .filter((text) => pickedBy(text).length === 0)
    .flatMap((id) => modelsOf({ value: { id }, place: new Place('--models') }, '.'));
  return [...kept, ...added];
}

function membersOf(entry: Entry, folder: string): ModelConfig[] {
  if (entry.value.revisions) return modelsOf(entry, folder);
  if (!isFolderGlob(entry.value.id, folder)) return [];
  // A folder that is picked by its name no longer follows the glob.
  return modelsOf(entry, folder)
    .flatMap(matchFolders)
    .map((model) => ({ ...model, glob: undefined }));
}

/** `a,b` is two models, but the commas in a glob's braces or a folder's name divide nothing. */
function splitAtCommas(text: string): string[] {
  if (!text.includes(',') || existsSync(resolvePath('.', text))) return [text];
  return text.split(/,(?![^{]*\})/).flatMap((item) => item.trim() || []);
}

export function resolveModel({ value: model, place }: Placed<WrittenModel>, base: string): ModelConfig {
  const { id } = model;
  if (id === '') throw place.error('is empty. Name a model.');
  const local = resolvePath(base, id);
  const isGlob = isFolderGlob(id, base);
  const isFolder = isGlob || /^[.~]/.test(id) || path.isAbsolute(id) || existsSync(local);
  if (!isFolder && !HUB_ID.test(id)) {
    throw place.error(
      'is neither a Hub id, such as facebook/opt-1.3b, nor a folder here. Start a folder on another machine with / or ./.',
    );
  }
  for (const key of ['revision', 'revisions'] as const) {
    if (isFolder && model[key] !== undefined)
      throw place.at(key).error(`applies only to a Hub model, and "${id}" is a folder. Remove it.`);
  }
  if (model.languages) checkLanguages(model.languages, place.at('languages'));
  return {
    ...model,
    ...(isFolder && { folder: local }),
    ...(isGlob && { isGlob }),
    ...serverOf(model, isGlob, place),
    pool: model.pool ?? 'default',
  };
}

function serverOf(model: WrittenModel, isGlob: boolean, place: Place): Pick<ModelConfig, 'endpoint'> {
  if (model.endpoint === undefined) {
    if (model.servedName === undefined) return {};
    throw place.at('servedName').error('applies only to a model with an endpoint.');
  }
  if (isGlob || model.revisions)
    throw place
      .at('endpoint')
      .error("applies to one model, and not to a series. List each of the server's models by itself.");
  return { endpoint: modelEndpoint(model.endpoint, place.at('endpoint')) };
}

export function modelEndpoint(written: string, place: Place): string {
  return serverAddress(written, place, 'http://gpu7:8000/v1', 'SPELLSWEEP_SERVER_KEY');
}
