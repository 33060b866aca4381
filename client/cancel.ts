import { setTimeout as sleep } from 'node:timers/promises';
import { InputError, StoppedError } from '../lib/errors.js';
import { waitForHolder } from '../runs/catalog/lease.js';
import type { Run } from '../runs/catalog/run.js';
import { stateOf } from '../runs/catalog/state.js';
import type { StoreOptions } from '../runs/start/options.js';
import { openRun } from './results.js';
import { status, type RunStatus } from './status.js';
import { requiredTemporal, withClient } from './temporal/connection.js';
import { liveStatus } from './temporal/live-status.js';
import { endOutdatedRun } from './temporal/outdated.js';
import { askServer } from './temporal/server-state.js';

const WAIT_MS = 10_000;

export interface CancelOptions extends StoreOptions {
  /** Marks a run as cancelled in this store, though its fleet can't be reached. It stops no worker. */
  force?: boolean;
}

/** Stops a running run, and gives its status. Finished shards are kept, and a run that has ended is left as it is. */
export async function cancel(idOrName: string, options: CancelOptions = {}): Promise<RunStatus> {
  const run = await openRun(idOrName, options);
  const { state, record, live, workflow, warning } = await stateOf(run, askServer);
  const hasEnded = state === 'failed' || (record && record.state !== 'running');
  if (workflow && record) await cancelWorkflow(run, workflow, record.updatedAt);
  else if (state === 'running' && !hasEnded && !record?.owner && !options.force) {
    throw new InputError(
      warning
        ? `${warning} If its fleet is gone, or this store is a copy, ${run.command('cancel', '--force')} gives the run up.`
        : `The run ${run.id} is just starting. Repeat the command in a moment.`,
    );
  } else if (!hasEnded) {
    // A local run looks for this in the store, on whatever host it is.
    await run.setStatus({ state: 'cancelled', failures: live?.failures }, state === 'running');
    if (state === 'running')
      await waitForHolder(run, { signal: AbortSignal.timeout(WAIT_MS) }).catch((error: unknown) => {
        if (!(error instanceof StoppedError)) throw error;
      });
  }
  return status(run.id, options);
}

async function cancelWorkflow(run: Run, workflow: string, began: string): Promise<void> {
  // The workflow knows nothing of the failures in its children that are still open.
  const { failures } = await liveStatus(run, workflow, began);
  await withClient(requiredTemporal('The run is on a fleet.'), async (client) => {
    if (await endOutdatedRun(client, run, workflow)) await run.setStatus({ state: 'cancelled' });
    else await client.workflow.getHandle(workflow).cancel();
  });
  // It records its own end, which takes a control worker.
  const stateNow = async () => (await run.read('status'))?.state;
  const deadline = Date.now() + WAIT_MS;
  while (Date.now() < deadline && (await stateNow()) === 'running') await sleep(200);
  if (failures?.length && (await stateNow()) === 'cancelled')
    await run.setStatus({ state: 'cancelled', failures });
}
