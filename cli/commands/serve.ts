import type { Command } from 'commander';
import { stopSignal } from '../stop-signal.js';
import { DEFAULT_POOLS, portNumber, withWorkerOptions, type WorkerFlags } from '../worker-options.js';

export function serveCommand(program: Command): void {
  const command = program
    .command('serve')
    .description('run a lasting Temporal server, its web UI and both workers, on loopback')
    .option('--port <port>', "Temporal's port", portNumber, 7233)
    .option('--ui-port <port>', "the web UI's port", portNumber, 8233)
    .option('--dir <folder>', "where Temporal keeps runs and schedules (default: the user's data folder)");
  withWorkerOptions(command).action(
    async (flags: WorkerFlags & { port: number; uiPort: number; dir?: string }) => {
      const signal = stopSignal();
      const [{ serve }, { jsonLog }] = await Promise.all([
        import('../../client/serve.js'),
        import('../../workers/json-log.js'),
      ]);
      await serve({
        ...flags,
        pools: flags.pool ?? DEFAULT_POOLS,
        log: jsonLog(),
        signal,
        onReady: (address) => process.stdout.write(`export TEMPORAL_ADDRESS=${address}\n`),
      });
    },
  );
}
