import { describeFiles, describeStatus, notesOn } from '../../client/describe-status.js';
import type { RunStatus } from '../../client/status.js';
import { taskName } from '../../lib/analysis/results.js';
import { count } from '../../lib/wording.js';
import { formatRows } from './table.js';

export function formatStatus(status: RunStatus): string {
  const { run, progress, pools = [] } = status;
  const tasks = progress.map(({ model, task, language, seed, pool, done, total }) => [
    model,
    taskName({ task, language, seed }),
    pool,
    count(done),
    count(total),
  ]);
  const workers = pools.map(({ pool, workers }) => [pool ?? '(control)', workers.join(', ') || 'none']);
  return [
    `${run}: ${describeStatus(status)}`,
    describeFiles(status),
    formatRows([['Model', 'Task', 'Pool', 'Done', 'Cells'], ...tasks], [3, 4]),
    workers.length > 0 && formatRows([['Pool', 'Workers'], ...workers]),
    notesOn(status).join('\n'),
  ]
    .filter(Boolean)
    .join('\n\n');
}
