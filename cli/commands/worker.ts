import type { Command } from 'commander';
import { InputError } from '../../lib/errors.js';
import { positiveInteger } from '../options.js';
import { stopSignal } from '../stop-signal.js';
import { DEFAULT_POOLS, seconds, withWorkerOptions, type WorkerFlags } from '../worker-options.js';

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
  const { requiredTemporal } = await import('../../client/connection.js');
  const target = requiredTemporal('A worker needs a Temporal server.');
  const log = (await import('../../workers/json-log.js')).jsonLog();
  const options = { ...flags, control, pools, log, signal };
  const { work } = await import('../../client/work.js');
  if (!flags.gpusPerWorker) return work(target, options);

  const { groupGpus, visibleGpus } = await import('../../workers/gpus.js');
  const { runWorkerProcesses } = await import('../worker-processes.js');
  const groups = groupGpus(flags.gpus ?? (await visibleGpus()), flags.gpusPerWorker);
  // The control worker stays here, for as long as any of the others needs it.
  const allEnded = new AbortController();
  await Promise.all([
    runWorkerProcesses(groups, options).finally(() => allEnded.abort()),
    control && work(target, { control, pools: [], grace: flags.grace, log, signal: allEnded.signal }),
  ]);
}
