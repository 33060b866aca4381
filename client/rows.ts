import { cellRows } from '../lib/export/cell-rows.js';
import { promptRows } from '../lib/export/prompt-rows.js';
import type { Rows } from '../lib/export/rows.js';
import { measuredTasks } from '../lib/runs/measure.js';
import { racedParts } from '../lib/selection/race-run.js';
import { openRun, summaryOf, type StoreOptions } from './results.js';

/** A run's results as rows of texts and numbers. Tasks that a failed run left unfinished have none. */
export async function readRows(
  idOrName: string,
  level: 'prompts' | 'cells',
  options: StoreOptions = {},
): Promise<Rows> {
  const run = await openRun(idOrName, options);
  const summary = await summaryOf(run);
  if (level === 'prompts') return promptRows(summary);
  return cellRows(run.spec.selection?.raced ? racedParts(run) : measuredTasks(run, summary));
}
