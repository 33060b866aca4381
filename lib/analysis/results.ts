import type { HarnessTask } from '../config/metrics.js';
import type { Prompt, TaskKind } from '../config/types.js';

// These are parts of a summary, which is stored for ever and printed by `run --json`: add fields, never rename them.
// It is plain JSON. Accuracies and shares are fractions from 0 to 1.

/** A 95% percentile bootstrap interval. */
export type Interval = [low: number, high: number];

export type Correlation =
  { r: number; p: number; interval?: Interval } | { r: null; p: null; reason: string };

export interface Coefficients {
  pearson: Correlation;
  spearman: Correlation;
}

/** Perplexity against each measure, across prompts. `accuracy` is null for word prediction. */
export interface Correlations {
  score: Coefficients;
  accuracy: Coefficients | null;
}

export type Measure = 'score' | 'accuracy';

export interface PromptResult extends Omit<Prompt, 'text'> {
  /** Unfilled. */
  prompt: string;
  /** Null for a model that gives none, such as an encoder-decoder. */
  perplexity: number | null;
  /** Null without a labelled row. */
  score: number | null;
  /** Null without a labelled row, and for word prediction. `macroF1` is also null where options' texts are scored. */
  accuracy: number | null;
  macroF1: number | null;
  /** Choice tasks only: the accuracy when each score is divided by its answer's length in characters. */
  accuracyNorm?: number | null;
  /** Of the right answers. Absent without a labelled row, and from earlier releases. */
  bitsPerByte?: number;
  /** The mean length of its contexts. */
  tokens: number;
  /** Where its answers are classes: how many rows it gave each of the result's `labels`. */
  predictions?: number[];
  /** Word prediction: whether a quotation mark opens the label. */
  quoted?: boolean;
}

export interface Spread {
  worst: number;
  lowerQuartile: number;
  median: number;
  upperQuartile: number;
  best: number;
}

/** The correlations within a part of the pool. */
export interface Subset {
  prompts: number;
  correlations: Correlations;
}

/** Standard deviations with the divisors n − 1 and n. */
export interface Deviation {
  sample: number;
  population: number;
}

export interface GroupMean {
  mean: number;
  /** Null for a group of one. */
  deviation: Deviation | null;
}

export interface Gain {
  value: number;
  /** Absent with fewer than two labelled rows. */
  interval?: Interval;
}

/** The lowest-perplexity prompts against the seeds (null where there are none) and against the whole pool. */
export interface SpellComparison {
  selected: GroupMean;
  seeds: GroupMean | null;
  pool: GroupMean;
  gainOverSeeds: Gain | null;
  gainOverPool: Gain;
}

/** Over all of a result's prompts together. */
export interface Metrics {
  /** Under the names that lm-evaluation-harness gives them. */
  metrics: Partial<Record<string, number>>;
  /** Over resamples of the rows, of which there must be two. */
  metricIntervals: Partial<Record<string, Interval>>;
  /** The right answers' bits, divided by their bytes. Null without a labelled row. */
  bitsPerByte: number | null;
  bitsPerByteInterval?: Interval;
}

/** The rows of a task that have one value in its `data.group`. */
export interface GroupMetrics extends Metrics {
  group: string;
  examples: number;
  accuracy: number | null;
}

/** One model on a group of the harness's tasks, averaged as the group says. */
export interface GroupResult
  extends Metrics, Pick<TaskAnalysis, 'model' | 'seed' | 'series' | 'trainingStep'> {
  name: string;
  /** Its own tasks and groups. */
  children: string[];
  /** All tasks below it. */
  tasks: string[];
  examples: number;
}

/** One model's means over its labelled tasks. A group counts as one, and so do a task's seeds or languages. */
export interface SuiteResult
  extends
    Pick<Metrics, 'bitsPerByte' | 'bitsPerByteInterval'>,
    Pick<TaskAnalysis, 'model' | 'series' | 'trainingStep'> {
  tasks: string[];
  /** Of (accuracy − chance) / (1 − chance), so 0 is a blind guess. Null where no task has an accuracy. */
  accuracy: number | null;
  accuracyInterval?: Interval;
  /** How far it is behind the best model, in `accuracy` or else in `bitsPerByte`, on the same resamples. A training counts by its last checkpoint. */
  behind?: Gain & { model: string };
}

/** One model on one task, or on one language of a translation task. Earlier releases gave it no `Metrics`. */
export interface TaskAnalysis extends ResultName, Partial<Metrics> {
  /** Where lm-evaluation-harness built the task. */
  lmEval?: Pick<HarnessTask, 'task' | 'version' | 'leftOut'>;
  /** The demonstrations before each example. Absent where there is none, and from earlier releases. */
  shots?: number;
  /** Where its data names a `group`. */
  byGroup?: GroupMetrics[];
  /** The Hub id or the folder, where `model` is another name. */
  modelId?: string;
  /** Where the model is one of several checkpoints of a training: their common name. */
  series?: string;
  /** From the name of its folder or revision, or else from its trainer_state.json. */
  trainingStep?: number;
  /** The seed that drew its sample, listed or not. The first release didn't record it. */
  sampleSeed?: number;
  builtIn?: string;
  kind: TaskKind;
  revision: string;
  dtype: string;
  /** In half precision: the mean error in a token's log-probability, measured as the model loaded. */
  rounding?: number;
  parameters: number;
  /** The data in words. */
  source: string;
  /** The classes: a classification task's words, or the letters of a choice task that scores any. */
  labels: string[];
  template?: string;
  separator?: string;
  maxInputTokens: number;
  examples: number;
  labelledExamples: number;
  availableRows: number;
  skippedRows: number;
  truncatedInputs: number;
  /** Cells in which a token spans the join between the context and a label. */
  mergedCells: number;
  /** Cells with an answer that the tokenizer can't write, or two that it writes alike. Absent where there is none. */
  garbledCells?: number;
  /** In the pool's order. */
  prompts: PromptResult[];
  correlations: Correlations;

  averageAccuracy: number | null;
  bestHalfAccuracy: number | null;
  accuracySpread: Spread | null;
  /** Over resamples of the examples. Null with fewer than two labelled rows, and absent from the first release. */
  accuracyIntervals?: { firstPrompt: Interval; median: Interval } | null;
  averageMacroF1: number | null;
  /** The commonest gold label, and the accuracy of always answering it. */
  majorityBaseline: { label: string; accuracy: number } | null;
  /** The label predicted most often over all cells. Null for word prediction. */
  commonestPrediction: { label: string; share: number } | null;
  /** Prompts that give nearly every row one label. Null for word prediction. */
  collapsedPrompts: number | null;
  /** Whether the predictions as a whole, or most prompts, collapse onto one class. */
  collapsed: boolean;
  perplexityAgainstLength: Coefficients;
  /** Partial correlations, with the prompts' `tokens` held fixed. */
  correlationsAtFixedLength: Correlations;
  /** Word prediction only. */
  byQuotation: { quoted: Subset; unquoted: Subset } | null;
  /** Null where no prompt is marked noisy. */
  withoutNoisy: Subset | null;
  /** The pool's size after each step of its expansion, cumulative. Empty where no prompt has a step. */
  poolSizes: { step: number; prompts: number }[];
  /** Indexes in `prompts`, counted from 0, the most extreme first. Empty without perplexities. */
  rankings: { lowestPerplexity: number[]; highestPerplexity: number[]; highestPerplexityTenth: number[] };
  /** `selected` holds indexes in `prompts`, and none without perplexities. */
  spell: { selected: number[]; score: SpellComparison | null; accuracy: SpellComparison | null };

  warnings: string[];
}

/** SPELL's accuracy against the seeds', averaged over a model's classification tasks that have seeds and labels. */
export interface SpellAverage {
  model: string;
  tasks: string[];
  selected: GroupMean;
  seeds: GroupMean;
  gainOverSeeds: Gain;
}

/** How a model's accuracy on a task varies with the seed, which draws its sample and its demonstrations. */
export interface SeedSpread extends Omit<ResultName, 'seed'> {
  seeds: number[];
  firstPrompt: Spread;
  /** Of each seed's median over the prompts. */
  median: Spread;
}

/** Two models on one task, prompt by prompt. With several seeds, a prompt's accuracy is its mean over them. */
export interface ModelWins {
  models: [string, string];
  task: string;
  prompts: number;
  /** The share of the prompts under which each model is more accurate than the other. */
  wins: [number, number];
  ties: number;
}

/** How many of their ten best prompts two languages share, averaged over all pairs. */
export interface LanguageOverlap {
  model: string;
  task: string;
  languages: string[];
  /** Null for a model without perplexities. */
  byPerplexity: number | null;
  byScore: number | null;
  /** What two random choices of ten would share. */
  byChance: number;
}

/** How many of their ten best prompts two models share, averaged over classification tasks. */
export interface ModelOverlap {
  models: [string, string];
  tasks: string[];
  /** Null where either model has no perplexities. */
  byPerplexity: number | null;
  byAccuracy: number | null;
  byChance: number;
}

/** All that the analyses across tasks need from one grid. */
export interface AnalysedTask {
  result: TaskAnalysis;
  /** The resampled gains of SPELL over the seeds, for the interval of an average over tasks. */
  gainDraws: number[];
  /** Absent without a labelled row. */
  draws?: Draws;
}

/** Some numbers of a task, and the same on each resample of its rows. */
export interface Draws {
  values: Partial<Record<string, number>>;
  resampled: Draws['values'][];
  rows: number;
}

export interface ResultName {
  model: string;
  task: string;
  language?: string;
  /** Where the task lists several seeds. */
  seed?: number;
}

export function describeResult(name: ResultName): string {
  return `${name.model} on ${taskName(name)}`;
}

/** `ag_news`, `translation (fra)` or `arc_easy (seed 1)`. */
export function taskName({ task, language, seed }: Omit<ResultName, 'model'>): string {
  const details = [language, seed === undefined ? undefined : `seed ${seed}`].filter(Boolean);
  return details.length > 0 ? `${task} (${details.join(', ')})` : task;
}

/** What tells apart prompts that have the same text: their own words, or that they score letters. */
export function describeAnswers({
  words,
  answers,
  answer,
}: Pick<Prompt, 'words' | 'answers' | 'answer'>): string | undefined {
  return words?.join(', ') ?? answers ?? answer;
}

export function hasPerplexity({ prompts }: Pick<TaskAnalysis, 'prompts'>): boolean {
  return prompts.every(({ perplexity }) => perplexity !== null);
}

/** A letter is likelier than a sentence under any prompt, so scores compare only where the answers are the same. */
export function scoresCompare({ prompts }: { prompts: Pick<Prompt, 'words' | 'answers'>[] }): boolean {
  return new Set(prompts.map(describeAnswers)).size <= 1;
}

/** What a result's prompts are judged by: their score, or their accuracy where scores don't compare. */
export function measureOf(result: Pick<TaskAnalysis, 'prompts'>): Measure {
  return scoresCompare(result) ? 'score' : 'accuracy';
}
