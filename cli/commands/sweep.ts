import type { Command } from 'commander';
import type { Fetched } from '../../client/fetch.js';
import type { Overrides } from '../../lib/config/load.js';
import type { PlanOptions } from '../../runs/sweep/plan.js';
import { printDetached, printResult, type ResultFlags } from '../print/output.js';
import { sayMessage, withProgress } from '../print/progress.js';
import {
  detachOption,
  examplesOption,
  jsonOption,
  modelsOption,
  remoteCodeOption,
  storeOption,
  tasksOption,
  type JobFlags,
} from './options.js';

const CONFIG_ARGUMENT = 'a YAML config, or the name of a shipped one, such as quickstart';

export function runCommand(program: Command): void {
  program
    .command('run')
    .description('run a sweep, computing only the cells that the store lacks')
    .argument('<config>', CONFIG_ARGUMENT)
    .addOption(examplesOption)
    .addOption(modelsOption)
    .addOption(tasksOption)
    .addOption(detachOption)
    .addOption(remoteCodeOption)
    .addOption(storeOption)
    .addOption(jsonOption)
    .action(async (config: string, flags: JobFlags & Overrides) => {
      const { run, runDetached } = await import('../../client/run.js');
      if (flags.detach)
        return printDetached(await withProgress((job) => runDetached(config, { ...flags, ...job })), flags);
      const { printRunResult } = await import('../print/sweep.js');
      printRunResult(await withProgress((job) => run(config, { ...flags, ...job })), flags);
    });
}

export function planCommand(program: Command): void {
  program
    .command('plan')
    .description('show the cells, tokens, time and pools that a sweep needs, without running it')
    .argument('<config>', CONFIG_ARGUMENT)
    .option('--show', 'also print the exact texts of one cell of each task')
    .addOption(examplesOption)
    .addOption(modelsOption)
    .addOption(tasksOption)
    .addOption(storeOption)
    .addOption(jsonOption)
    .action(async (config: string, flags: ResultFlags & PlanOptions) => {
      const [{ plan }, { formatPlan }] = await Promise.all([
        import('../../runs/sweep/plan.js'),
        import('../print/plan.js'),
      ]);
      printResult(await plan(config, { ...flags, onEvent: sayMessage }), flags, formatPlan);
    });
}

function rowsOf({ python, temporal, tasks, models }: Fetched): string[][] {
  return [
    ['Python', python],
    ['Temporal', temporal ?? 'a server is configured: nothing to fetch'],
    ['Data', tasks.join(', ')],
    ...models.map(({ model, revision }) => [model, revision ?? 'a folder: nothing to fetch']),
  ];
}

export function fetchCommand(program: Command): void {
  program
    .command('fetch')
    .description('download all that a sweep needs, for machines with no network')
    .argument('<config>', CONFIG_ARGUMENT)
    .addOption(modelsOption)
    .addOption(tasksOption)
    .addOption(remoteCodeOption)
    .addOption(jsonOption)
    .action(async (config: string, flags: JobFlags) => {
      const [{ fetchAhead }, { formatRows }] = await Promise.all([
        import('../../client/fetch.js'),
        import('../print/table.js'),
      ]);
      const fetched = await withProgress((job) => fetchAhead(config, { ...flags, ...job }));
      printResult(fetched, flags, () => formatRows(rowsOf(fetched)));
    });
}
