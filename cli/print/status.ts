import { describeFailure, describeStatus, type RunStatus } from '../../client/status.js';
import { taskName } from '../../lib/analysis/results.js';
import { count } from '../../lib/wording.js';
import { formatRows } from './table.js';

export function formatStatus(status: RunStatus): string {
  const { run, state, progress, pools = [], failures, warnings } = status;
  const tasks = progress.map(({ model, task, language, seed, pool, done, total }) => [
    model,
    taskName({ task, language, seed }),
    pool,
    count(done),
    count(total),
  ]);
  const workers = pools.map(({ pool, workers }) => [pool ?? '(control)', workers.join(', ') || 'none']);
  const notes = [
    ...failures.map(describeFailure),
    ...warnings,
    ...(state === 'running' || state === 'completed'
      ? []
      : [`\`spellsweep resume ${run}\` computes what is missing.`]),
  ];
  return [
    `${run}: ${describeStatus(status)}`,
    formatRows([['Model', 'Task', 'Pool', 'Done', 'Cells'], ...tasks], [3, 4]),
    workers.length > 0 && formatRows([['Pool', 'Workers'], ...workers]),
    notes.join('\n'),
  ]
    .filter(Boolean)
    .join('\n\n');
}
