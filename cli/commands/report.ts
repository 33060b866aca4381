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
    .action(async (run: string, flags: ResultFlags & { out?: string }) => {
      const { readSummary } = await import('../../client/results.js');
      const summary = await readSummary(run, flags);
      const { renderReport } = await import('../../lib/report/html.js');
      const { writeOutput } = await import('../../lib/write-output.js');
      const report = path.resolve(flags.out ?? `${summary.run}.html`);
      await writeOutput(report, [await renderReport(summary)]);
      printResult({ run: summary.run, report }, flags, () => report);
    });
}
