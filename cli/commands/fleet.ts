import type { Command } from 'commander';
import { InputError } from '../../lib/errors.js';
import { EXIT, printResult, type ResultFlags } from '../print/output.js';
import { jsonOption, positiveInteger, storeOption } from './options.js';
import {
  DASHBOARD_PORT,
  DEFAULT_POOLS,
  poolOption,
  portNumber,
  seconds,
  withWorkerOptions,
  type WorkerFlags,
} from './worker-options.js';

interface Flags extends WorkerFlags {
  control?: boolean;
  gpusPerWorker?: number;
  exitWhenIdle?: number;
}

export function workerCommand(program: Command): void {
  const command = program
    .command('worker')
    .description('work for the Temporal server that TEMPORAL_ADDRESS names')
    .option(
      '--control',
      'run workflows and analyses (with neither this nor --pool: both, on the pool "default")',
    );
  withWorkerOptions(command)
    .option('--gpus-per-worker <n>', 'start a worker process on each group of n GPUs', positiveInteger)
    .option('--exit-when-idle <seconds>', 'exit after this long without work', seconds)
    .action(runWorker);
}

async function runWorker(flags: Flags): Promise<void> {
  const control = flags.control ?? !flags.pool;
  const pools = flags.pool ?? (flags.control ? [] : DEFAULT_POOLS);
  if (pools.length === 0 && (flags.gpus || flags.gpusPerWorker))
    throw new InputError('A control worker uses no GPU. Add --pool NAME.');
  const signal = stopSignal();
  const { requiredTemporal } = await import('../../client/temporal/connection.js');
  const target = requiredTemporal('A worker needs a Temporal server.');
  const log = (await import('../../workers/json-log.js')).jsonLog();
  const options = { ...flags, control, pools, log, signal };
  const { work } = await import('../../client/work.js');
  if (!flags.gpusPerWorker) return work(target, options);

  const { groupGpus } = await import('../../lib/backends/engine/gpus.js');
  const { visibleGpus } = await import('../../lib/backends/devices.js');
  const { runWorkerProcesses } = await import('./worker-processes.js');
  const groups = groupGpus(flags.gpus ?? (await visibleGpus()), flags.gpusPerWorker);
  // The control worker stays here, for as long as any of the others needs it.
  const allEnded = new AbortController();
  await Promise.all([
    runWorkerProcesses(groups, options).finally(() => allEnded.abort()),
    control && work(target, { control, pools: [], grace: flags.grace, log, signal: allEnded.signal }),
  ]);
}

export function serveCommand(program: Command): void {
  const command = program
    .command('serve')
    .description('run a lasting Temporal server, its web UI, both workers and the dashboard, on loopback')
    .option('--port <port>', "Temporal's port", portNumber, 7233)
    .option('--ui-port <port>', "the port of Temporal's web UI", portNumber, 8233)
    .option(
      '--dashboard-port <port>',
      `the dashboard's port (default: ${DASHBOARD_PORT}, or else a free one)`,
      portNumber,
    )
    .addOption(storeOption)
    .option('--dir <folder>', "where Temporal keeps runs and schedules (default: the user's data folder)");
  withWorkerOptions(command).action(runServer);
}

interface ServeFlags extends WorkerFlags {
  port: number;
  uiPort: number;
  dashboardPort?: number;
  dir?: string;
  store?: string;
}

async function runServer(flags: ServeFlags): Promise<void> {
  const signal = stopSignal();
  const [{ serve }, { jsonLog }, { startDashboard }, { LOOPBACK }, { default: getPort }] = await Promise.all([
    import('../../client/serve.js'),
    import('../../workers/json-log.js'),
    import('../../ui/server.js'),
    import('../../client/ports.js'),
    import('get-port'),
  ]);
  const log = jsonLog();
  const exclude = [flags.port, flags.uiPort];
  const port = flags.dashboardPort ?? (await getPort({ host: LOOPBACK, port: DASHBOARD_PORT, exclude }));
  const dashboard = await startDashboard(port, '--dashboard-port', flags.store);
  const onReady = (address: string): void => {
    // The dashboard asks this server for the workers and the rate.
    process.env.TEMPORAL_ADDRESS = address;
    log.info('dashboard', { address: dashboard.address });
    // The token stays out of the log, and a shell can evaluate both lines.
    process.stdout.write(`export TEMPORAL_ADDRESS=${address}\n# The dashboard: ${dashboard.link}\n`);
  };
  await serve({ ...flags, pools: flags.pool ?? DEFAULT_POOLS, log, signal, onReady }).finally(() =>
    dashboard.stop(),
  );
}

export function doctorCommand(program: Command): void {
  program
    .command('doctor')
    .description('check Node, Python, the GPU, the store, Temporal, the pools and model servers')
    .argument('[config]', 'a YAML config whose store, pools and model servers to check')
    .addOption(poolOption("these pools in place of the config's"))
    .addOption(storeOption)
    .addOption(jsonOption)
    .action(async (config: string | undefined, flags: ResultFlags & { pool?: string[] }) => {
      const [{ doctor }, { formatRows }] = await Promise.all([
        import('../../client/doctor/doctor.js'),
        import('../print/table.js'),
      ]);
      const diagnosis = await doctor({ config, pools: flags.pool, store: flags.store });
      printResult(diagnosis, flags, ({ checks }) =>
        formatRows(checks.map(({ ok, name, detail }) => [ok ? 'ok' : 'FAILED', name, detail])),
      );
      if (!diagnosis.ok) process.exitCode = EXIT.failure;
    });
}

/** Aborts on SIGTERM or Ctrl-C, and when a parent worker lets go or dies. A second Ctrl-C ends the process. */
export function stopSignal(): AbortSignal {
  const stopping = new AbortController();
  const stop = (): void => stopping.abort();
  process.on('SIGTERM', stop).once('SIGINT', () => {
    stop();
    process.once('SIGINT', () => process.exit(EXIT.failure));
  });
  process.on('disconnect', stop);
  if (process.send && !process.connected) stop();
  return stopping.signal;
}
