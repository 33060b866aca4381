import { hostname } from 'node:os';
import { WorkflowFailedError, type Client } from '@temporalio/client';
import { isOutdated } from '../../activities/queues.js';
import { messageOf } from '../../lib/errors.js';
import { workflowIdOf, type Failure, type Run, type StatusRecord } from '../../runs/catalog/run.js';
import { causeOf } from '../../workflows/failures.js';
import { configuredTemporal, localTemporal, withClient, type TemporalTarget } from './connection.js';
import { openWorkflow } from './outdated.js';
import { findWorkers, missingWorkerWarnings, workersOn, type PoolWorkers } from './pools.js';
import { queryProgress, rateOf, waitNotes } from './progress.js';

const FAILED_STEP = ['ActivityFailure', 'ChildWorkflowFailure'];

export interface LiveStatus {
  state?: 'interrupted' | 'failed';
  /** What stopped the run as a whole. */
  error?: string;
  pools?: PoolWorkers[];
  failures?: Failure[];
  rate?: ReturnType<typeof rateOf>;
  warnings: string[];
}

/** The server that a running run is on, if this machine can know it. */
export function serverOf(record: StatusRecord | undefined): TemporalTarget | undefined {
  if (!record?.owner) return configuredTemporal();
  return record.owner.host === hostname() ? localTemporal(record.owner.address) : undefined;
}

/** What only Temporal knows of a run that the store calls running. Without Temporal, the store's word stands. */
export async function liveStatus(run: Run, record: StatusRecord | undefined): Promise<LiveStatus> {
  const target = serverOf(record);
  if (!target) return { warnings: [] };
  const ask = async (client: Client): Promise<LiveStatus> => {
    const open = await openWorkflow(client, workflowIdOf(run));
    if (!open) {
      // It may have ended just now, or be about to start.
      const settled = (await run.read('status'))?.updatedAt === record?.updatedAt && !isRecent(record);
      return { ...(settled && (await unrecordedEnd(client, run))), warnings: [] };
    }
    if (isOutdated(open.taskQueue)) {
      const isServed = (await workersOn(client, open.taskQueue)).length > 0;
      const warning = `An earlier release began this run, so today's workers take it only after \`spellsweep resume ${run.id}\`.`;
      return { ...(!isServed && { state: 'interrupted' }), warnings: [warning] };
    }
    const pools = record?.owner
      ? undefined
      : await findWorkers(
          client,
          run.spec.models.map(({ pool }) => pool),
        );
    const answerable = !pools || pools[0].workers.length > 0;
    const report = answerable
      ? await queryProgress(client, workflowIdOf(run)).catch(() => undefined)
      : undefined;
    const waits = await waitNotes(client, [workflowIdOf(run), ...(report?.children ?? [])]);
    const warnings = [...missingWorkerWarnings(pools ?? []), ...(report?.tally.notes ?? []), ...waits];
    return { pools, failures: report?.tally.failures, rate: report && rateOf(report), warnings };
  };
  return withClient(target, ask).catch((error: unknown) => ({ warnings: [messageOf(error)] }));
}

/** A control worker that can't reach or write to the run's store can't record there that it failed. */
async function unrecordedEnd(client: Client, run: Run): Promise<Pick<LiveStatus, 'state' | 'error'>> {
  const end: unknown = await client.workflow
    .getHandle(workflowIdOf(run))
    .result()
    .catch((error: unknown) => error);
  return end instanceof WorkflowFailedError && FAILED_STEP.includes(end.cause?.name ?? '')
    ? { state: 'failed', error: causeOf(end.cause).message }
    : { state: 'interrupted' };
}

function isRecent(record: StatusRecord | undefined): boolean {
  return Date.now() - Date.parse(record?.updatedAt ?? '') < 5000;
}
