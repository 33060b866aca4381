import path from 'node:path';
import { resolveConfig } from '../lib/config/load.js';
import type { Config, Dtype } from '../lib/config/types.js';
import type { DataSource } from '../lib/datasets/source.js';
import type { JobOptions } from './events.js';
import type { StoreOptions } from './results.js';

/** What `select` and `predict` take in place of a config file. The keys mean what they do in one. */
export interface TaskOptions extends StoreOptions, JobOptions {
  revision?: string;
  dtype?: Dtype;
  pool?: string;
  /** The words to score, or a map from the data's values to them. Default: the data's values. */
  labels?: string[] | Map<string, string>;
  /** The columns of the input and of the label. */
  text?: string | string[];
  label?: string;
  /** Further keys of a task's `data`, such as `sheet` or `encoding`. */
  data?: Partial<DataSource>;
  seed?: number;
  maxInputTokens?: number;
  chat?: boolean;
  shots?: number;
}

export function dataOf({ text, label, data }: TaskOptions): Partial<DataSource> {
  return { ...data, ...(text && { text }), ...(label && { label }) };
}

/** The config of one model on one task. Its run is named after the command and the data. */
export async function oneTaskConfig(
  command: string,
  data: string,
  task: object,
  options: TaskOptions & { model: string },
): Promise<Config> {
  const { model: id, revision, dtype, pool, labels, seed, maxInputTokens, chat, shots, store } = options;
  const config = await resolveConfig(
    {
      models: [defined({ id, revision, dtype, pool })],
      tasks: [defined({ name: 'task', labels, seed, maxInputTokens, chat, shots, ...task })],
    },
    { name: `${command}-${nameOfData(data)}`, folder: '.' },
    { store },
  );
  return { ...config, tasks: [{ ...config.tasks[0], name: nameOfData(data) }] };
}

export function nameOfData(data: string): string {
  return path.parse(data).name;
}

function defined(settings: object): object {
  return Object.fromEntries(Object.entries(settings).filter(([, value]) => value !== undefined));
}
