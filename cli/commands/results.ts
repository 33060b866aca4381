import path from 'node:path';
import { Option, type Command } from 'commander';
import { counted } from '../../lib/wording.js';
import { EXIT, printResult, say, type ResultFlags } from '../print/output.js';
import type { ExportFlags } from './exporting.js';
import {
  errorRateOption,
  jsonOption,
  maxDropOption,
  pairOption,
  RUN_ARGUMENT,
  storeOption,
  type ComparisonFlags,
} from './options.js';

export function exportCommand(program: Command): void {
  program
    .command('export')
    .description('write the rows, tables or figures of one run or several, or the config of one')
    .argument('<run...>', RUN_ARGUMENT)
    .addOption(
      new Option('--level <level>', 'a row for each prompt (the default) or for each cell')
        .choices(['prompts', 'cells'])
        .conflicts(['table', 'figure']),
    )
    .addOption(new Option('--table <id>', 'a table of the report, or "all"').conflicts('figure'))
    .option('--figure <id>', 'a figure of the report as SVG, PDF or PNG, or "all"')
    .addOption(
      new Option(
        '--config <folder>',
        'a config with its samples and prompts, which repeats the run',
      ).conflicts(['level', 'table', 'figure', 'format', 'out']),
    )
    .addOption(
      new Option(
        '--format <format>',
        "default: by --out's ending, else csv; latex and markdown are for tables",
      )
        .choices([
          'csv',
          'jsonl',
          'json',
          'arrow',
          'parquet',
          'xlsx',
          'latex',
          'markdown',
          'svg',
          'pdf',
          'png',
          'tensorboard',
          'lm-eval',
        ])
        .conflicts('json'),
    )
    .option('--out <file>', 'default: stdout; a folder where "all" makes several files')
    .addOption(storeOption)
    .addOption(jsonOption)
    .action(async (runs: string[], flags: ExportFlags) =>
      (await import('./exporting.js')).exportRuns(runs, flags),
    );
}

export function reportCommand(program: Command): void {
  program
    .command('report')
    .description("write a run's report as one HTML file")
    .argument('<run>', RUN_ARGUMENT)
    .option('--out <file>', 'the file to write (default: RUN.html)')
    .addOption(storeOption)
    .addOption(jsonOption)
    .action(async (idOrName: string, flags: ResultFlags & { out?: string }) => {
      const { openRun } = await import('../../client/results.js');
      const run = await openRun(idOrName, flags);
      const { shownSummary } = await import('../../runs/results/shown-summary.js');
      const summary = await shownSummary(run);
      const { reportOf } = await import('../../runs/results/publish.js');
      const { writeOutput } = await import('../../lib/files.js');
      const report = path.resolve(flags.out ?? `${summary.run}.html`);
      await writeOutput(report, [await reportOf(run, summary)]);
      if (summary.missing.length > 0)
        say(
          `warning: The run ${run.id} is incomplete, and the report lists the ${counted(summary.missing.length, 'result')} that it lacks.`,
        );
      printResult({ run: summary.run, report }, flags, () => report);
    });
}

export function compareCommand(program: Command): void {
  program
    .command('compare')
    .description(
      'give the paired differences between two runs, and exit with 3 on a regression, or 4 on a fall that chance may explain',
    )
    .argument('<base>', RUN_ARGUMENT)
    .argument('<run>', 'the run to check against it')
    .addOption(maxDropOption)
    .addOption(errorRateOption)
    .addOption(pairOption)
    .addOption(storeOption)
    .addOption(jsonOption)
    .action(async (base: string, run: string, flags: ResultFlags & ComparisonFlags) => {
      const { compare } = await import('../../client/results.js');
      const { formatComparison } = await import('../print/comparison.js');
      const comparison = await compare(base, run, { ...flags, pairs: flags.pair });
      printResult(comparison, flags, formatComparison);
      if (comparison.verdict === 'regression') process.exitCode = EXIT.regression;
      if (comparison.verdict === 'inconclusive') process.exitCode = EXIT.inconclusive;
      if (comparison.verdict === 'incomplete') process.exitCode = EXIT.failure;
    });
}
