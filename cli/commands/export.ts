import { Option, type Command } from 'commander';
import type { ExportFlags } from '../exporting.js';
import { jsonOption, RUN_ARGUMENT, storeOption } from '../options.js';

export function exportCommand(program: Command): void {
  program
    .command('export')
    .description("write a run's rows, tables or figures")
    .argument('<run>', RUN_ARGUMENT)
    .addOption(
      new Option('--level <level>', 'a row for each prompt (the default) or for each cell')
        .choices(['prompts', 'cells'])
        .conflicts(['table', 'figure']),
    )
    .addOption(new Option('--table <id>', 'a table of the report, or "all"').conflicts('figure'))
    .option('--figure <id>', 'a figure of the report as SVG, or "all"')
    .addOption(
      new Option(
        '--format <format>',
        "default: by --out's ending, else csv; latex and markdown are for tables",
      )
        .choices(['csv', 'jsonl', 'json', 'arrow', 'latex', 'markdown', 'svg'])
        .conflicts('json'),
    )
    .option('--out <file>', 'default: stdout; a folder where "all" makes several files')
    .addOption(storeOption)
    .addOption(jsonOption)
    .action(async (run: string, flags: ExportFlags) =>
      (await import('../exporting.js')).exportRun(run, flags),
    );
}
