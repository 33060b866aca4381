import { distinct, sumOf } from '../../lib/lists.js';
import { findingOf } from '../../lib/report/page/finding.js';
import type { Report } from '../../lib/report/page/views.js';
import { summaryTables } from '../../lib/report/tables/all.js';
import { onePerTask } from '../../lib/report/tables/setup.js';
import type { Summary } from '../../lib/summary/summary.js';
import type { PastNight } from '../nightly/history.js';
import { historySection } from '../nightly/report.js';

/** A sweep's report. One that a schedule began opens with that schedule's history. */
export function sweepReport(summary: Summary, history: PastNight[] = []): Report {
  const tasks = onePerTask(summary.results);
  return {
    summary,
    tables: summaryTables(summary),
    finding: findingOf(summary),
    sizes: {
      Models: distinct(summary.results.map(({ model }) => model)).length,
      Tasks: tasks.length,
      ...(tasks.some(({ prompts }) => prompts.length > 1) && {
        Prompts: sumOf(tasks, ({ prompts }) => prompts.length),
      }),
      Cells: summary.cells.total,
    },
    sections: [historySection(history)],
  };
}
