// What paired rows say of a fall, in a form that can be tested alone or pooled over tasks. docs/verdicts.md explains it.
import type { Measure } from '../analysis/results.js';
import type { TaskKind } from '../config/types.js';
import { sumOf } from '../lists.js';

/** With fewer passages than this, their own spread says little. */
export const FEW_PASSAGES = 10;
/** Between healthy checkpoints, one answer's score moves in all its rows by up to about this share of the loss. */
const MOST_DRIFT = 0.1;
/** And by about this many times what the rows' changes differ among themselves. */
const DRIFT_PER_SPREAD = 2;
/** Where a label gains rows at another's cost, that moves accuracy by up to about this much. */
const MOST_TRADE = 0.05;
/** An answer that is right on fewer of the rows is no label. */
const LEAST_LABEL = 0.05;
/** All the rows of one task move together by about this many times what their changes differ. */
const SHIFT_PER_SPREAD = 0.1;
/** So that a task which barely moved doesn't outweigh all others in a pool. */
const LEAST_ERROR = 0.005;

export interface Evidence {
  measure: Measure;
  examples: number;
  /** The base's mean less the run's, in `unit`s. */
  fall: number;
  /** 1, or where the limit is a share of the base's loss, that loss. */
  unit: number;
  /** The fall as the limit reads it. */
  size: number;
  /** By passage. For accuracy they add up to `fall`, and for a score they are its residuals. */
  parts: Map<number, number>;
  /** How many passages of equal weight would tell as much. */
  passages: number;
  /** The variance that comes from answers which many rows share. More rows don't shrink it. */
  drift: number;
  /** The same of a score, from the prompts that all its rows share. */
  shift: number;
  /** A score's variance if chance moved each token by one nat. */
  assumed: number;
  /** The measure at a schedule's earlier checkpoints, in `unit`s, the oldest first. */
  history: number[];
}

/** One row's means over the prompts. */
export interface PairedRow {
  passage: number;
  base: number;
  run: number;
  /** Tells the right answers apart, where a model gave the answers by its own scores. */
  answer?: string | number;
}

export interface ScoredRow extends PairedRow {
  /** Of the right answer. */
  tokens: number;
}

function sumsBy<T, Key>(rows: T[], keyOf: (row: T) => Key, valueOf: (row: T) => number): Map<Key, number> {
  const sums = new Map<Key, number>();
  for (const row of rows) {
    const key = keyOf(row);
    sums.set(key, (sums.get(key) ?? 0) + valueOf(row));
  }
  return sums;
}

export function sumOfSquares(sums: Map<unknown, number>): number {
  let total = 0;
  for (const value of sums.values()) total += value * value;
  return total;
}

export function varianceOf({ parts, drift }: Evidence): number {
  return sumOfSquares(parts) + drift;
}

const passageOf = ({ passage }: PairedRow): number => passage;
const answerOf = ({ answer }: PairedRow): PairedRow['answer'] => answer;
const fallOf = ({ base, run }: PairedRow): number => base - run;

export function accuracyEvidence(rows: PairedRow[]): Evidence {
  const examples = rows.length;
  const parts = sumsBy(rows, passageOf, (row) => fallOf(row) / examples);
  const fall = sumOf(rows, fallOf) / examples;
  const shares = sumsBy(rows, answerOf, () => 1 / examples);
  const gained = sumOf([...sumsBy(rows, answerOf, (row) => -fallOf(row) / examples)], ([answer, gain]) =>
    answer !== undefined && Number(shares.get(answer)) >= LEAST_LABEL ? Math.max(0, gain) : 0,
  );
  const rest = { unit: 1, drift: Math.min(MOST_TRADE, gained) ** 2, shift: 0, assumed: 0, history: [] };
  return { measure: 'accuracy', examples, fall, size: fall, parts, passages: parts.size, ...rest };
}

/** What a fall in the score is measured in. Under one nat, a share of the loss would make much of nothing. */
export function unitOf(kind: TaskKind, baseScore: number): number {
  return kind === 'word' ? 1 : Math.max(1, -baseScore);
}

/** A word's limit is a share of its (geometric mean) probability. */
export function sizeOf(kind: TaskKind, fall: number): number {
  return kind === 'word' ? -Math.expm1(-fall) : Math.min(1, fall);
}

export function scoreEvidence(rows: ScoredRow[], kind: TaskKind): Evidence {
  const examples = rows.length;
  const score = sumOf(rows, ({ base }) => base) / examples;
  const unit = unitOf(kind, score);
  const whole = examples * unit;
  const fall = sumOf(rows, fallOf) / whole;
  const tokens = sumOf(rows, (row) => row.tokens);
  // A longer document is expected to fall by more.
  const shareOf = (row: ScoredRow): number => (kind === 'text' ? row.tokens / tokens : 1 / examples);
  const residualOf = (row: ScoredRow): number => fallOf(row) / whole - shareOf(row) * fall;
  const passages = 1 / sumOfSquares(sumsBy(rows, passageOf, shareOf));
  const correction = passages > 1 + 1e-9 ? Math.sqrt(passages / (passages - 1)) : 0;
  const spread = examples * sumOf(rows, (row) => residualOf(row) ** 2);
  const usual = Math.min(((MOST_DRIFT * Math.max(1, -score)) / unit) ** 2, DRIFT_PER_SPREAD ** 2 * spread);
  return {
    measure: 'score',
    examples,
    fall,
    unit,
    size: sizeOf(kind, fall),
    parts: sumsBy(rows, passageOf, (row) => correction * residualOf(row)),
    passages,
    drift: driftOf(rows, residualOf, usual),
    shift: SHIFT_PER_SPREAD ** 2 * spread,
    assumed: sumOfSquares(sumsBy(rows, passageOf, (row) => Math.sqrt(row.tokens) / whole)),
    history: [],
  };
}

/**
 * A model's liking for a label moves in all that label's rows at once, so they are no independent witnesses of it.
 * Two or three labels say little of how far, so each is taken to have at least the `usual` variance.
 */
function driftOf(rows: ScoredRow[], residualOf: (row: ScoredRow) => number, usual: number): number {
  const shares = sumsBy(rows, answerOf, () => 1 / rows.length);
  if (shares.size === rows.length) return 0;
  // The chance that two rows have the same right answer.
  const alike = sumOfSquares(shares);
  const sums = [...sumsBy(rows, answerOf, residualOf)];
  const between = sumOf(sums, ([answer, sum]) => sum ** 2 / (shares.get(answer) as number));
  return (alike - 1 / rows.length) * Math.max(usual, shares.size > 1 ? between / (1 - alike) : 0);
}

/** The mean over tasks of one measure. A score weighs by the inverse of its standard error, as in Stouffer's method. */
export function pooled(tasks: Evidence[]): Evidence {
  const { measure } = tasks[0];
  const spreadOf = (task: Evidence): number =>
    task.passages < FEW_PASSAGES ? Math.max(task.assumed, varianceOf(task)) : varianceOf(task);
  const raw = tasks.map((task) =>
    measure === 'accuracy' ? 1 : 1 / Math.max(LEAST_ERROR, Math.sqrt(spreadOf(task))),
  );
  const total = sumOf(raw, Number);
  const weighted = tasks.map((task, index) => ({ task, weight: raw[index] / total }));
  const mean = (read: (task: Evidence) => number, power = 1): number =>
    sumOf(weighted, ({ task, weight }) => weight ** power * read(task));
  const parts = new Map<number, number>();
  for (const { task, weight } of weighted)
    for (const [passage, part] of task.parts) parts.set(passage, (parts.get(passage) ?? 0) + weight * part);
  const checkpoints = Math.min(...tasks.map(({ history }) => history.length));
  // Welch and Satterthwaite's degrees of freedom.
  const freedom =
    mean(spreadOf, 2) ** 2 /
    mean((task) => spreadOf(task) ** 2 / Math.max(FEW_PASSAGES, task.passages - 1), 4);
  return {
    measure,
    examples: sumOf(tasks, ({ examples }) => examples),
    fall: mean(({ fall }) => fall),
    unit: 1,
    size: mean(({ size }) => size),
    parts,
    passages: Math.min(parts.size, 1 + (freedom || Infinity)),
    drift: mean((task) => spreadOf(task) - sumOfSquares(task.parts), 2),
    shift: 0,
    assumed: mean(({ assumed }) => assumed, 2),
    history: Array.from({ length: checkpoints }, (_, at) =>
      mean(({ history }) => history.at(at - checkpoints) as number),
    ),
  };
}
