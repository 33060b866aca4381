import type { Command } from 'commander';
import type { Workload } from '../../client/plan.js';
import type { Overrides } from '../../lib/config/load.js';
import { taskName } from '../../lib/report/names.js';
import { count } from '../../lib/report/numbers.js';
import {
  examplesOption,
  jsonOption,
  modelsOption,
  storeOption,
  tasksOption,
  type ResultFlags,
} from '../options.js';
import { printResult } from '../output.js';

const COUNTS = ['Cells', 'Stored', 'To do', 'Tokens (est.)'];

function counts({ cells, tokens }: Workload): string[] {
  return [cells.total, cells.stored, cells.missing, tokens].map(count);
}

export function planCommand(program: Command): void {
  program
    .command('plan')
    .description('show the cells, tokens and pools that a sweep needs, without running it')
    .argument('<config>', 'a YAML config')
    .addOption(examplesOption)
    .addOption(modelsOption)
    .addOption(tasksOption)
    .addOption(storeOption)
    .addOption(jsonOption)
    .action(async (config: string, flags: ResultFlags & Overrides) => {
      const [{ plan }, { formatRows }] = await Promise.all([
        import('../../client/plan.js'),
        import('../table.js'),
      ]);
      printResult(await plan(config, flags), flags, (planned) => {
        const tasks = planned.tasks.map((part) => [part.model, taskName(part), ...counts(part)]);
        const pools = planned.pools.map((part) => [part.pool, part.models.join(', '), ...counts(part)]);
        return [
          formatRows([['Model', 'Task', ...COUNTS], ...tasks], [2, 3, 4, 5]),
          formatRows(
            [['Pool', 'Models', ...COUNTS], ...pools, ['All', '', ...counts(planned)]],
            [2, 3, 4, 5],
          ),
        ].join('\n\n');
      });
    });
}
