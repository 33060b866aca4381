// A result's metrics with their intervals, over all its prompts together.
import { isAccuracy } from '../config/metrics.js';
import { distinct, groupBy, range } from '../lists.js';
import { fold } from '../tables/core/text.js';
import { meanAt, type CellValues, type MeasuredTask } from './measured-task.js';
import type { Draws, GroupMetrics, Interval, Metrics } from './results.js';
import {
  isJudged,
  metricsOf,
  promptStatistics,
  type Statistic,
  type StatisticName,
  type Statistics,
} from './row-metrics.js';
import { percentileInterval, resamples, SIGNIFICANCE } from './statistics.js';

/** Names the rows whose group is blank. */
const NO_GROUP = '(none)';

export type Values = Partial<Record<StatisticName, number>>;

export interface MeasuredMetrics extends Metrics {
  byGroup?: GroupMetrics[];
  /** For each prompt. */
  prompts: Values[];
  draws?: Draws;
}

export function measureMetrics(measured: MeasuredTask, values: CellValues): MeasuredMetrics {
  const { rows } = measured.sample;
  const judged = range(rows.length).filter((at) => isJudged(rows[at]));
  if (judged.length === 0) return { metrics: {}, metricIntervals: {}, bitsPerByte: null, prompts: [] };
  let pooled: Statistics | undefined;
  const prompts = measured.prompts.map((_, prompt) => {
    const own = promptStatistics(measured, values, prompt);
    const result = valuesOn(own, judged);
    pooled = added(pooled, own);
    return result;
  });
  const on = (some: number[]) => metricsOn(metricsOf(measured), pooled ?? {}, some);
  const groups =
    rows[0].group === undefined ? undefined : groupBy(judged, (at) => fold(rows[at].group ?? ''));
  const byGroup = groups
    ?.map((some) => {
      const { draws, ...own } = on(some);
      return {
        group: rows[some[0]].group || NO_GROUP,
        examples: some.length,
        accuracy: draws.values.acc ?? null,
        ...own,
      };
    })
    .sort((a, b) => a.group.localeCompare(b.group, 'en', { numeric: true }));
  return { ...on(judged), byGroup, prompts };
}

/** Adds a prompt's columns to those of the prompts before it. */
function added(sums: Statistics | undefined, own: Statistics): Statistics {
  const entries = entriesOf(own).flatMap(([name, statistic]): [StatisticName, Statistic][] => {
    if (!sums) return [[name, statistic]];
    const earlier = sums[name]?.columns;
    const columns = earlier?.map((column, at) => column.map((sum, row) => sum + statistic.columns[at][row]));
    return columns ? [[name, { ...statistic, columns }]] : [];
  });
  return Object.fromEntries(entries);
}

function entriesOf(statistics: Statistics): [StatisticName, Statistic][] {
  return Object.entries(statistics).filter(([, own]) => own) as [StatisticName, Statistic][];
}

function valuesOn(statistics: Statistics, rows: number[]): Values {
  const entries = entriesOf(statistics);
  const columns = distinct(entries.flatMap(([, own]) => own.columns));
  // Every statistic is a ratio, so means serve as well as sums.
  const means = new Map(columns.map((column) => [column, meanAt(column, rows)]));
  return Object.fromEntries(
    entries.map(([name, own]) => [name, own.of(own.columns.map((column) => means.get(column) ?? NaN))]),
  );
}

function metricsOn(names: string[], statistics: Statistics, rows: number[]): Metrics & { draws: Draws } {
  const values = valuesOn(statistics, rows);
  const resampled = rows.length < 2 ? [] : Array.from(resamples(rows), (some) => valuesOn(statistics, some));
  const draws = { values, resampled, rows: rows.length };
  return { ...metricsFrom(names, draws), draws };
}

/** A number that JSON can't hold, such as the word perplexity of a text without spaces, is left out. */
export function metricsFrom(names: string[], { values, resampled, rows }: Draws): Metrics {
  const intervalOf = (name: string): Interval | undefined => {
    const own = resampled.map((draw) => draw[name] ?? NaN);
    if (own.length === 0 || !own.every(Number.isFinite)) return undefined;
    // Where every row is right or every row wrong, resamples show no doubt. This is Clopper and Pearson's bound.
    const bound = (SIGNIFICANCE / 2) ** (1 / rows);
    if (isAccuracy(name) && values[name] === 0) return [0, 1 - bound];
    return isAccuracy(name) && values[name] === 1 ? [bound, 1] : percentileInterval(own);
  };
  const kept = names.filter((name) => Number.isFinite(values[name]));
  const intervals = kept.map((name) => [name, intervalOf(name)] as const);
  return {
    metrics: Object.fromEntries(kept.map((name) => [name, values[name]])),
    metricIntervals: Object.fromEntries(intervals.filter(([, interval]) => interval)),
    bitsPerByte: Number.isFinite(values.bitsPerByte) ? (values.bitsPerByte ?? null) : null,
    bitsPerByteInterval: intervalOf('bitsPerByte'),
  };
}
