import { Worker } from '@temporalio/worker';
import { createControlActivities } from '../activities/control.js';
import { createExpansionActivities } from '../activities/expansion.js';
import { guarded } from '../activities/guard.js';
import { createNightlyActivities } from '../activities/nightly.js';
import { CONTROL_QUEUE } from '../activities/queues.js';
import { createSelectionActivities } from '../activities/selection.js';
import { Stores } from '../activities/stores.js';
import { packagePath } from '../lib/paths.js';
import { sharedOptions, type WorkerSetup } from './setup.js';

/** Runs the workflows, and the activities that need no model. */
export function createControlWorker(setup: WorkerSetup): Promise<Worker> {
  const stores = new Stores();
  return Worker.create({
    ...sharedOptions(setup),
    taskQueue: CONTROL_QUEUE,
    workflowBundle: { codePath: packagePath('dist/workflow-bundle.js') },
    activities: guarded(
      {
        ...createControlActivities(stores),
        ...createExpansionActivities(stores),
        ...createNightlyActivities(stores),
        ...createSelectionActivities(stores),
      },
      setup.log,
    ),
    // Each analysis holds a task's cells in memory.
    maxConcurrentActivityTaskExecutions: 8,
  });
}
