import type { Command } from 'commander';
import { maxDropOption, pairOption, type ComparisonFlags } from '../comparison-options.js';
import { EXIT } from '../exit.js';
import { jsonOption, RUN_ARGUMENT, storeOption, type ResultFlags } from '../options.js';
import { printResult } from '../output.js';

export function compareCommand(program: Command): void {
  program
    .command('compare')
    .description('give the paired differences between two runs, and exit with 3 on a regression')
    .argument('<base>', RUN_ARGUMENT)
    .argument('<run>', 'the run to check against it')
    .addOption(maxDropOption)
    .addOption(pairOption)
    .addOption(storeOption)
    .addOption(jsonOption)
    .action(async (base: string, run: string, flags: ResultFlags & ComparisonFlags) => {
      const { compare } = await import('../../client/compare.js');
      const { formatComparison } = await import('../comparison-text.js');
      const comparison = await compare(base, run, { ...flags, pairs: flags.pair });
      printResult(comparison, flags, formatComparison);
      if (comparison.verdict === 'regression') process.exitCode = EXIT.regression;
      if (comparison.verdict === 'incomplete') process.exitCode = EXIT.failure;
    });
}
