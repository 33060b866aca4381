// Grows a task's seeds before it is run: for `select --expand`, and for a config's `expand`.
import type { Config, Prompt, TaskConfig } from '../../lib/config/types.js';
import { InputError } from '../../lib/errors.js';
import { listed } from '../../lib/wording.js';
import { logOf, type JobOptions, type StoreOptions } from '../start/options.js';
import { blobsOf, takeSnapshot } from '../start/snapshot.js';
import type { Sample } from '../../lib/datasets/sample.js';
import type { ExpandOptions } from './options.js';
import { chooseGenerators, makePlan } from './prepare.js';

type Options = ExpandOptions & JobOptions & StoreOptions;

/** Grows seed prompts into more, which takes a workflow of its own. */
export type Expand = (seeds: Prompt[], options: Options) => Promise<{ prompts: Prompt[] }>;

export async function grownPool(seeds: Prompt[], options: Options, expand: Expand): Promise<Prompt[]> {
  const { prompts } = await expand(seeds, options);
  const log = logOf(options);
  if (prompts.length > seeds.length)
    log.info(`The pool grew from ${seeds.length} to ${prompts.length} prompts.`);
  else log.warn('Expansion kept no new prompt. `spellsweep expand` says why each was dropped.');
  return prompts;
}

/** The config with a pool in place of each task's seeds. All its data and settings are checked before a model loads. */
export async function withGrownPools(config: Config, job: JobOptions, expand: Expand): Promise<Config> {
  if (!config.tasks.some((task) => task.expand)) return config;
  const snapshot = await takeSnapshot(config, { log: logOf(job) });
  const settings = new Map<TaskConfig, Options>();
  for (const task of config.tasks.filter((own) => own.expand)) {
    const [{ sample }] = snapshot.spec.tasks.filter(({ name }) => name === task.name);
    const labels =
      task.kind === 'word' ? undefined : (await blobsOf(snapshot).getBlob<Sample>(sample)).labels;
    const { onEvent, signal, allowRemoteCode } = job;
    const options = { labels, ...task.expand, onEvent, signal, allowRemoteCode, store: config.store };
    await checkSettings(task, options);
    settings.set(task, options);
  }
  const tasks: TaskConfig[] = [];
  for (const task of config.tasks) {
    const options = settings.get(task);
    if (options) logOf(job).info(`Growing the prompts of ${task.name}.`);
    tasks.push(options ? { ...task, prompts: await grownPool(task.prompts, options, expand) } : task);
  }
  return { ...config, tasks };
}

/** The command's own checks name its flags, which are keys here. */
async function checkSettings(task: TaskConfig, options: ExpandOptions): Promise<void> {
  try {
    chooseGenerators(options);
    await makePlan(task.prompts, options);
  } catch (error) {
    if (!(error instanceof InputError)) throw error;
    const message = error.message.replace(
      /(?<=^|\s)--(?=paraphraser|endpoint|translator|pivots|example)/g,
      'expand.',
    );
    throw new InputError(`The task ${task.name} can't be expanded. ${message}`);
  }
}

/** For a plan, which loads no model. */
export function expansionNotes({ tasks }: Config): string[] {
  const names = tasks.filter(({ expand }) => expand).map(({ name }) => name);
  return names.length > 0
    ? [
        `This counts only the seeds of ${listed(names)}: neither expand's time, nor the prompts that it will add.`,
      ]
    : [];
}
