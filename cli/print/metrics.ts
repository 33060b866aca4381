import { isAccuracy } from '../../lib/config/metrics.js';
import { groupBy } from '../../lib/lists.js';
import { metricLines, type MetricLine } from '../../lib/summary/metric-lines.js';
import type { Summary } from '../../lib/summary/summary.js';
import { count, fixed, percent } from '../../lib/wording.js';
import { formatRows } from './table.js';

/** The metrics of the tasks that have one prompt, and so no other table. A group stands for its tasks. */
export function formatMetrics(summary: Summary): string[] {
  const { results, groups = [] } = summary;
  if (!results.some(({ prompts }) => prompts.length === 1)) return [];
  const averaged = groups.filter(({ metrics }) => Object.keys(metrics).length > 0);
  const hidden = new Set(averaged.flatMap(({ tasks }) => tasks));
  const shown = {
    ...summary,
    results: results.map((own) => (hidden.has(own.task) ? { ...own, metrics: {}, bitsPerByte: null } : own)),
  };
  const several = (summary.suite?.at(0)?.tasks.length ?? 0) > 1;
  const lines = metricLines(shown).filter(({ level }) => several || level !== 'suite');
  return groupBy(lines, ({ model }) => model).map((own) => {
    const rows = groupBy(own, ({ level, name }) => [level, name]).flatMap((metrics) =>
      metrics.map((line, at) => [
        at === 0 ? line.name : '',
        at === 0 && line.examples !== undefined ? count(line.examples) : '',
        line.level === 'suite' && line.metric === 'accuracy' ? 'accuracy above chance' : line.metric,
        formatValue(line, line.value),
        line.interval?.map((end) => formatValue(line, end)).join(' to ') ?? '',
      ]),
    );
    return `Metrics: ${own[0].model}\n${formatRows([['Task', 'Rows', 'Metric', 'Value', '95% interval'], ...rows], [1, 3])}`;
  });
}

function formatValue({ metric }: MetricLine, value: number): string {
  if (isAccuracy(metric)) return `${percent(value)}%`;
  return value >= 1e6 ? value.toExponential(2) : fixed(value, value >= 10 ? 2 : 4);
}
