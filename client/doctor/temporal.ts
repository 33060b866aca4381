import { existingTemporal } from '../../infra/temporal-program.js';
import { configuredTemporal, requiredTemporal, requireNamespace, withClient } from '../connection.js';
import { findWorkers, missingWorkerWarnings, type PoolWorkers } from '../pools.js';
import { check, type Check } from './check.js';

/** The server, the control workers and the pools. Without `needsServer`, a run on this machine alone will do. */
export async function checkTemporal(pools: string[], needsServer: boolean): Promise<Check[]> {
  let found: PoolWorkers[] = [];
  const server = await check('Temporal', async () => {
    const target = needsServer ? requiredTemporal('Pools need a server.') : configuredTemporal();
    if (!target) return describePrivateServer();
    found = await withClient(target, async (client) => {
      await requireNamespace(client);
      return findWorkers(client, pools);
    });
    const { address, tls } = target.connectionOptions;
    return `${address}, namespace ${target.namespace}${tls ? ', over TLS' : ''}`;
  });
  const workers = found.map((queue) => {
    const [warning] = missingWorkerWarnings([queue]);
    const name = queue.pool === null ? 'Control' : `Pool ${queue.pool}`;
    return { name, ok: !warning, detail: warning ?? queue.workers.join(', ') };
  });
  return [server, ...workers];
}

async function describePrivateServer(): Promise<string> {
  const program = await existingTemporal();
  const source = program
    ? `with ${program}`
    : 'once it, or `spellsweep fetch`, has installed the Temporal CLI';
  return `No server is configured. A run starts its own, and its workers, ${source}.`;
}
