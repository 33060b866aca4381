import type { Command } from 'commander';
import type { Overrides } from '../../lib/config/load.js';
import { printDetached } from '../detached.js';
import * as options from '../options.js';
import { withProgress } from '../progress.js';

export function runCommand(program: Command): void {
  program
    .command('run')
    .description('run a sweep, computing only the cells that the store lacks')
    .argument('<config>', 'a YAML config')
    .addOption(options.examplesOption)
    .addOption(options.modelsOption)
    .addOption(options.tasksOption)
    .addOption(options.detachOption)
    .addOption(options.remoteCodeOption)
    .addOption(options.storeOption)
    .addOption(options.jsonOption)
    .action(async (config: string, flags: options.JobFlags & Overrides) => {
      const { run, runDetached } = await import('../../client/run.js');
      if (flags.detach)
        return printDetached(await withProgress((job) => runDetached(config, { ...flags, ...job })), flags);
      const { printRunResult } = await import('../run-result.js');
      printRunResult(await withProgress((job) => run(config, { ...flags, ...job })), flags);
    });
}
