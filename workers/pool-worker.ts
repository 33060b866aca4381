import { Worker } from '@temporalio/worker';
import { createGenerationActivities } from '../activities/generation.js';
import { guarded } from '../activities/guard.js';
import { createPoolActivities } from '../activities/pool.js';
import { poolQueue } from '../activities/queues.js';
import { Stores } from '../activities/stores.js';
import type { Engine } from '../lib/engine/engine.js';
import { sharedOptions, type WorkerSetup } from './setup.js';

/** Serves one pool with one engine, which does one thing at a time. */
export function createPoolWorker(setup: WorkerSetup, pool: string, engine: Engine): Promise<Worker> {
  const stores = new Stores();
  return Worker.create({
    ...sharedOptions(setup),
    taskQueue: poolQueue(pool),
    activities: guarded(
      { ...createPoolActivities(stores, engine), ...createGenerationActivities(stores, engine) },
      setup.log,
    ),
    maxConcurrentActivityTaskExecutions: 1,
  });
}
