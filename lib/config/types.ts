import type { DataSource } from './data-source.js';
import type { ExpandSettings } from './expand.js';

/** One prompt of a pool, unfilled. */
export interface Prompt {
  text: string;
  /** The same as `text`, where the prompt is a whole context and not a part of the task's template. */
  template?: string;
  /** A template's own words for the data's values, in written order. */
  labels?: Label[];
  /** Those words in the order of the task's labels. They are known once the data has been read. */
  words?: string[];
  /** Scores the options' letters in place of their texts. */
  answers?: 'letters';
  /** In a choice task: each option fills `{option}` to make a context of its own, and this is scored after each. */
  answer?: string;
  /** 0 for a seed, 1 for a paraphrase, 2 for a backtranslation. Absent where the pool doesn't say. */
  step?: number;
  /** The text of the prompt that this one was made from. */
  parent?: string;
  /** Who or what wrote it. */
  generator?: string;
  /** Marked by the user as not a reasonable prompt for the task. */
  noisy?: boolean;
}

export const TASK_KINDS = ['classification', 'word', 'choice', 'completion', 'text'] as const;
export type TaskKind = (typeof TASK_KINDS)[number];

/** Whether a row has several answers, of which the likeliest is the prediction. */
export function choosesAnswer(kind: TaskKind): boolean {
  return kind === 'classification' || kind === 'choice';
}

/** Whether a cell is right or wrong. A completion is right where each of its tokens is the model's top one. */
export function hasAccuracy(kind: TaskKind): boolean {
  return choosesAnswer(kind) || kind === 'completion';
}

export const DTYPES = ['float32', 'float16', 'bfloat16'] as const;
export type Dtype = (typeof DTYPES)[number];

export interface ModelConfig {
  /** A Hub id or a folder, as the user wrote it or as a glob matched it. */
  id: string;
  /** What its results are called, where that is not its id. No cell depends on it. */
  name?: string;
  /** The absolute path, where `id` names a folder. It need exist only on the pool's workers. */
  folder?: string;
  /** Whether `id` and `folder` are a pattern. A schedule keeps it so, and a run has the folders that it matched. */
  isGlob?: boolean;
  /** On a folder that a glob matched: that glob's name. */
  glob?: string;
  /** Of a folder, only `predict` sets it: the content hash that the folder must still have. */
  revision?: string;
  pool: string;
  dtype?: Dtype;
  /** Score its tasks as chats, unless a task says otherwise. */
  chat?: boolean;
  /** Limits translation tasks to these languages for this model. */
  languages?: string[];
  /** The address of a server that runs it, such as http://gpu7:8000/v1. */
  endpoint?: string;
  /** The server's name for it, where that can't be told from its id. */
  servedName?: string;
  /** Only `predict` sets it: the values that the server must still give. */
  fingerprint?: Fingerprint;
}

/** What a server's model makes of a fixed text. It stands for the weights and their precision, which can't be seen. */
export interface Fingerprint {
  logprobs: number[];
  /** The mean difference between repeats. */
  noise: number;
}

/** What a result's `model` holds. It is unique in a run. */
export function modelName({ id, name }: Pick<ModelConfig, 'id' | 'name'>): string {
  return name ?? id;
}

/** A value in the data, and the word that is scored for it. */
export interface Label {
  value: string;
  word: string;
}

/** A task, tag or group of lm-evaluation-harness. */
export interface LmEvalSource {
  name: string;
  /** A folder of the user's own task files. */
  include?: string;
}

/** How a task's contexts are read. Each is undefined unless it is set, so that other cells keep their identity. */
export interface ContextSettings {
  /** No start token, unless the tokenizer adds one itself. */
  noStart?: true;
  /** The context gets no probability. */
  noPerplexity?: true;
}

export interface TaskConfig extends ContextSettings {
  name: string;
  /** The harness then gives its kind, data and prompt, and may make many tasks of it. */
  lmEval?: LmEvalSource;
  /** The built-in task that this one is or extends. */
  builtIn?: string;
  kind: TaskKind;
  data: DataSource;
  /** Absent: the distinct values in the data, sorted. */
  labels?: Label[];
  /** In the pool's order, without repeats. */
  prompts: Prompt[];
  /** `prompts` are then the seeds, which are grown before the task is run. */
  expand?: ExpandSettings;
  /** Where a prompt that is no whole template goes. Absent: the default for plain classification. */
  template?: string;
  /** The `answer` of the prompts that have none of their own. */
  answer?: string;
  separator?: string;
  /** Infinity for all. */
  examples: number;
  /** A list gives a result for each seed. */
  seed: number | number[];
  maxInputTokens?: number;
  /** Absent: as each model says. */
  chat?: boolean;
  /** Demonstrations shown before each example. */
  shots?: number;
  /** Where the demonstrations come from. Absent: the task's own data. */
  shotsFrom?: DataSource;
  /** The system message, for the models that score this task as a chat. */
  system?: string;
  /** Makes a word task a translation task: ISO 639-3 codes, each a column of the data and its own result. */
  languages?: string[];
}

/** A validated config with defaults, built-in tasks and flags applied, and every path absolute. */
export interface Config {
  name: string;
  /** An `s3://` address or an absolute folder. */
  store: string;
  models: ModelConfig[];
  tasks: TaskConfig[];
  /** The most prompts and examples in one shard. Changes the speed, not the results. */
  shard?: { prompts?: number; examples?: number };
  familySize?: number;
  /** Scores every cell again instead of reusing stored ones. */
  fresh?: boolean;
}
