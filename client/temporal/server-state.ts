// Temporal's part in deciding the state of a run on a fleet.
import { WorkflowFailedError, WorkflowNotFoundError, type Client } from '@temporalio/client';
import { isOutdated } from '../../activities/queues.js';
import { messageOf } from '../../lib/errors.js';
import { workflowIn, type AskServer } from '../../runs/catalog/state.js';
import { causeOf } from '../../workflows/failures.js';
import { configuredTemporal, serverName, withClient, type TemporalTarget } from './connection.js';
import { openWorkflow } from './outdated.js';
import { workersOn } from './pools.js';

const FAILED_STEP = ['ActivityFailure', 'ChildWorkflowFailure'];
/** A run's status is written just before its workflow starts. */
const STARTING_MS = 5000;

const unseen = (id: string, server: string | undefined, cause: string): Awaited<ReturnType<AskServer>> => ({
  state: 'running',
  warning: `${id} began on a fleet${server ? ` at ${server}` : ''}. Its workers, its failures and whether it still runs can't be seen here. ${cause}`,
});

/** Asks the configured server. Where that can't tell, the store's word stands, with a warning. */
export const askServer: AskServer = async (run, record) => {
  const target = configuredTemporal();
  if (!target) return unseen(run.id, record.server, 'Set TEMPORAL_ADDRESS to its server.');
  return withClient(target, (client) => askingWith(client, target)(run, record)).catch((error: unknown) =>
    unseen(run.id, record.server, messageOf(error)),
  );
};

export function askingWith(client: Client, target: TemporalTarget): AskServer {
  return async (run, record) => {
    const workflow = workflowIn(run, record);
    const open = await openWorkflow(client, workflow);
    if (open && isOutdated(open.taskQueue)) {
      const isServed = (await workersOn(client, open.taskQueue)).workers.length > 0;
      const warning = `An earlier release began this run, so today's workers take it only after ${run.store.command('resume', run.id)}.`;
      return { state: isServed ? 'running' : 'interrupted', workflow, warning };
    }
    if (open) return { state: 'running', workflow };
    const isStarting = Date.now() - Date.parse(record.updatedAt) < STARTING_MS;
    if (isStarting || (record.firing && (await openWorkflow(client, record.firing))))
      return { state: 'running' };
    const end: unknown = await client.workflow
      .getHandle(workflow)
      .result()
      .catch((error: unknown) => error);
    if (end instanceof WorkflowNotFoundError && (record.server ?? serverName(target)) !== serverName(target))
      return unseen(run.id, record.server, 'TEMPORAL_ADDRESS names another server.');
    // A control worker that can't reach or write to the run's store can't record there that it failed.
    return end instanceof WorkflowFailedError && FAILED_STEP.includes(end.cause?.name ?? '')
      ? { state: 'failed', error: causeOf(end.cause).message }
      : { state: 'interrupted' };
  };
}
