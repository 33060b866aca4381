// What an earlier release left on a Temporal server. No worker serves it, so its work goes on from the store.
import {
  WorkflowNotFoundError,
  type Client,
  type ScheduleDescription,
  type WorkflowExecutionDescription,
} from '@temporalio/client';
import { isOutdated } from '../../activities/queues.js';
import type { Store } from '../../lib/store/store.js';
import type { Run } from '../../runs/catalog/run.js';
import { catalogOf } from '../../runs/kinds.js';
import { nightNamed, nightOf } from '../../runs/nightly/night.js';
import { cancelNight } from '../../runs/nightly/upgrade.js';

const REASON = 'spellsweep was upgraded.';

function unlessEnded(error: unknown): undefined {
  if (error instanceof WorkflowNotFoundError) return undefined;
  throw error;
}

/** Undefined where no workflow of that id is open. */
export async function openWorkflow(
  client: Client,
  id: string,
): Promise<WorkflowExecutionDescription | undefined> {
  const found = await client.workflow.getHandle(id).describe().catch(unlessEnded);
  return found?.status.name === 'RUNNING' ? found : undefined;
}

/** Cancelling would take a worker. Temporal ends the workflow's children with it. */
async function terminate(client: Client, workflowId: string, runId?: string): Promise<void> {
  await client.workflow.getHandle(workflowId, runId).terminate(REASON).catch(unlessEnded);
}

/** Ends a run's workflow where an earlier release began it, and says whether it did. Its cells stay. */
export async function endOutdatedRun(client: Client, run: Run, workflow: string): Promise<boolean> {
  const open = await openWorkflow(client, workflow);
  if (!open || !isOutdated(open.taskQueue)) return false;
  // A night's firing would wait for ever, and hold back all later ones.
  const [night, firing] = [nightNamed(run.id), open.parentExecution];
  if (night && firing?.workflowId) {
    await cancelNight(catalogOf(run.store), night);
    await terminate(client, firing.workflowId);
  }
  await terminate(client, open.workflowId, open.runId);
  return true;
}

/** The same for the open firings of a schedule. Gives the runs that they leave unfinished. */
export async function endOutdatedFirings(
  client: Client,
  store: Store | undefined,
  { scheduleId, info }: ScheduleDescription,
): Promise<string[]> {
  const unfinished = [];
  for (const { workflow: firing } of info.runningActions) {
    const open = await openWorkflow(client, firing.workflowId);
    if (!open || !isOutdated(open.taskQueue)) continue;
    const night = nightOf(scheduleId, firing);
    if (store && (await cancelNight(catalogOf(store), night))) unfinished.push(night.run);
    await terminate(client, open.workflowId, open.runId);
  }
  return unfinished;
}
