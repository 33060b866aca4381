import type { Command } from 'commander';
import { jsonOption, RUN_ARGUMENT, storeOption, type ResultFlags } from '../options.js';
import { printResult } from '../output.js';

export function statusCommand(program: Command): void {
  program
    .command('status')
    .description("show a run's progress, workers and failures")
    .argument('[run]', `${RUN_ARGUMENT} (default: the latest)`)
    .addOption(storeOption)
    .addOption(jsonOption)
    .action(async (run: string | undefined, flags: ResultFlags) => {
      const { status } = await import('../../client/status.js');
      const { formatStatus } = await import('../status-text.js');
      printResult(await status(run, flags), flags, formatStatus);
    });
}
