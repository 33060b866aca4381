import path from 'node:path';
import type { Command } from 'commander';
import { jsonOption, RUN_ARGUMENT, storeOption, type ResultFlags } from '../options.js';
import { printResult } from '../output.js';

export function reportCommand(program: Command): void {
  program
    .command('report')
    .description("write a run's report as one HTML file")
    .argument('<run>', RUN_ARGUMENT)
    .option('--out <file>', 'the file to write (default: RUN.html)')
    .addOption(storeOption)
    .addOption(jsonOption)
    .action(async (idOrName: string, flags: ResultFlags & { out?: string }) => {
      const { openRun, summaryOf } = await import('../../client/results.js');
      const run = await openRun(idOrName, flags);
      const summary = await summaryOf(run);
      const { reportOf } = await import('../../lib/runs/report.js');
      const { writeOutput } = await import('../../lib/write-output.js');
      const report = path.resolve(flags.out ?? `${summary.run}.html`);
      await writeOutput(report, [await reportOf(run, summary)]);
      printResult({ run: summary.run, report }, flags, () => report);
    });
}
