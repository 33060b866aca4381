import {
  DefaultLogger,
  IllegalStateError,
  NativeConnection,
  Runtime,
  type LogEntry,
  type NativeConnectionOptions,
  type RuntimeOptions,
} from '@temporalio/worker';
import { WORKER_HEARTBEAT_SECONDS } from '../activities/queues.js';
import { messageOf } from '../lib/errors.js';
import type { JsonLog } from './json-log.js';

/** Keeps the SDK's stack traces out of a terminal: activities and workflows explain their own failures. */
const QUIET: RuntimeOptions = {
  logger: new DefaultLogger('ERROR', () => undefined),
  telemetryOptions: { logging: { filter: 'off', forward: {} } },
};

/** The SDK attaches much else to a message, such as task tokens and whole requests. */
const KEPT_FIELDS = ['sdkComponent', 'taskQueue', 'workflowId', 'activityType', 'attempt', 'error'];

/** Sends the SDK's warnings to `log`, and serves Prometheus metrics where there is a HOST:PORT for them. */
export function loggingRuntime(log: JsonLog, metricsAddress?: string): RuntimeOptions {
  const forward = ({ level, message, meta = {} }: LogEntry): void => {
    // Said of every pool worker, which has none by design.
    if (message.startsWith('No workflows registered')) return;
    const fields = KEPT_FIELDS.filter((name) => name in meta).map(
      (name) => [name, messageOf(meta[name])] as const,
    );
    log[level === 'ERROR' ? 'error' : 'warn'](message, Object.fromEntries(fields));
  };
  return {
    logger: new DefaultLogger('WARN', forward),
    workerHeartbeatInterval: WORKER_HEARTBEAT_SECONDS * 1000,
    telemetryOptions: {
      logging: { filter: { core: 'WARN', other: 'ERROR' }, forward: {} },
      metrics: metricsAddress
        ? {
            prometheus: {
              bindAddress: metricsAddress,
              countersTotalSuffix: true,
              useSecondsForDurations: true,
            },
          }
        : undefined,
    },
  };
}

/** Sets up the SDK's runtime, which a process has one of, and connects it. Signals stay the caller's to handle. */
export function connectWorkers(options: NativeConnectionOptions, runtime = QUIET): Promise<NativeConnection> {
  try {
    Runtime.install({ ...runtime, shutdownSignals: [] });
  } catch (error) {
    // The program that imports this package has a runtime already.
    if (!(error instanceof IllegalStateError)) throw error;
  }
  return NativeConnection.connect(options);
}
