import type { Command } from 'commander';
import type { Fetched } from '../../client/fetch.js';
import { jsonOption, modelsOption, remoteCodeOption, tasksOption, type JobFlags } from '../options.js';
import { printResult } from '../output.js';
import { withProgress } from '../progress.js';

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
    .argument('<config>', 'a YAML config')
    .addOption(modelsOption)
    .addOption(tasksOption)
    .addOption(remoteCodeOption)
    .addOption(jsonOption)
    .action(async (config: string, flags: JobFlags) => {
      const [{ fetchAhead }, { formatRows }] = await Promise.all([
        import('../../client/fetch.js'),
        import('../table.js'),
      ]);
      const fetched = await withProgress((job) => fetchAhead(config, { ...flags, ...job }));
      printResult(fetched, flags, () => formatRows(rowsOf(fetched)));
    });
}
