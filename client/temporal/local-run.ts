// A run on a private server. No other command can reach that, so all that others may ask goes through the store.
import { InputError, messageOf, StoppedError } from '../../lib/errors.js';
import { redact } from '../../lib/log.js';
import { thisProcess } from '../../lib/pids.js';
import type { Start } from '../../lib/store/leases.js';
import { unlessDamaged } from '../../lib/store/store.js';
import type { RunLease } from '../../runs/catalog/lease.js';
import type { Run, StatusRecord } from '../../runs/catalog/run.js';
import type { JobOptions } from '../../runs/start/options.js';
import { unpinFailedFolders } from '../../runs/work/missing.js';
import type { ProgressReport } from '../../workflows/progress.js';
import type { RunInput } from '../../workflows/scoring.js';
import { withCluster } from './cluster.js';
import { followRun, inputOf, startWorkflow, stoppedMessage, type Launch } from './drive.js';
import { rateOf, waitNotes } from './progress.js';

export async function scoreHere(
  run: Run,
  launch: Launch,
  start: Start,
  lease: RunLease,
  options: JobOptions,
): Promise<void> {
  const [input, before] = [await inputOf(run, launch), await run.read('status').catch(unlessDamaged)];
  if (launch.resumed) await unpinFailedFolders(run);
  await run.setStatus({
    state: 'running',
    store: run.store.location,
    owner: thisProcess(),
    command: launch.command,
  });
  try {
    await start.finish();
    await score(run, input, lease, options);
  } catch (error) {
    if (lease.isLost) return lease.lost;
    // The store may be what failed, and then the first error is the one to report.
    await recordEnd(run, error, lease, before).catch(() => undefined);
    throw error;
  }
}

function score(run: Run, input: RunInput, lease: RunLease, options: JobOptions): Promise<void> {
  const { live, signal } = lease;
  const onLoading = (model?: string): void => void (live.step = model && `loading ${model}`);
  return withCluster({ ...options, onLoading }, async (cluster) => {
    if (signal.aborted) throw new StoppedError(stoppedMessage(run));
    const { client, local } = cluster;
    const handle = await startWorkflow(client, run, run.id, { ...input, onePool: local?.pool });
    const isServed = run.spec.models.some(({ endpoint }) => endpoint);
    const onReport = async (report: ProgressReport): Promise<void> => {
      const { goal, tally, children } = report;
      if (goal && live.step === 'starting') live.step = undefined;
      const waits = isServed ? await waitNotes(client, [run.id, ...children]) : [];
      Object.assign(live, {
        rate: rateOf(report),
        failures: tally.failures,
        warnings: [...tally.notes, ...waits],
      });
    };
    // A lost run's workflow is dropped, since cancelling would have it write the status.
    const onStop = () => (lease.isLost ? lease.lost : recordEnd(run, new StoppedError(), lease));
    await followRun(cluster, run, handle, { ...options, signal, onReport, onStop });
  });
}

/** Records what the workflow didn't get to. A completed run that could not be started again stays as it was. */
async function recordEnd(run: Run, error: unknown, { live }: RunLease, before?: StatusRecord): Promise<void> {
  const { state } = (await run.read('status')) ?? {};
  const { failures } = live;
  if (error instanceof StoppedError) {
    if (state === 'running' || state === 'cancelled') await run.setStatus({ state: 'cancelled', failures });
  } else if (state === 'running' && before?.state === 'completed') await run.write('status', before);
  else if (state === 'running')
    await run.setStatus({
      state: 'failed',
      failures,
      error: redact(messageOf(error)),
      badInput: error instanceof InputError,
    });
}
