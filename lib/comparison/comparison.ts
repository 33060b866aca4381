import type { Interval, Measure, ResultName } from '../analysis/results.js';
import type { TaskKind } from '../config/types.js';
import { InputError } from '../errors.js';

// A comparison is stored with each night and printed by `compare --json`: add fields, never rename them.

export const DEFAULT_MAX_DROP = 0.02;
export const DEFAULT_ERROR_RATE = 0.01;

export type ModelPair = [base: string, run: string];

export interface ComparisonRules {
  /** The largest fall that is no regression, from 0 to 1. */
  maxDrop: number;
  /** The chance of a false regression in a whole comparison. */
  errorRate: number;
  /** Compares these models, and no others. */
  pairs?: ModelPair[];
}

/** Two means over the same examples and prompts. */
export interface Difference {
  base: number;
  run: number;
  /** The run's mean less the base's. */
  difference: number;
  /** Absent with fewer than two examples. */
  interval?: Interval;
}

/** The cells in which the two runs predict different labels. */
export interface ChangedPredictions {
  cells: number;
  share: number;
  interval?: Interval;
  /** Examples with at least one such cell. */
  examples: number;
  /** The commonest first. */
  moves: { from: string; to: string; cells: number }[];
}

/** One prompt's part in a result: the run's mean less the base's, and the share of its predictions that changed. */
export interface PromptDifference {
  prompt: string;
  /** In the run's pool. Absent from older nights. */
  index?: number;
  accuracy: number | null;
  score: number | null;
  changed: number | null;
}

/** The test of one measure. */
export interface Check {
  measure: Measure;
  /** As the limit reads it. A rise is negative. */
  fall: number;
  /** The chance of such a fall if nothing got worse, corrected for all the comparison's tests. */
  p: number;
  verdict: 'passed' | 'inconclusive' | 'regression';
  /** Where it is inconclusive: about how many examples would settle it. Null where no number would. */
  examplesNeeded?: number | null;
  /** The score fell past the limit, which is no regression since accuracy rose. */
  accuracyRose?: true;
  /** Chance may explain this task's fall, but not that of its model's tasks together. */
  pooled?: true;
}

/** The worst of some checks. It is absent without labels, and from the nights of the first two releases. */
export interface Judgement extends Partial<Pick<Check, 'verdict' | 'examplesNeeded'>> {
  checks?: Check[];
}

/** One model's tasks together, against one base. */
export interface PooledComparison
  extends Judgement, Pick<ResultComparison, 'model' | 'baseModel' | 'baseRun' | 'level'> {
  tasks: number;
}

/** One result of the run against one of the base, on the examples and prompts that both have. */
export interface ResultComparison extends ResultName, Judgement {
  /** Where each row has one answer, from a `predict`'s fit. A row then counts as one cell, and no prompt has a part. */
  answers?: 'fit';
  /** Absent from a `predict`, and from the nights of the first two releases. */
  kind?: TaskKind;
  baseModel: string;
  /** The run that has `baseModel`, where that is a best level, or an earlier checkpoint of the night's own run. */
  baseRun?: string;
  /** The base is a schedule's best accepted level. Such a result is listed only where it has not passed. */
  level?: true;
  revision: string;
  baseRevision: string;
  examples: number;
  /** Those that are labelled in both runs. */
  labelledExamples: number;
  /** What its verdict rests on. Null without labels. */
  judgedBy: Measure | null;
  regression: boolean;
  accuracy: Difference | null;
  score: Difference | null;
  /** Null unless both models give perplexities, and both runs scored the same texts, cut into as many tokens. */
  perplexity: Difference | null;
  /** Null for word prediction, and where the label words differ. */
  changedPredictions: ChangedPredictions | null;
  prompts: PromptDifference[];
  notes: string[];
}

export interface Uncompared extends ResultName {
  reason: string;
}

/** `incomplete`: no regression was found, but a result is missing. `unlabelled`: nothing could be judged. */
export type Verdict = Check['verdict'] | 'incomplete' | 'unlabelled';

export interface Comparison {
  formatVersion: 1;
  base: string;
  run: string;
  maxDrop: number;
  /** Absent from the nights of the first two releases, whose rule took no account of chance. */
  errorRate?: number;
  verdict: Verdict;
  results: ResultComparison[];
  pooled?: PooledComparison[];
  /** The base's results that could not be checked in the run. */
  missing: Uncompared[];
  /** The run's results that the base has nothing to set against. */
  added: ResultName[];
}

export function comparisonRules({
  maxDrop = DEFAULT_MAX_DROP,
  errorRate = DEFAULT_ERROR_RATE,
  pairs,
}: Partial<ComparisonRules>): ComparisonRules {
  const isPair = (pair: unknown): boolean => Array.isArray(pair) && pair.length === 2;
  if (pairs !== undefined && !(Array.isArray(pairs) && pairs.every(isPair)))
    throw new InputError("Write the pairs of models as lists, as in pairs: [['BASE_MODEL', 'RUN_MODEL']].");
  if (!(errorRate > 0 && errorRate <= 0.5))
    throw new InputError(
      '--error-rate must be above 0, and 0.5 at most: write 0.01 for one false alarm in 100.',
    );
  if (maxDrop >= 0 && maxDrop <= 1) return { maxDrop, errorRate, pairs };
  throw new InputError('--max-drop must be a fraction from 0 to 1: write 0.02 for two points of accuracy.');
}
