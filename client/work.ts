import { once } from 'node:events';
import { isIPv6 } from 'node:net';
import { hostname } from 'node:os';
import { setTimeout as sleep } from 'node:timers/promises';
import type { Client } from '@temporalio/client';
import { IdleWatch } from '../workers/idle-watch.js';
import type { JsonLog } from '../workers/json-log.js';
import { CountingEngine, reportingShards } from '../workers/reporting.js';
import { loggingRuntime } from '../workers/runtime.js';
import { startWorkers } from '../workers/workers.js';
import { requireFree, type ListenAddress } from './ports.js';
import { requireNamespace, withClient, type TemporalTarget } from './temporal/connection.js';
import { findWorkers } from './temporal/pools.js';
import { scheduleWarnings } from './temporal/schedules.js';

/** How long after its grace a worker waits for a Temporal that doesn't answer. */
const HAND_BACK_SECONDS = 5;

export interface WorkOptions {
  control: boolean;
  pools: string[];
  /** As CUDA_VISIBLE_DEVICES names them. Default: all that are visible. */
  gpus?: string[];
  /** Seconds that a shard may go on after `signal`, before it is handed back. */
  grace: number;
  /** Seconds. */
  exitWhenIdle?: number;
  allowRemoteCode?: boolean;
  metrics?: ListenAddress;
  log: JsonLog;
  signal: AbortSignal;
  /** Called once Temporal lists the workers. */
  onReady?: () => void;
}

/** Works for a Temporal server until `signal`, or until idle for long enough. */
export async function work(target: TemporalTarget, options: WorkOptions): Promise<void> {
  const { control, pools, gpus, grace, exitWhenIdle, metrics, log, signal } = options;
  if (metrics) await requireFree(metrics, '--metrics');
  const env = gpus && { CUDA_VISIBLE_DEVICES: gpus.join(',') };
  const engine =
    pools.length > 0 ? new CountingEngine({ log, env, allowRemoteCode: options.allowRemoteCode }) : undefined;
  const asked = (signal.aborted ? Promise.resolve() : once(signal, 'abort')).then(() => 'asked to');
  const run = async (client: Client, key?: string): Promise<void> => {
    await requireNamespace(client);
    // An engine that can't start should fail here, and not use up the attempts of a run's shards.
    const names = engine?.environment().then(({ deviceNames }) => deviceNames.join(', '));
    const device = await Promise.race([names, asked]);
    if (signal.aborted) return;
    const idle = new IdleWatch();
    const workers = await startWorkers({
      ...target,
      key,
      runtime: loggingRuntime(log, metrics && bindAddress(metrics)),
      control,
      scoring: engine && { pools, engine, allowRemoteCode: options.allowRemoteCode },
      log,
      graceSeconds: grace,
      interceptors: [idle.interceptor, reportingShards(log)],
    });
    const serving = async (): Promise<string> => {
      await untilListed(client, options);
      // The credentials may not allow listing schedules.
      if (control) for (const warning of await scheduleWarnings(client).catch(() => [])) log.warn(warning);
      log.info('ready', { address: target.connectionOptions.address, control, pools, gpus, device });
      options.onReady?.();
      await idle.idleFor(exitWhenIdle ?? Infinity);
      return `idle for ${exitWhenIdle} s`;
    };
    try {
      log.info('stopping', { reason: (await Promise.race([asked, serving(), workers.ended])) ?? 'ended' });
    } finally {
      await Promise.race([workers.stop(), sleep((grace + HAND_BACK_SECONDS) * 1000, null, { ref: false })]);
    }
  };
  await withClient(target, run).finally(() => engine?.close());
  log.info('stopped');
}

function bindAddress({ host, port }: ListenAddress): string {
  return `${isIPv6(host) ? `[${host}]` : host}:${port}`;
}

/** Waits until this process polls each of its queues, so that `status` shows it once it says "ready". */
async function untilListed(client: Client, { control, pools, signal }: WorkOptions): Promise<void> {
  const identity = `${process.pid}@${hostname()}`;
  for (;;) {
    const found = await findWorkers(client, pools).catch(() => undefined);
    if (found?.every(({ pool, workers }) => workers.includes(identity) || (pool === null && !control)))
      return;
    await sleep(100, undefined, { signal });
  }
}
