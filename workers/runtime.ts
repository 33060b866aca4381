import {
  DefaultLogger,
  IllegalStateError,
  NativeConnection,
  Runtime,
  type NativeConnectionOptions,
  type RuntimeOptions,
} from '@temporalio/worker';

/** Keeps the SDK's stack traces out of a terminal: activities and workflows explain their own failures. */
const QUIET: RuntimeOptions = {
  logger: new DefaultLogger('ERROR', () => undefined),
  telemetryOptions: { logging: { filter: 'off', forward: {} } },
};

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
