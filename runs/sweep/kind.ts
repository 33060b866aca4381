import { cellRows, promptRows } from '../../lib/export/rows.js';
import type { RunKind } from '../catalog/run.js';
import { historyOf } from '../nightly/history.js';

// Every kind imports its steps only when they run: `status` and `runs` need none of them, and must start quickly.
export const sweepKind: RunKind = {
  name: 'sweep',
  workflow: 'sweep',
  answers: { by: 'prompts' },
  wholeGrid: true,
  calibration: 'none',

  async rows(run, summary, level) {
    if (level === 'prompts') return promptRows(run.id, summary.results);
    const { measuredTasks } = await import('../results/measure.js');
    return cellRows(run.id, measuredTasks(run, summary));
  },

  async report(run, summary) {
    const { sweepReport } = await import('./report.js');
    return sweepReport(summary, await historyOf(run));
  },
};
