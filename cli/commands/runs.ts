import type { Command } from 'commander';
import { toMinute } from '../../lib/wording.js';
import { printDetached, printResult, say, type ResultFlags } from '../print/output.js';
import { withProgress } from '../print/progress.js';
import {
  detachOption,
  jsonOption,
  remoteCodeOption,
  RUN_ARGUMENT,
  storeOption,
  type JobFlags,
} from './options.js';

export function runsCommand(program: Command): void {
  program
    .command('runs')
    .description("list a store's runs, oldest first")
    .addOption(storeOption)
    .addOption(jsonOption)
    .action(async (flags: ResultFlags) => {
      const [{ runs }, { formatRows }] = await Promise.all([
        import('../../client/status.js'),
        import('../print/table.js'),
      ]);
      printResult(await runs(flags), flags, (entries) => {
        const rows = entries.map(({ run, state, step, createdAt, models, tasks }) => [
          run,
          step ?? state,
          toMinute(createdAt),
          models.join(', '),
          tasks.join(', '),
        ]);
        if (rows.length === 0) return 'No runs here yet. Another store is named with --store.';
        const table = formatRows([['Run', 'State', 'Created (UTC)', 'Models', 'Tasks'], ...rows]);
        return [table, ...entries.flatMap(({ error, warning }) => error ?? warning ?? [])].join('\n\n');
      });
    });
}

export function statusCommand(program: Command): void {
  program
    .command('status')
    .description("show a run's progress, workers and failures")
    .argument('[run]', `${RUN_ARGUMENT} (default: the latest)`)
    .addOption(storeOption)
    .addOption(jsonOption)
    .action(async (run: string | undefined, flags: ResultFlags) => {
      const { status } = await import('../../client/status.js');
      const { formatStatus } = await import('../print/status.js');
      printResult(await status(run, flags), flags, formatStatus);
    });
}

export function resumeCommand(program: Command): void {
  program
    .command('resume')
    .description('finish a run with the data, prompts and model revisions that it began with')
    .argument('<run>', RUN_ARGUMENT)
    .addOption(detachOption)
    .addOption(remoteCodeOption)
    .addOption(storeOption)
    .addOption(jsonOption)
    .action(async (run: string, flags: JobFlags) => {
      const { resume, resumeDetached } = await import('../../client/run.js');
      if (flags.detach)
        return printDetached(await withProgress((job) => resumeDetached(run, { ...flags, ...job })), flags);
      const result = await withProgress((job) => resume(run, { ...flags, ...job }));
      const { openRun } = await import('../../client/results.js');
      const { printResumed } = await import('../print/resumed.js');
      printResumed((await openRun(result.run, flags)).kind.name, result, flags);
    });
}

export function cancelCommand(program: Command): void {
  program
    .command('cancel')
    .description('stop a run, keeping its finished shards')
    .argument('<run>', RUN_ARGUMENT)
    .option('--force', "give up a run whose fleet can't be reached, in this store alone")
    .addOption(storeOption)
    .addOption(jsonOption)
    .action(async (run: string, flags: ResultFlags & { force?: boolean }) => {
      const { cancel } = await import('../../client/cancel.js');
      const { formatStatus } = await import('../print/status.js');
      const status = await cancel(run, flags);
      if (status.state === 'running' && !status.step)
        say('The run is asked to stop, and will as soon as a control worker is up.');
      printResult(status, flags, formatStatus);
    });
}
