import { count, counted, parameterCount, formatDuration } from '../../lib/wording.js';
import type { Workload } from '../../runs/work/estimate.js';
import type { Pace } from '../../runs/work/pace.js';

import { formatRows } from './table.js';

const COLUMNS = ['Cells', 'Stored', 'To do', 'Tokens (est.)', 'Time (est.)'];
const DEVICE_NAMES: Record<string, string> = { cpu: 'a small CPU', mps: 'an Apple GPU', cuda: 'a large GPU' };

/** A table with a row for each workload. `headings` are those of the `names` that begin each row. */
export function formatWorkloads(headings: string[], rows: [names: string[], workload: Workload][]): string {
  const lines = rows.map(([names, { cells, tokens, seconds }]) => [
    ...names,
    ...[cells.total, cells.stored, cells.missing, tokens].map(count),
    seconds === null ? 'unknown' : formatDuration(seconds),
  ]);
  return formatRows(
    [[...headings, ...COLUMNS], ...lines],
    COLUMNS.map((_, index) => headings.length + index),
  );
}

/** Says what the times of a plan rest on. */
export function formatPaces(paces: Pace[]): string {
  const lines = paces.map((pace) => `${pace.model}: ${describePace(pace)}`);
  return ['Times are for one worker, and leave out starting and loading the model.', ...lines].join('\n');
}

function describePace(pace: Pace): string {
  if (pace.basis === 'unknown')
    return "its size or its server's speed is unknown here. Run it on a few examples, and its pace is measured from those.";
  const rate = `${pace.tokensPerSecond.toLocaleString('en', { maximumSignificantDigits: 3 })} tokens/s`;
  if (pace.basis === 'measured')
    return `${rate}, measured on ${pace.device} from its last ${counted(pace.shards, 'shard')} in this store.`;
  return (
    `${rate}, assumed for ${parameterCount(pace.parameters)} parameters on ` +
    `${DEVICE_NAMES[pace.device] ?? pace.device} at ${count(pace.flops / 1e9)} GFLOP/s. A first run measures it.`
  );
}
