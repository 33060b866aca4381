import type { ActivityInterceptorsFactory, NativeConnection, WorkerOptions } from '@temporalio/worker';
import type { Log } from '../lib/log.js';

export interface WorkerSetup {
  connection: NativeConnection;
  namespace: string;
  log: Log;
  /** How long an activity may go on after shutdown is asked for, before it is handed back. */
  graceSeconds: number;
  interceptors?: ActivityInterceptorsFactory[];
}

export function sharedOptions({
  connection,
  namespace,
  graceSeconds,
  interceptors,
}: WorkerSetup): Partial<WorkerOptions> {
  return {
    connection,
    namespace,
    interceptors: { activity: interceptors },
    shutdownGraceTime: graceSeconds * 1000,
    // A cancellation reaches an activity only in the answer to a heartbeat.
    maxHeartbeatThrottleInterval: '2s',
  };
}
