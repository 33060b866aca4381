import { hostname } from 'node:os';
import type { WorkflowHandle } from '@temporalio/client';
import { CONTROL_QUEUE } from '../../activities/queues.js';
import { hashValue } from '../../lib/hash.js';
import { withLock } from '../../lib/processes/lock.js';
import { unlessDamaged, type Store } from '../../lib/store/store.js';
import { workflowIdOf, type Run } from '../../runs/catalog/run.js';
import { identityOf, totalCells, type Spec } from '../../runs/spec/spec.js';
import { logOf, type JobOptions } from '../../runs/start/options.js';
import { unpinFailedFolders } from '../../runs/work/missing.js';
import type { Tally } from '../../workflows/progress.js';
import type { RunInput } from '../../workflows/scoring.js';
import { follow, type Cluster } from './cluster.js';
import { configuredTemporal } from './connection.js';
import { endOutdatedRun, openWorkflow } from './outdated.js';
import { findWorkers, missingWorkerWarnings } from './pools.js';
import { ProgressWatcher, queryProgress, waitNotes } from './progress.js';

const POOL_CHECK_MS = 30_000;

export type RunHandle = WorkflowHandle<() => Promise<Tally>>;

/** Makes a second identical local command wait for the first. On a shared server it attaches instead. */
export function oneAtATime<T>(
  store: Store,
  spec: Spec,
  options: JobOptions,
  work: () => Promise<T>,
): Promise<T> {
  if (configuredTemporal()) return work();
  const onWait = (): void =>
    logOf(options).info('The same sweep is running here, or was just killed. Waiting for it.');
  return withLock(hashValue([store.ref.id, identityOf(spec)]), { onWait, signal: options.signal }, work);
}

/** Starts a run's workflow, or attaches to it where it is running. A resumed run keeps its models' revisions. */
export async function startRun({ client, local }: Cluster, run: Run, resumed: boolean): Promise<RunHandle> {
  const pins = resumed ? ((await wasCompleted(run)) ? 'keep' : 'renew') : undefined;
  if (!local) await endOutdatedRun(client, run);
  // While it runs, the status is the workflow's to write.
  if (local || !(await openWorkflow(client, workflowIdOf(run)))) {
    if (resumed) await unpinFailedFolders(run);
    const owner = local && { host: hostname(), pid: process.pid, address: local.address };
    await run.setStatus({ state: 'running', owner });
  }
  const input: RunInput = { ref: { store: run.store.ref, run: run.id }, pins, onePool: local?.pool };
  return client.workflow.start(run.kind.workflow, {
    workflowId: workflowIdOf(run),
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

/** Waits for a run to end, reporting its progress. */
export async function followRun(
  cluster: Cluster,
  run: Run,
  handle: RunHandle,
  options: JobOptions,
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
    // A local worker logs to this terminal itself.
    if (isDue && !cluster.local)
      watcher.warnOnce(await waitNotes(cluster.client, [handle.workflowId, ...report.children]));
  };
  const tally = await follow(cluster, handle, {
    signal: options.signal,
    poll,
    onStop: async () => {
      if ((await run.read('status'))?.state === 'running') await run.setStatus({ state: 'cancelled' });
    },
    stopped: `The run ${run.id} was stopped. Its finished shards are kept: \`spellsweep resume ${run.id}\` goes on.`,
    detached: `The run ${run.id} goes on. \`spellsweep status ${run.id}\` shows it, and \`spellsweep cancel ${run.id}\` stops it.`,
  });
  watcher.warnOnce(tally.notes);
  if (tally.failures.length === 0)
    watcher.report({ tally, goal: { missing: tally.computed, work: tally.work } });
}
