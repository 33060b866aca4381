import { CancellationScope, isCancellation } from '@temporalio/workflow';
import type { RunRef } from '../activities/control.js';
import { causeOf } from './failures.js';
import { control } from './proxies.js';

/** Runs a run's steps. Where they are cancelled or fail, its status in the store says so. */
export async function recordingStops<T>(ref: RunRef, steps: () => Promise<T>): Promise<T> {
  try {
    return await steps();
  } catch (error) {
    const record = (): Promise<void> =>
      isCancellation(error)
        ? control.recordStop(ref, 'cancelled')
        : control.recordStop(ref, 'failed', causeOf(error).message);
    // The store may be what failed, and then the first error is the one to report.
    await CancellationScope.nonCancellable(record).catch(() => undefined);
    throw error;
  }
}
