import type { Summary } from '../analysis/summary.js';
import { historyOf } from '../nightly/history.js';
import { renderReport } from '../report/html.js';
import { runKey, type Run } from './run.js';

/** A run's HTML report, with the history of its schedule if it has one. */
export async function reportOf(run: Run, summary: Summary): Promise<string> {
  return renderReport(summary, await historyOf(run));
}

export async function storeReport(run: Run, summary: Summary): Promise<void> {
  await run.store.objects.put(runKey(run.id, 'report.html'), Buffer.from(await reportOf(run, summary)));
}
