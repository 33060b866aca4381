// A summary's metrics as one list, for whatever prints, draws or exports them all.
import { taskName, type Interval, type Metrics, type TaskAnalysis } from '../analysis/results.js';
import type { Summary } from './summary.js';

/** One number of one model. */
export interface MetricLine extends Pick<TaskAnalysis, 'model' | 'series' | 'trainingStep'> {
  /** What it is a number of: the suite, a group, a task, or those rows of a task that share a `data.group`. */
  level: 'suite' | 'group' | 'task' | 'rows';
  /** Such as `suite`, `mmlu`, `arc_easy (seed 1)` or `exam/history`. */
  name: string;
  metric: string;
  value: number;
  interval?: Interval;
  /** Absent for the suite. */
  examples?: number;
}

type Owner = Omit<MetricLine, 'metric' | 'value' | 'interval'>;

/** By model, each with its suite first, then its groups, and then its tasks. */
export function metricLines({ results, groups = [], suite = [] }: Summary): MetricLine[] {
  const ownerOf = ({ model, series, trainingStep }: Pick<Owner, 'model' | 'series' | 'trainingStep'>) => ({
    model,
    series,
    trainingStep,
  });
  const lines = [
    ...suite.flatMap((own) => {
      const { accuracy, accuracyInterval } = own;
      const metrics = {
        metrics: { accuracy: accuracy ?? undefined },
        metricIntervals: { accuracy: accuracyInterval },
      };
      return linesOf({ ...ownerOf(own), level: 'suite', name: 'suite' }, { ...own, ...metrics });
    }),
    ...groups.flatMap((own) =>
      linesOf(
        {
          ...ownerOf(own),
          level: 'group',
          name: taskName({ task: own.name, seed: own.seed }),
          examples: own.examples,
        },
        own,
      ),
    ),
    ...results.flatMap((own) => {
      const name = taskName(own);
      // Earlier releases gave a result only its accuracy.
      const { metrics = { acc: own.averageAccuracy ?? undefined } } = own;
      return [
        ...linesOf({ ...ownerOf(own), level: 'task', name, examples: own.examples }, { ...own, metrics }),
        ...(own.byGroup ?? []).flatMap((part) =>
          linesOf(
            { ...ownerOf(own), level: 'rows', name: `${name}/${part.group}`, examples: part.examples },
            part,
          ),
        ),
      ];
    }),
  ];
  const order = results.map(({ model }) => model);
  return lines.sort((a, b) => order.indexOf(a.model) - order.indexOf(b.model));
}

function linesOf(
  owner: Owner,
  { metrics = {}, metricIntervals, bitsPerByte, bitsPerByteInterval }: Partial<Metrics>,
): MetricLine[] {
  // A text task has that number as a metric already.
  const all = { ...metrics, ...(!('bits_per_byte' in metrics) && { bitsPerByte: bitsPerByte ?? undefined }) };
  const intervals: Metrics['metricIntervals'] = { ...metricIntervals, bitsPerByte: bitsPerByteInterval };
  return Object.entries<number | undefined>(all).flatMap(([metric, value]) =>
    value === undefined ? [] : [{ ...owner, metric, value, interval: intervals[metric] }],
  );
}
