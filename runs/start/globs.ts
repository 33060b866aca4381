import pMap from 'p-map';
import { folderState, type FolderState } from '../../lib/backends/checkpoint-files.js';
import { matchFolders } from '../../lib/config/folder-glob.js';
import { modelName, type Config, type ModelConfig } from '../../lib/config/types.js';
import { InputError } from '../../lib/errors.js';
import { firstRepeat } from '../../lib/lists.js';
import { listed } from '../../lib/wording.js';
import { logOf, type JobOptions } from './options.js';

/** A folder that a glob matched. */
export interface Match {
  model: ModelConfig;
  state: FolderState;
}

/** Looks for a glob's folders somewhere. */
export type FolderFinder = (glob: ModelConfig) => Promise<Match[]>;

const LEFT_OUT: Partial<Record<FolderState, string>> = {
  writing: 'not fully written yet',
  'no model': 'no model in it',
};

/** Looks on this machine. */
export function findFolders(glob: ModelConfig): Promise<Match[]> {
  const inspect = async (model: ModelConfig): Promise<Match> => ({
    model,
    state: await folderState(model.folder ?? ''),
  });
  return pMap(matchFolders(glob), inspect, { concurrency: 8 });
}

/** The matches to score, and a sentence about the others. A broken one is kept, so that it fails with its reason. */
export function sortMatches(matches: Match[]): { models: ModelConfig[]; notes: string[] } {
  const leftOut = matches.flatMap(({ model, state }) =>
    LEFT_OUT[state] ? `${model.id} (${LEFT_OUT[state]})` : [],
  );
  return {
    models: matches.filter(({ state }) => !LEFT_OUT[state]).map(({ model }) => model),
    notes: leftOut.length > 0 ? [`Left out: ${listed(leftOut)}.`] : [],
  };
}

/** The config with each glob's folders in its place. */
export async function withFolders(
  config: Config,
  options: JobOptions,
  find: FolderFinder = findFolders,
): Promise<Config> {
  const foldersOf = async (glob: ModelConfig): Promise<ModelConfig[]> => {
    const matches = await find(glob);
    if (matches.length === 0) {
      throw new InputError(
        `No folder matches the model ${glob.id} (${glob.folder}). Check the path. For folders that only a ` +
          "fleet's workers have, use `spellsweep run` with TEMPORAL_ADDRESS set.",
      );
    }
    const { models, notes } = sortMatches(matches);
    // Where none can be scored, loading them says best what each lacks.
    if (models.length === 0) return matches.map(({ model }) => model);
    for (const note of notes) logOf(options).warn(note);
    return models;
  };
  const models = await pMap(config.models, async (model) => (model.isGlob ? foldersOf(model) : [model]), {
    concurrency: 1,
  });
  return { ...config, models: withUniqueNames(models.flat()) };
}

/** A glob may match a folder that the config also lists in another way. */
export function withUniqueNames(models: ModelConfig[]): ModelConfig[] {
  const repeat = models[firstRepeat(models.map(modelName))];
  if (!repeat) return models;
  throw new InputError(
    `The model ${modelName(repeat)} comes twice, as a glob matches it. Remove one entry, or add a \`name\` to one.`,
  );
}
