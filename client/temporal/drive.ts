import type { Client, WorkflowHandle } from '@temporalio/client';
import { CONTROL_QUEUE } from '../../activities/queues.js';
import { unlessDamaged } from '../../lib/store/store.js';
import type { Run } from '../../runs/catalog/run.js';
import { totalCells } from '../../runs/spec/spec.js';
import type { JobOptions } from '../../runs/start/options.js';
import type { ProgressReport, Tally } from '../../workflows/progress.js';
import type { RunInput } from '../../workflows/scoring.js';
import { follow, type Cluster, type Following } from './cluster.js';
import { findWorkers, missingWorkerWarnings } from './pools.js';
import { ProgressWatcher, queryProgress, waitNotes } from './progress.js';

const POOL_CHECK_MS = 30_000;

export type RunHandle = WorkflowHandle<() => Promise<Tally>>;

/** How a run is started. */
export interface Launch {
  /** A resumed run keeps its models' revisions. */
  resumed?: boolean;
  /** The words of a command that begins it anew. */
  command?: string[];
}

/** It goes by the run's records, so it is worked out before they say that it runs. */
export async function inputOf(run: Run, { resumed }: Launch): Promise<RunInput> {
  const pins = resumed ? ((await wasCompleted(run)) ? 'keep' : 'renew') : undefined;
  return { ref: { store: run.store.ref, run: run.id }, pins };
}

/** Starts a run's workflow, or attaches to it where it is running. */
export function startWorkflow(
  client: Client,
  run: Run,
  workflowId: string,
  input: RunInput,
): Promise<RunHandle> {
  return client.workflow.start(run.kind.workflow, {
    workflowId,
    taskQueue: CONTROL_QUEUE,
    workflowIdConflictPolicy: 'USE_EXISTING',
    args: [input],
  });
}

/** Either record may be the one that `resume` is to mend. */
async function wasCompleted(run: Run): Promise<boolean> {
  const records = [run.read('status'), run.read('summary')].map((record) => record.catch(unlessDamaged));
  return (await Promise.all(records)).some((record) => record?.state === 'completed');
}

export async function idlePoolWarnings({ client, local }: Cluster, run: Run): Promise<string[]> {
  return local
    ? []
    : missingWorkerWarnings(
        await findWorkers(
          client,
          run.spec.models.map(({ pool }) => pool),
        ),
      );
}

export function stoppedMessage(run: Run): string {
  return `The run ${run.id} was stopped. Its finished shards are kept: ${run.command('resume')} goes on.`;
}

/** Waits for a run to end, reporting its progress. */
export async function followRun(
  cluster: Cluster,
  run: Run,
  handle: RunHandle,
  options: JobOptions & Pick<Following, 'onStop'> & { onReport?: (report: ProgressReport) => Promise<void> },
): Promise<void> {
  const watcher = new ProgressWatcher(totalCells(run.spec), options);
  let poolsChecked = 0;
  const poll = async (): Promise<void> => {
    const isDue = Date.now() - poolsChecked > POOL_CHECK_MS;
    if (isDue) {
      poolsChecked = Date.now();
      watcher.warnOnce(await idlePoolWarnings(cluster, run));
    }
    const report = await queryProgress(cluster.client, handle.workflowId);
    watcher.report(report);
    await options.onReport?.(report);
    // A local worker logs to this terminal itself.
    if (isDue && !cluster.local)
      watcher.warnOnce(await waitNotes(cluster.client, [handle.workflowId, ...report.children]));
  };
  const undelivered = run.kind.deliver ? ` Its file is written only by ${run.command('resume')}.` : '';
  const tally = await follow(cluster, handle, {
    signal: options.signal,
    poll,
    onStop: options.onStop,
    stopped: stoppedMessage(run),
    detached: `The run ${run.id} goes on. ${run.command('status')} shows it, and ${run.command('cancel')} stops it.${undelivered}`,
  });
  watcher.warnOnce(tally.notes);
  if (tally.failures.length === 0)
    watcher.report({ tally, goal: { missing: tally.computed, work: tally.work } });
}
