import path from 'node:path';
import type { DataSource } from '../../lib/config/data-source.js';
import { resolveConfig } from '../../lib/config/load.js';
import { keyText, Place, type KeyPath } from '../../lib/config/place.js';
import type { Config, Dtype } from '../../lib/config/types.js';
import { isGlob } from '../../lib/tables/folders.js';
import { PACKED_ENDING } from '../../lib/tables/core/unpack.js';
import { ExplainedError, InputError, wordWith } from '../../lib/errors.js';
import { storeOfReport } from '../../lib/store/keys.js';
import { commandOn } from '../../lib/wording.js';
import type { Summary } from '../../lib/summary/summary.js';
import type { JobOptions, StoreOptions } from './options.js';

/** The keys of `data` that have a flag of their own. */
const FLAGS_OF_DATA = new Map([
  ['data.text', '--text'],
  ['data.label', '--label'],
  ['data.fields', '--fields'],
  ['data.options', '--options'],
]);

/** What `select` and `predict` take in place of a config file. The keys mean what they do in one. */
export interface TaskOptions extends StoreOptions, JobOptions {
  revision?: string;
  dtype?: Dtype;
  pool?: string;
  /** The address of a server that runs the model, and its name for it. */
  endpoint?: string;
  servedName?: string;
  /** The words to score, or a map from the data's values to them. Default: the data's values. */
  labels?: string[] | Map<string, string>;
  /** The columns of the input and of the label. */
  text?: string | string[];
  label?: string;
  /** The columns that templates use by name, or a map from a name to its column. */
  fields?: DataSource['fields'];
  /** The column that lists a row's options, or a column for each. It makes this a choice task. */
  options?: DataSource['options'];
  /** With `{prompt}` in it, the context around each prompt. Without, a whole template, of which there may be several. */
  template?: string | string[];
  /** What the whole templates score in a choice task. Default: texts. */
  answers?: 'texts' | 'letters';
  separator?: string;
  system?: string;
  /** The file or other source that the shots come from. Default: the data itself. */
  shotsFrom?: string | Partial<DataSource>;
  /** Further keys of a task's `data`, such as `sheet` or `encoding`. */
  data?: Partial<DataSource>;
  seed?: number;
  maxInputTokens?: number;
  chat?: boolean;
  shots?: number;
}

export function dataOf({ text, label, fields, options, data }: TaskOptions): Partial<DataSource> {
  return { ...data, ...defined({ text, label, fields, options }) };
}

/** Sorts what `template` holds into the task's template, and prompts that are whole templates. */
export function templatesOf({ template = [], answers }: TaskOptions): {
  template?: string;
  prompts: object[];
} {
  const all = [template].flat();
  const wrapping = all.filter((text) => text.includes('{prompt}'));
  if (wrapping.length > 0 && all.length > 1)
    throw new InputError('A --template with {prompt} goes around every prompt, so it must be the only one.');
  const whole = wrapping.length > 0 ? [] : all;
  if (answers && whole.length === 0)
    throw new InputError('--answers applies only to a --template that is a whole context.');
  return { template: wrapping.at(0), prompts: whole.map((text) => defined({ template: text, answers })) };
}

/** The config of one model on one task. Its run is named after the command and the data. */
export async function oneTaskConfig(
  command: string,
  data: string,
  task: { data: Partial<DataSource> } & Record<string, unknown>,
  options: TaskOptions & { model: string },
): Promise<Config> {
  const { model: id, revision, dtype, pool, labels, seed, maxInputTokens, chat, shots, store } = options;
  const { separator, system, endpoint, servedName } = options;
  const { template } = templatesOf(options);
  const kind = task.data.options ? 'choice' : undefined;
  const shotsFrom = typeof options.shotsFrom === 'string' ? { file: options.shotsFrom } : options.shotsFrom;
  const settings = {
    kind,
    labels,
    seed,
    maxInputTokens,
    chat,
    shots,
    shotsFrom,
    template,
    separator,
    system,
  };
  const config = await resolveConfig(
    {
      models: [defined({ id, revision, dtype, pool, endpoint, servedName })],
      tasks: [defined({ name: 'task', ...settings, ...task })],
    },
    { name: `${command}-${nameOfData(data)}`, folder: '.', place: new Place(flagAt) },
    { store },
  );
  if (config.models[0].isGlob)
    throw new InputError(`--model: ${command} takes one model, and "${id}" is a glob. Name one folder.`);
  return { ...config, tasks: [{ ...config.tasks[0], name: nameOfData(data) }] };
}

/** A pattern such as `shards/*.csv` goes by its folder. */
export function nameOfData(data: string): string {
  return isGlob(data)
    ? nameOfData(path.resolve(data, '..'))
    : path.parse(data.replace(PACKED_ENDING, '')).name;
}

function defined(settings: object): object {
  return Object.fromEntries(Object.entries(settings).filter(([, value]) => value !== undefined));
}

/** The flag that stands for a key of the config that `oneTaskConfig` makes. */
function flagAt([, , ...keys]: KeyPath): string {
  const own = keys.at(-1);
  if (keys[0] === 'prompts' && (own === 'template' || own === 'answers')) return `--${own}`;
  return flagFor(keyText(keys));
}

/** `maxInputTokens` is `--max-input-tokens`, and `data.sheet` is `--data sheet`. */
export function flagFor(key: string): string {
  if (key === '' || key === 'id') return '--model';
  if (key.startsWith('data.')) return FLAGS_OF_DATA.get(key) ?? `--data ${key.slice('data.'.length)}`;
  return `--${key.replace(/[A-Z]/g, (letter) => `-${letter.toLowerCase()}`)}`;
}

/** Words an error about data for a command that has flags in place of a config's keys. */
export function rethrowWithFlags(error: unknown): never {
  if (!(error instanceof InputError)) throw error;
  const hints: string[] = [];
  const message = wordWith((key) => {
    const flag = flagFor(key);
    if (!flag.startsWith('--data ')) return flag;
    hints.push(` (Here that is ${flag}=VALUE.)`);
    return key;
  }, error.parts);
  throw new InputError(message, hints.at(0) ?? '');
}

/** Why a run of one task failed. */
export function errorOf({
  run,
  report,
  missing: [{ reason, badInput }],
}: Summary & { report: string }): Error {
  const resume = commandOn(storeOfReport(report, run), 'resume', run);
  return badInput
    ? new InputError(reason)
    : new ExplainedError(`${reason}\nFinished shards are kept: ${resume} goes on.`);
}
