import type { Client } from '@temporalio/client';
import { CONTROL_QUEUE, poolQueue } from '../activities/queues.js';

const ACTIVITY_QUEUE = 2;

export interface PoolWorkers {
  /** Null for the control workers. */
  pool: string | null;
  /** Temporal lists a worker for up to five minutes after it last asked for work. */
  workers: string[];
  /** The command that starts one. */
  start: string;
}

/** The control workers, and the workers of each pool. */
export function findWorkers(client: Client, pools: string[]): Promise<PoolWorkers[]> {
  return Promise.all(
    [null, ...new Set(pools)].map(async (pool) => {
      const { pollers } = await client.workflowService.describeTaskQueue({
        namespace: client.options.namespace,
        taskQueue: { name: pool === null ? CONTROL_QUEUE : poolQueue(pool) },
        taskQueueType: ACTIVITY_QUEUE,
      });
      const start = `spellsweep worker ${pool === null ? '--control' : `--pool ${pool}`}`;
      return { pool, workers: pollers.map(({ identity }) => identity ?? '').sort(), start };
    }),
  );
}

export function missingWorkerWarnings(found: PoolWorkers[]): string[] {
  return found
    .filter(({ workers }) => workers.length === 0)
    .map(
      ({ pool, start }) =>
        `${pool === null ? 'There is no control worker' : `The pool "${pool}" has no worker`}. Start one with: ${start}`,
    );
}
