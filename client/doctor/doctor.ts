import { constants, existsSync } from 'node:fs';
import { access } from 'node:fs/promises';
import path from 'node:path';
import { existingTemporal } from '../../infra/programs.js';
import { loadConfig } from '../../lib/config/load.js';
import { resolveStore } from '../../lib/config/store-address.js';
import { modelName, type ModelConfig } from '../../lib/config/types.js';
import { ExplainedError } from '../../lib/errors.js';
import { Store } from '../../lib/store/store.js';
import { logOf, type StoreOptions } from '../../runs/start/options.js';
import {
  configuredTemporal,
  requiredTemporal,
  requireNamespace,
  withClient,
} from '../temporal/connection.js';
import { findWorkers, missingWorkerWarnings, type PoolWorkers } from '../temporal/pools.js';
import { scheduleWarnings } from '../temporal/schedules.js';
import { checkCache } from './cache.js';
import { check, checkMachine, type Check } from './machine.js';

export interface DoctorOptions extends StoreOptions {
  /** A config whose store, pools and model servers to check. */
  config?: string;
  /** Pools to check, in place of the config's. */
  pools?: string[];
}

export interface Diagnosis {
  ok: boolean;
  checks: Check[];
}

/** Checks what a run needs. It builds and creates nothing. */
export async function doctor({ config: file, pools, store }: DoctorOptions = {}): Promise<Diagnosis> {
  const config = file === undefined ? undefined : await loadConfig(file, { store });
  const location = config?.store ?? resolveStore(store);
  const groups = await Promise.all([
    checkMachine(),
    checkCache(),
    checkStore(location),
    checkTemporal(pools ?? config?.models.map(({ pool }) => pool) ?? [], pools !== undefined),
    ...(config?.models ?? []).filter(({ endpoint }) => endpoint).map(checkServer),
  ]);
  const checks = groups.flat();
  return { ok: checks.every(({ ok }) => ok), checks };
}

function checkStore(location: string): Promise<Check> {
  return check('Store', async () => {
    const store = await Store.find(location);
    const state = store ? `id ${store.ref.id.slice(0, 8)}` : 'no store yet; the first run makes it';
    if (location.startsWith('s3://')) return `${location}: ${state}. Reading works; writing is not tried.`;
    let folder = location;
    while (!existsSync(folder)) folder = path.dirname(folder);
    await access(folder, constants.W_OK).catch(() => {
      throw new ExplainedError(`Can't write to ${folder}. Change its permissions, or name another store.`);
    });
    return `${location}: ${state}.`;
  });
}

async function checkServer(model: ModelConfig): Promise<Check> {
  const found = await check(`Server of ${modelName(model)}`, async () => {
    const { Servers } = await import('../../lib/backends/server/servers.js');
    const name = await new Servers({ log: logOf({}) }).check(model);
    return `${model.endpoint} serves it as ${JSON.stringify(name)}, and echoes log-probabilities.`;
  });
  if (found.ok || !configuredTemporal()) return found;
  // On a fleet, only the workers need to reach the server, and to have its key.
  return {
    ...found,
    ok: true,
    detail: `Unchecked, unless this machine is one of the pool's. ${found.detail}`,
  };
}

/** The server, the control workers and the pools. Without `needsServer`, a run on this machine alone will do. */
async function checkTemporal(pools: string[], needsServer: boolean): Promise<Check[]> {
  let found: PoolWorkers[] = [];
  let stopped: string[] = [];
  const server = await check('Temporal', async () => {
    const target = needsServer ? requiredTemporal('Pools need a server.') : configuredTemporal();
    if (!target) return describePrivateServer();
    found = await withClient(target, async (client) => {
      await requireNamespace(client);
      stopped = await scheduleWarnings(client).catch(() => []);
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
  return [server, ...workers, ...stopped.map((detail) => ({ name: 'Schedule', ok: false, detail }))];
}

async function describePrivateServer(): Promise<string> {
  const program = await existingTemporal();
  const source = program
    ? `with ${program}`
    : 'once it, or `spellsweep fetch`, has installed the Temporal CLI';
  return `No server is configured. A run starts its own, and its workers, ${source}.`;
}
