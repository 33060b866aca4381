import type { Command } from 'commander';
import { jsonOption, RUN_ARGUMENT, storeOption, type ResultFlags } from '../options.js';
import { printResult, say } from '../output.js';

export function cancelCommand(program: Command): void {
  program
    .command('cancel')
    .description('stop a run, keeping its finished shards')
    .argument('<run>', RUN_ARGUMENT)
    .addOption(storeOption)
    .addOption(jsonOption)
    .action(async (run: string, flags: ResultFlags) => {
      const { cancel } = await import('../../client/cancel.js');
      const { formatStatus } = await import('../status-text.js');
      const status = await cancel(run, flags);
      if (status.state === 'running')
        say('The run is asked to stop, and will as soon as a control worker is up.');
      printResult(status, flags, formatStatus);
    });
}
