import { existsSync, statSync } from 'node:fs';
import { BUILT_IN_TASKS, readBuiltInTask } from '../../lib/config/built-in-tasks.js';
import { Place } from '../../lib/config/place.js';
import { seedsOf } from '../../lib/config/prompt-file.js';
import { count } from '../../lib/config/schema.js';
import { DEFAULT_TEMPLATE, LABELS_ENDING } from '../../lib/config/templates.js';
import type { Config, Prompt, TaskConfig } from '../../lib/config/types.js';
import { validate } from '../../lib/config/validate.js';
import { isGlob } from '../../lib/tables/folders.js';
import { loadSamples } from '../../lib/datasets/load-samples.js';
import type { Sample } from '../../lib/datasets/sample.js';
import { InputError } from '../../lib/errors.js';
import { packagePath, resolvePath } from '../../lib/paths.js';
import {
  calibrationNamed,
  canRace,
  checkMethods,
  DEFAULT_TOLERANCE,
  selectorNamed,
  type Calibration,
  type SelectionSpec,
  type Selector,
} from '../../lib/selection/choices.js';
import type { OpenStore } from '../../lib/store/leases.js';
import { suggest } from '../../lib/wording.js';
import { grownPool, type Expand } from '../expand/configured.js';
import type { ExpandOptions } from '../expand/options.js';
import {
  dataOf,
  flagFor,
  oneTaskConfig,
  rethrowWithFlags,
  templatesOf,
  type TaskOptions,
} from '../start/one-task.js';
import { logOf, warnerOf } from '../start/options.js';
import { freeze, type Prepared } from '../start/snapshot.js';

const GENERIC_SEEDS = packagePath('configs', 'select', 'seeds.yaml');
const CHOICE_SEEDS = packagePath('configs', 'select', 'choice-seeds.yaml');

export interface SelectOptions extends TaskOptions {
  /** A Hub id or a folder. */
  model: string;
  /** A prompt file or a list. Default: a built-in task's own pool, else generic seeds. */
  prompts?: string | (string | object)[];
  examples?: number;
  /** How many prompts to select. Default: 3. */
  k?: number;
  by?: Selector;
  calibrate?: Calibration;
  /** A race stops on a gap of this share of a prompt's value. Default: 0.01. With 0 it settles every gap. */
  tolerance?: number;
  /** Scores every cell in place of racing. */
  exhaustive?: boolean;
  /** Grows the prompts into a larger pool first, as `expand` does. */
  expand?: boolean | Omit<ExpandOptions, 'labels' | 'pool'>;
}

export async function prepareSelect(
  data: string,
  options: SelectOptions,
  expand: Expand,
  open?: OpenStore,
): Promise<Prepared> {
  const { selection, config, labels } = await readSelect(data, options);
  if (options.expand) config.tasks[0].prompts = await expanded(config.tasks[0], labels, options, expand);
  if (!selection.raced && !options.exhaustive)
    logOf(options).info(`${selection.by} can't be raced here, so every cell is scored.`);
  const { store, spec } = await freeze(config, { warn: warnerOf(options, flagFor) }, open);
  return { store, spec: { ...spec, selection } };
}

/** What a `select` is asked to do. It checks the options and the data, and writes nothing. */
export async function readSelect(
  data: string,
  options: SelectOptions,
): Promise<{ selection: SelectionSpec; config: Config; labels: string[] }> {
  const selection = selectionSpec(options);
  return { selection, ...(await configFor(data, selection, options).catch(rethrowWithFlags)) };
}

function selectionSpec(options: SelectOptions): SelectionSpec {
  const by = selectorNamed(options.by ?? 'perplexity');
  const calibration = calibrationNamed(options.calibrate ?? 'none');
  const k = validate(count, { value: options.k ?? 3, place: new Place('-k') }).value;
  const textColumns = options.text === undefined ? undefined : [options.text].flat();
  const { fields, options: choices } = dataOf(options);
  const columns = fields || choices ? { fields, options: choices } : undefined;
  const raced = !options.exhaustive && canRace(by, calibration);
  const { tolerance = raced ? DEFAULT_TOLERANCE : undefined } = options;
  if (tolerance !== undefined && !(tolerance >= 0 && tolerance < 1))
    throw new InputError('--tolerance must be a share from 0 up to 1, such as 0.01 or 1%.');
  return { k, by, calibration, raced, tolerance, textColumns, columns };
}

function expanded(
  task: TaskConfig,
  labels: string[],
  options: SelectOptions,
  expand: Expand,
): Promise<Prompt[]> {
  // A built-in pool is already an expansion of its seeds.
  const seeds = task.builtIn && !options.prompts ? seedsOf(task.prompts) : task.prompts;
  const settings = {
    ...options,
    // That is the scored model's server.
    endpoint: undefined,
    ...(typeof options.expand === 'object' && options.expand),
    labels: task.kind === 'word' ? undefined : labels,
  };
  return grownPool(seeds, settings, expand);
}

async function configFor(
  data: string,
  selection: SelectionSpec,
  options: SelectOptions,
): Promise<{ config: Config; labels: string[] }> {
  const templates = templatesOf(options).prompts;
  if (options.prompts && templates.length > 0)
    throw new InputError(
      'A --template without {prompt} takes the place of --prompts. Give one or the other.',
    );
  const prompts = templates.length > 0 ? templates : options.prompts;
  const own = dataOf(options);
  if (!existsSync(resolvePath('.', data)) && !isGlob(data) && !BUILT_IN_TASKS.includes(data))
    throw new InputError(`${data} is neither a file nor a built-in task. ${suggest(data, BUILT_IN_TASKS)}`);
  const isFile = existsSync(data) && statSync(data).isFile();
  const source =
    !isFile && BUILT_IN_TASKS.includes(data)
      ? {
          extends: data,
          prompts,
          data: own.file ? own : { ...(await readBuiltInTask(data, new Place(data))).data, ...own },
        }
      : { prompts: prompts ?? (own.options ? CHOICE_SEEDS : GENERIC_SEEDS), data: { ...own, file: data } };
  const config = await oneTaskConfig('select', data, { ...source, examples: options.examples }, options);
  const [task] = config.tasks;
  if (task.languages) {
    throw new InputError(`${data} has a result for each language. Rank its prompts with \`spellsweep run\`.`);
  }
  if (task.kind === 'choice') {
    checkMethods(task.kind, task.prompts, selection);
    const [{ sample }] = await loadSamples(task);
    return { config: withRowsToRank(config, sample, selection), labels: [] };
  }
  // Only the data can tell whether there are labels to list in the context.
  const isDefault = task.kind === 'classification' && templatesOf(options).template === undefined;
  const bare = isDefault
    ? { ...task, template: (task.template ?? DEFAULT_TEMPLATE).replace(LABELS_ENDING, '') }
    : task;
  const [{ sample }] = await loadSamples(bare);
  const { labels } = sample;
  if (labels.length > 0 || selection.by === 'accuracy')
    return { config: withRowsToRank(config, sample, selection), labels };
  if (selection.by === 'perplexity' && selection.calibration === 'none')
    return { config: { ...config, tasks: [bare] }, labels };
  const needy =
    selection.by === 'perplexity' ? `--calibrate ${selection.calibration}` : `--by ${selection.by}`;
  const fix = task.kind === 'word' ? 'Leave it out.' : 'List them with --labels.';
  throw new InputError(`${needy} needs labels to choose between, and ${sample.source} has none. ${fix}`);
}

/** Accuracy needs labelled rows, which a sample begins with. The others are then of use only to CBM. */
function withRowsToRank(config: Config, sample: Sample, { by, calibration }: SelectionSpec): Config {
  if (by !== 'accuracy') return config;
  const [task] = config.tasks;
  if (task.kind === 'word')
    throw new InputError(
      '--by accuracy needs labels to choose between, and a word task has none. Leave it out.',
    );
  const labelled = sample.rows.filter(({ gold }) => gold !== undefined).length;
  if (labelled === 0) {
    throw new InputError(
      `--by accuracy needs labelled rows, and ${sample.source} has none. ` +
        'Name their column with --label, or leave --by out to select without labels.',
    );
  }
  return calibration === 'cbm' ? config : { ...config, tasks: [{ ...task, examples: labelled }] };
}
