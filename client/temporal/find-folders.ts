import { randomUUID } from 'node:crypto';
import { CONTROL_QUEUE, poolQueue } from '../../activities/queues.js';
import { InputError } from '../../lib/errors.js';
import { findFolders, type FolderFinder, type Match } from '../../runs/start/globs.js';
import { logOf, type JobOptions } from '../../runs/start/options.js';
import { follow } from './cluster.js';
import { configuredTemporal, withClient } from './connection.js';
import { findWorkers, missingWorkerWarnings } from './pools.js';

/** Looks on this machine and then, on a fleet, on a worker of the glob's pool. */
export function hereOrOnWorkers(options: JobOptions): FolderFinder {
  return async (glob) => {
    const here = await findFolders(glob);
    const fleet = configuredTemporal();
    if (here.length > 0 || !fleet) return here;
    return withClient(fleet, async (client) => {
      const nothingHere = `No folder on this machine matches the model ${glob.id}`;
      const [lacking] = missingWorkerWarnings(await findWorkers(client, [glob.pool]));
      if (lacking) throw new InputError(`${nothingHere}, and no worker can be asked. ${lacking}`);
      logOf(options).info(`${nothingHere}. Asking a worker of the pool "${glob.pool}".`);
      const handle = await client.workflow.start('findFolders', {
        workflowId: `find-folders-${randomUUID()}`,
        taskQueue: CONTROL_QUEUE,
        args: [poolQueue(glob.pool), glob],
      });
      const stopped = 'No run was started.';
      const following = { signal: options.signal, poll: () => Promise.resolve(), stopped, detached: stopped };
      const found = await follow<Match[]>({ client }, handle, following);
      if (found.length > 0) return found;
      throw new InputError(`${nothingHere} (${glob.folder}), and none on the worker does. Check the path.`);
    });
  };
}
