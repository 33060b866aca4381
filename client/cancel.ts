import { setTimeout as sleep } from 'node:timers/promises';
import { InputError } from '../lib/errors.js';
import { workflowIdOf } from '../lib/runs/run.js';
import { withClient } from './connection.js';
import { serverOf } from './live-status.js';
import { openRun, type StoreOptions } from './results.js';
import { status, type RunStatus } from './status.js';

const WAIT_SECONDS = 10;

/** Stops a running run, and gives its status. Finished shards are kept, and a run that has ended is left as it is. */
export async function cancel(idOrName: string, options: StoreOptions = {}): Promise<RunStatus> {
  const run = await openRun(idOrName, options);
  const { state } = await status(run.id, options);
  if (state === 'interrupted') await run.setStatus({ state: 'cancelled' });
  if (state === 'running') {
    const record = await run.read('status');
    const target = serverOf(record);
    if (!target) {
      const fix = record?.owner
        ? `Cancel it on ${record.owner.host}.`
        : 'Set TEMPORAL_ADDRESS to its server.';
      throw new InputError(`The run ${run.id} is running out of this command's reach. ${fix}`);
    }
    await withClient(target, (client) => client.workflow.getHandle(workflowIdOf(run)).cancel());
    // The workflow records its own end, which takes a control worker.
    const deadline = Date.now() + WAIT_SECONDS * 1000;
    while (Date.now() < deadline && (await run.read('status'))?.state === 'running') await sleep(200);
  }
  return status(run.id, options);
}
