import { messageOf } from '../../lib/errors.js';
import type { Store } from '../../lib/store/store.js';
import type { Summary } from '../../lib/summary/summary.js';
import type { Night, NightPlan } from './night.js';

/** Adds a night's metrics to its schedule's TensorBoard folder. A fault there changes no outcome, and becomes a note. */
export async function withEventsWritten(
  store: Store,
  night: Night,
  { tensorboard }: Pick<NightPlan, 'tensorboard'>,
  summary?: Summary,
): Promise<Night> {
  if (!tensorboard || !summary) return night;
  try {
    await (await import('../../lib/export/tensorboard.js')).writeEvents(summary, tensorboard);
    return night;
  } catch (error) {
    const fix = `${store.command('export', night.run, '--format', 'tensorboard', '--out', tensorboard)} writes them later.`;
    return {
      ...night,
      notes: [...(night.notes ?? []), `TensorBoard got no metrics. ${messageOf(error)} ${fix}`],
    };
  }
}
