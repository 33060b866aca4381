import type { Command } from 'commander';
import { toMinute } from '../../lib/report/numbers.js';
import { jsonOption, storeOption, type ResultFlags } from '../options.js';
import { printResult } from '../output.js';

export function runsCommand(program: Command): void {
  program
    .command('runs')
    .description("list a store's runs, oldest first")
    .addOption(storeOption)
    .addOption(jsonOption)
    .action(async (flags: ResultFlags) => {
      const [{ runs }, { formatRows }] = await Promise.all([
        import('../../client/status.js'),
        import('../table.js'),
      ]);
      printResult(await runs(flags), flags, (entries) => {
        const rows = entries.map(({ run, state, createdAt, models, tasks }) => [
          run,
          state,
          toMinute(createdAt),
          models.join(', '),
          tasks.join(', '),
        ]);
        if (rows.length === 0) return 'No runs here yet. Another store is named with --store.';
        return formatRows([['Run', 'State', 'Created (UTC)', 'Models', 'Tasks'], ...rows]);
      });
    });
}
