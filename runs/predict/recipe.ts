import { fieldsOf, textColumnsOf, type DataSource } from '../../lib/config/data-source.js';
import { defaultTemplate } from '../../lib/config/templates.js';
import type { Config, Label, ModelConfig, Prompt, TaskConfig } from '../../lib/config/types.js';
import { matchClasses } from '../../lib/datasets/labels.js';
import { loadSamples, type TaskSample } from '../../lib/datasets/load-samples.js';
import type { Sample, SampleRow } from '../../lib/datasets/sample.js';
import { labelWarnings, type Warn } from '../../lib/datasets/warnings.js';
import { builtInPool, labelWords } from '../../lib/ensemble/pool.js';
import { InputError } from '../../lib/errors.js';
import type { Calibration } from '../../lib/selection/choices.js';
import type { PredictionFit } from '../../lib/selection/prediction-fit.js';
import type { TaskSpec } from '../spec/spec.js';
import { dataOf, flagFor, oneTaskConfig, templatesOf, type TaskOptions } from '../start/one-task.js';
import { warnerOf } from '../start/options.js';
import { takeSnapshot } from '../start/snapshot.js';
import { readLabelColumn } from './golds.js';
import { firstExample, pathOfInput } from './inputs.js';

/** With more labels than this, the context around a pool's plain prompts doesn't list them. */
const MOST_LISTED = 20;

export interface PredictOptions extends TaskOptions {
  /** A Hub id or a folder. With no `prompt` and no whole `template`, an ensemble of prompts labels the file. */
  model?: string;
  /** The ensemble's pool, as a prompt file or a list. Default: the built-in one. */
  prompts?: string | (string | object)[];
  /** A file with labelled rows to learn from. It may be the input. */
  train?: string;
  /** A run of `predict` or `select`, by id or name. Default, without `model`: the store's latest `select`. */
  run?: string;
  /** How many of a `select`'s best prompts to average. Default: 1. */
  k?: number;
  /** The one prompt to use, as a whole `template` is. Either needs `model`. */
  prompt?: string;
  /** Default: that of the run. */
  calibrate?: Calibration;
  /** The classes' shares, by label. Those that are not named divide the rest. Default: they are learnt. */
  priors?: Record<string, number> | Map<string, number>;
  /** Leaves `prediction` empty where its probability is lower. */
  minConfidence?: number;
  /** Default: `NAME.predicted.EXT` beside the file. */
  out?: string;
}

/** How to label a file. The rows of `sample` are replaced by the file's. */
export interface Recipe {
  model: ModelConfig;
  task: TaskSpec;
  sample: Sample;
  /** As the user wrote them. The sample has the words that are scored. */
  labels: Label[];
  prompts: Prompt[];
  /** The prompts are a pool for an ensemble. */
  isPool: boolean;
  calibration: Calibration;
  /** The columns that the run read, where they were named. */
  columns?: Pick<DataSource, 'text' | 'fields' | 'options' | 'label' | 'firstClass'>;
  /** The run that it comes from. The rows of `sample` are then those that it learnt from, or chose by. */
  from?: { run: string; fit?: PredictionFit; learntEarlier?: SampleRow[] };
}

/** The prompts that the options give, to be used as they are. */
export function givenPrompts(options: PredictOptions): (string | object)[] {
  return [...(options.prompt === undefined ? [] : [options.prompt]), ...templatesOf(options).prompts];
}

/** The recipe of a command that names its model. */
export async function recipeFromOptions(file: string | string[], options: PredictOptions): Promise<Recipe> {
  const given = givenPrompts(options);
  const isPool = given.length === 0;
  const config = await configOf(file, given, options);
  const warn = warnerOf(options, flagFor);
  const labels = await labelsOf(config.tasks[0], warn);
  const task = isPool ? await forEnsemble(config.tasks[0], labels, options) : config.tasks[0];

  // Shots are drawn from all the rows. Without them the file needn't fit in memory.
  const withoutShots = async (): Promise<TaskSample[]> => {
    const scored = task.labels ?? labels;
    const sample = {
      ...(await firstExample(task.data)),
      labels: scored.map(({ word }) => word),
      available: 1,
      skipped: 0,
    };
    return [{ seed: task.seed as number, sample, labels: scored }];
  };
  const { spec, blobs } = await takeSnapshot(
    { ...config, tasks: [task] },
    { warn, load: task.shots ? loadSamples : withoutShots },
  );
  return {
    model: spec.models[0],
    task: spec.tasks[0],
    sample: blobs.get(spec.tasks[0].sample) as Sample,
    labels,
    prompts: blobs.get(spec.tasks[0].prompts) as Prompt[],
    isPool,
    calibration: 'none',
  };
}

async function configOf(
  file: string | string[],
  given: (string | object)[],
  options: PredictOptions,
): Promise<Config> {
  const { prompt, model } = options;
  const flag = given.length === 0 ? '--model' : prompt === undefined ? '--template' : '--prompt';
  if (prompt !== undefined && given.length > 1)
    throw new InputError(
      '--template has no {prompt}. Write it where the prompt belongs, or leave --prompt out.',
    );
  if (options.run !== undefined || options.k !== undefined)
    throw new InputError(`${flag} takes the place of --run and -k. Give one or the other.`);
  if (given.length > 0 && options.prompts)
    throw new InputError(`${flag} takes the place of --prompts. Give one or the other.`);
  if (model === undefined) throw new InputError(`${flag} needs --model.`);
  const data = dataOf(options);
  if (given.length === 0 && data.options) {
    throw new InputError(
      'An ensemble needs the same labels on every row. With --options, give a --template or a --prompt, or run select first.',
    );
  }
  if (given.length === 0 && options.template && !options.prompts)
    throw new InputError(
      'A --template with {prompt} goes around your own prompts. Give --prompt or --prompts.',
    );

  // Here the file's own labels matter only as a list of the classes, or as shots.
  const needsLabels = !(options.labels ?? data.options) || (options.shots && !options.shotsFrom);
  const unread = needsLabels ? {} : { label: undefined, unlabelled: true };
  // The shots' file has its labels in the column that was named.
  const shotsFrom =
    typeof options.shotsFrom === 'string'
      ? { file: options.shotsFrom, label: data.label }
      : options.shotsFrom;
  // The built-in pool depends on the labels, so a prompt stands in for it until they are known.
  const prompts = given.length > 0 ? given : (options.prompts ?? ['Label:']);
  const task = { data: { ...data, ...unread, file }, prompts, examples: 1 };
  return oneTaskConfig('predict', pathOfInput(file), task, { ...options, model, shotsFrom });
}

async function labelsOf(task: TaskConfig, warn: Warn): Promise<Label[]> {
  if (task.labels || task.kind === 'choice') return task.labels ?? [];
  const column = await readLabelColumn(task.data);
  const classes = matchClasses(column, task);
  if (classes.labels.length === 0)
    throw new InputError(`${column.source} has no labels to choose between. List them with --labels.`);
  for (const warning of labelWarnings(column, classes, task)) warn(warning);
  return classes.labels;
}

/** A label that has no word of its own is scored as words, even where it is written as an identifier. */
async function forEnsemble(task: TaskConfig, written: Label[], options: PredictOptions): Promise<TaskConfig> {
  const words = labelWords(written.map(({ word }) => word));
  const labels = written.map(({ value, word }, index) => ({
    value,
    word: value === word ? words[index] : word,
  }));
  const shape = {
    kind: task.kind,
    hasText: textColumnsOf(task.data).length > 0,
    fields: fieldsOf(task.data).map(([name]) => name),
    hasLanguages: false,
  };
  const parts = [...(shape.hasText ? ['input'] : []), ...shape.fields];
  return {
    ...task,
    labels,
    prompts: options.prompts ? task.prompts : await builtInPool({ chat: task.chat, labels, parts }),
    template:
      labels.length > MOST_LISTED && !options.template ? defaultTemplate(shape, false) : task.template,
  };
}
