import { messageOf } from '../../lib/errors.js';
import { redact } from '../../lib/log.js';
import type { Start } from '../../lib/store/leases.js';
import { unlessDamaged } from '../../lib/store/store.js';
import type { Run } from '../../runs/catalog/run.js';
import { newWorkflowId, stateOf } from '../../runs/catalog/state.js';
import { unpinFailedFolders } from '../../runs/work/missing.js';
import type { Cluster } from './cluster.js';
import { serverName, withClient, type TemporalTarget } from './connection.js';
import { inputOf, startWorkflow, type Launch, type RunHandle } from './drive.js';
import { endOutdatedRun, openWorkflow } from './outdated.js';
import { askingWith } from './server-state.js';

/** Starts a run on a fleet, or attaches to it there, and then does `work` while connected. */
export async function onFleet(
  fleet: TemporalTarget,
  run: Run,
  launch: Launch,
  start: Start,
  work: (cluster: Cluster, handle: RunHandle) => Promise<void>,
): Promise<void> {
  const connected = withClient(fleet, async (client) => {
    const input = await inputOf(run, launch);
    const found = (await stateOf(run, askingWith(client, fleet)).catch(unlessDamaged))?.workflow;
    const going = found && !(await endOutdatedRun(client, run, found)) ? found : undefined;
    const workflow = going ?? (await newWorkflowId(run));
    // While it runs, the status is the workflow's to write.
    if (!(await openWorkflow(client, workflow))) {
      if (launch.resumed) await unpinFailedFolders(run);
      const runner = { store: run.store.location, server: serverName(fleet), workflow };
      await run.setStatus({ state: 'running', ...runner, command: launch.command });
    }
    const handle = await startWorkflow(client, run, workflow, input);
    await start.finish();
    await work({ client }, handle);
  });
  await connected.catch(async (error: unknown) => {
    // A new run that never reached the server says why. The store may be what failed.
    const record = async () =>
      (await run.read('status')) ?? run.setStatus({ state: 'failed', error: redact(messageOf(error)) });
    await record().catch(() => undefined);
    throw error;
  });
}
