// A run's tasks and groups as a benchmark's report lists them, each with its metrics.
import { taskName, type Interval, type Metrics, type TaskAnalysis } from '../../analysis/results.js';
import { isAccuracy } from '../../config/metrics.js';
import type { Summary } from '../../summary/summary.js';
import { fixed, percent } from '../../wording.js';

/** The name that a labelled result's `bitsPerByte` has among its metrics. */
export const ANSWER_BITS = 'answer_bits_per_byte';

export interface MetricValue {
  name: string;
  value: number;
  interval?: Interval;
}

/** One model on a task, on a group of tasks, or on the rows of a task that have one value in `data.group`. */
export interface Entry extends Pick<
  TaskAnalysis,
  'model' | 'task' | 'language' | 'seed' | 'series' | 'trainingStep' | 'parameters' | 'examples'
> {
  group?: string;
  prompts?: number;
  /** It belongs to a group of tasks. */
  isMember?: boolean;
  metrics: MetricValue[];
}

type WithMetrics = Partial<Metrics> & Partial<Pick<TaskAnalysis, 'averageAccuracy'>>;

/** An earlier release stored only the accuracy. */
export function metricValues({
  metrics,
  metricIntervals,
  averageAccuracy,
  ...own
}: WithMetrics): MetricValue[] {
  const values = Object.entries(metrics ?? { acc: averageAccuracy }).flatMap(([name, value]) =>
    typeof value === 'number' ? [{ name, value, interval: metricIntervals?.[name] }] : [],
  );
  // A document is its own answer.
  if (typeof own.bitsPerByte !== 'number' || metrics?.bits_per_byte !== undefined) return values;
  return [...values, { name: ANSWER_BITS, value: own.bitsPerByte, interval: own.bitsPerByteInterval }];
}

export function taskEntries({ results, groups = [] }: Pick<Summary, 'results' | 'groups'>): Entry[] {
  const members = new Set(groups.flatMap(({ tasks }) => tasks));
  return results
    .map((result) => ({
      ...result,
      prompts: result.prompts.length,
      isMember: members.has(result.task),
      metrics: metricValues(result),
    }))
    .filter(({ metrics }) => metrics.length > 0);
}

export function groupEntries({ results, groups = [] }: Pick<Summary, 'results' | 'groups'>): Entry[] {
  const members = new Set(groups.flatMap(({ children }) => children));
  return groups.map((group) => ({
    ...group,
    task: group.name,
    parameters: parametersOf(results, group.model),
    isMember: members.has(group.name),
    metrics: metricValues(group),
  }));
}

export function dataGroupEntries({ results }: Pick<Summary, 'results'>): Entry[] {
  return results.flatMap((result) =>
    (result.byGroup ?? []).map((own) => ({
      ...result,
      ...own,
      prompts: undefined,
      metrics: metricValues(own),
    })),
  );
}

/** The groups and tasks that are in no group, in the order of their first results. */
export function outerEntries(summary: Summary): Entry[] {
  const tasks = summary.results.map(({ task }) => task);
  const placeOf = ({ task }: Entry): number =>
    tasks.indexOf(summary.groups?.find(({ name }) => name === task)?.tasks[0] ?? task);
  return [...groupEntries(summary), ...taskEntries(summary)]
    .filter(({ isMember }) => !isMember)
    .sort((a, b) => placeOf(a) - placeOf(b));
}

/** Each model's means over its tasks, where those are several. */
export function suiteEntries({ results, suite = [] }: Summary): Entry[] {
  return suite
    .filter(({ tasks }) => tasks.length > 1)
    .map(({ accuracy, accuracyInterval, ...own }) => ({
      ...own,
      task: 'suite',
      parameters: parametersOf(results, own.model),
      examples: 0,
      metrics: metricValues({
        ...own,
        metrics: { acc_above_chance: accuracy ?? undefined },
        metricIntervals: { acc_above_chance: accuracyInterval },
      }),
    }));
}

function parametersOf(results: TaskAnalysis[], model: string): number {
  return results.find((result) => result.model === model)?.parameters ?? 0;
}

export function entryName(entry: Entry): string {
  return entry.group === undefined ? taskName(entry) : `${taskName(entry)}: ${entry.group}`;
}

export function metricTitle(name: string): string {
  if (name === 'acc_above_chance') return 'accuracy above chance (%)';
  if (name === ANSWER_BITS) return 'answer’s bits per byte';
  return isAccuracy(name) ? `${name} (%)` : name;
}

/** Accuracies are in percent. An untrained model's perplexity may have a dozen digits. */
export function metricText(name: string, value: number): string {
  if (isAccuracy(name)) return percent(value);
  if (value >= 1e6) return value.toExponential(2);
  return fixed(value, name.includes('perplexity') && value >= 10 ? 2 : 3);
}

/** `52.1 (50.0 to 54.2)`. */
export function withInterval({ name, value, interval }: MetricValue): string {
  const range = interval ? ` (${interval.map((end) => metricText(name, end)).join(' to ')})` : '';
  return metricText(name, value) + range;
}
