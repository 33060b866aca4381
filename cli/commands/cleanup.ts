import type { Command } from 'commander';
import { resolveStore } from '../../lib/config/store-address.js';
import { byteCount, commandOn, counted, listed } from '../../lib/wording.js';
import type { Collected, GcOptions } from '../../runs/cleanup/collect.js';
import { printResult, type ResultFlags } from '../print/output.js';
import { withProgress } from '../print/progress.js';
import { decimal, jsonOption, RUN_ARGUMENT, storeOption } from './options.js';

export function rmCommand(program: Command): void {
  program
    .command('rm')
    .description('forget runs; gc then frees their cells')
    .argument('<runs...>', RUN_ARGUMENT)
    .addOption(storeOption)
    .addOption(jsonOption)
    .action(async (runs: string[], flags: ResultFlags) => {
      const { rm } = await import('../../client/cleanup.js');
      printResult(
        await rm(runs, flags),
        flags,
        ({ removed }) =>
          `Removed ${listed(removed)}. ${commandOn(resolveStore(flags.store), 'gc')} frees the cells that no other run needs.`,
      );
    });
}

export function gcCommand(program: Command): void {
  program
    .command('gc')
    .description('delete the files that no run and no schedule needs')
    .option('--dry-run', 'only say what would be deleted')
    .option('--grace <hours>', 'keep the files that are younger than this (default: 24)', decimal)
    .addOption(storeOption)
    .addOption(jsonOption)
    .action(async (flags: ResultFlags & GcOptions) => {
      const { gc } = await import('../../client/cleanup.js');
      printResult(await withProgress((job) => gc({ ...flags, ...job })), flags, formatCollected);
    });
}

function formatCollected({
  dryRun,
  files,
  bytes,
  bytesInVersions,
  bytesInGrace,
  running,
}: Collected): string {
  return [
    `${dryRun ? 'Would delete' : 'Deleted'} ${counted(files, 'file')}, ${byteCount(bytesInVersions ?? bytes)}.`,
    bytesInVersions &&
      'That frees no space, since the bucket keeps versions. A lifecycle rule that expires noncurrent versions does.',
    bytesInGrace > 0 && `Another ${byteCount(bytesInGrace)} is unneeded, but younger than the --grace.`,
    running.length > 0 && `More may go after the end of ${listed(running)}.`,
  ]
    .filter(Boolean)
    .join('\n');
}
