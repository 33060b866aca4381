import {
  condition,
  defineSignal,
  getExternalWorkflowHandle,
  isCancellation,
  setHandler,
  sleep,
  workflowInfo,
} from '@temporalio/workflow';

/** Tells the holder of a pool who is waiting for it. */
export const waitingSignal = defineSignal<[string]>('waiting');
const poolFreeSignal = defineSignal('poolFree');

const FIRST_WAIT_MS = 5000;
const USUAL_WAIT_MS = 300_000;
const HEAD_START_MS = 3000;

/** A pool's lock is a workflow id: Temporal runs one workflow of an id at a time, and no crash can leave that held. */
export function lockId(queue: string): string {
  return `${queue}-turn`;
}

/**
 * How long a sweep waits before it tries the lock again, unless it is woken. Each try adds to its history and the
 * holder's, which Temporal limits. So after some hours the tries thin out, and ten years take about 550.
 */
export function nextWait(waitedMs: number): number {
  return Math.round(Math.max(Math.min(FIRST_WAIT_MS + waitedMs, USUAL_WAIT_MS), waitedMs / 50));
}

/** Tells those who wait for a pool that it is free. */
export async function wake(waiters: Iterable<string>): Promise<void> {
  for (const waiter of waiters) await delivered(getExternalWorkflowHandle(waiter).signal(poolFreeSignal));
}

/** Lets one sweep take turns on pools with other sweeps. */
export class PoolLocks {
  private wakeUps = 0;

  constructor() {
    setHandler(poolFreeSignal, () => void this.wakeUps++);
  }

  /** Calls `start`, which starts a child with the pool's lock id, until that id is free. */
  async acquire<T>(queue: string, start: () => Promise<T>): Promise<T> {
    // A holder that is terminated sends no signal, so each wait also has a time limit.
    for (const began = Date.now(); ;) {
      const seen = this.wakeUps;
      try {
        return await start();
      } catch (error) {
        if (!(error instanceof Error) || error.name !== 'WorkflowExecutionAlreadyStartedError') throw error;
      }
      const holder = getExternalWorkflowHandle(lockId(queue));
      if (await delivered(holder.signal(waitingSignal, workflowInfo().workflowId))) {
        await condition(() => this.wakeUps > seen, nextWait(Date.now() - began));
      }
    }
  }

  /** Wakes those who waited, and lets them go first. */
  async handOver(waiters: string[]): Promise<void> {
    await wake(waiters);
    if (waiters.length > 0) await sleep(HEAD_START_MS);
  }
}

/** False where the workflow has ended in the meantime. */
async function delivered(signal: Promise<void>): Promise<boolean> {
  try {
    await signal;
    return true;
  } catch (error) {
    if (isCancellation(error)) throw error;
    return false;
  }
}
