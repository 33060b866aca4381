import { readdirSync, statSync } from 'node:fs';
import path from 'node:path';
import { InputError } from '../errors.js';
import { packagePath } from '../paths.js';
import { suggest } from '../wording.js';
import { resolveModels } from './models.js';
import { Place, type Placed } from './place.js';
import { configSchema, MAX_NAME_LENGTH, sampleSize } from './schema.js';
import { resolveStore, storeAddress } from './store-address.js';
import { resolveTasks, sizeOf } from './tasks.js';
import type { Config } from './types.js';
import { validate } from './validate.js';
import { readYamlFile } from './yaml-file.js';

/** Command-line flags, which win over the config. Their paths are relative to the working directory. */
export interface Overrides {
  examples?: number | 'all';
  /** Picks the config's models by name, or else by id. Any other id is a new model. */
  models?: string[];
  /** Picks the config's tasks by name. Any other name is a built-in task, or `lm-eval:NAME`. */
  tasks?: string[];
  store?: string;
}

/** What a file would give: the default name of the run, and the folder that paths are relative to. */
interface Origin {
  name: string;
  folder: string;
  /** Names the keys in errors. Default: as in a file of that name. */
  place?: Place;
}

/** A config's file, or an object with the same keys whose paths are relative to the working directory. */
export type ConfigSource = string | object;

/** A bare name such as `quickstart` stands for a config that ships with the package, unless a file here has it. */
export function configFile(written: string): string {
  const found = /^[\w-]+$/.test(written) && statSync(written, { throwIfNoEntry: false });
  if (found === false || (found && !found.isDirectory())) return written;
  const shipped = readdirSync(packagePath('configs')).flatMap((file) => /^(.+)\.yaml$/.exec(file)?.[1] ?? []);
  if (shipped.includes(written)) return packagePath('configs', `${written}.yaml`);
  throw new InputError(
    `There is no config file ${written}, and spellsweep ships none of that name. ${suggest(written, shipped)}`,
  );
}

export async function loadConfig(source: ConfigSource, overrides: Overrides = {}): Promise<Config> {
  if (typeof source !== 'string') return resolveConfig(source, { name: 'sweep', folder: '.' }, overrides);
  const file = configFile(source);
  const { name, dir } = path.parse(path.resolve(file));
  return resolve(await readYamlFile(file), { name, folder: dir }, overrides);
}

/** For a config given as an object. Its `labels` may be a Map, which keeps numeric keys in their order. */
export function resolveConfig(written: unknown, origin: Origin, overrides: Overrides = {}): Promise<Config> {
  return resolve({ value: written, place: origin.place ?? new Place(origin.name) }, origin, overrides);
}

async function resolve(
  written: Placed<unknown>,
  { name, folder }: Origin,
  flags: Overrides,
): Promise<Config> {
  const { value: config, place } = validate(configSchema, written);
  const examples = validate(sampleSize.optional(), {
    value: flags.examples,
    place: new Place('--examples'),
  }).value;
  const writtenStore =
    config.store === undefined ? undefined : storeAddress(config.store, folder, place.at('store'));
  const models = resolveModels(
    { value: config.models ?? [], place: place.at('models') },
    folder,
    flags.models,
  );
  const tasks = await resolveTasks(
    { value: config.tasks ?? [], place: place.at('tasks') },
    { ...config, folder },
    flags.tasks,
  );
  const chats = models.some(({ chat }) => chat ?? config.chat);
  if (tasks.some(({ system }) => system) && !tasks.some(({ system, chat }) => system && (chat ?? chats))) {
    throw new InputError(
      (key) =>
        `${key('system')} is a chat's system message, and no model is scored as a chat. Turn on ${key('chat')}, or remove it.`,
    );
  }
  return {
    name: config.name ?? safeName(name),
    store: flags.store === undefined && writtenStore ? writtenStore : resolveStore(flags.store),
    models: config.chat ? models.map((model) => ({ chat: true, ...model })) : models,
    tasks: tasks.map((task) => ({ ...task, examples: sizeOf(examples) ?? task.examples })),
    shard: config.shard,
    familySize: config.familySize,
    fresh: config.fresh,
  };
}

export function safeName(name: string): string {
  const unaccented = name.normalize('NFKD').replace(/\p{M}/gu, '');
  const safe = unaccented.replace(/[^\w.-]+/g, '-').replace(/^[_.-]+|-+$/g, '');
  return safe.slice(0, MAX_NAME_LENGTH) || 'sweep';
}
