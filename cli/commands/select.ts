import type { Command } from 'commander';
import type { ExpandOptions } from '../../client/expand.js';
import type { SelectOptions } from '../../client/select.js';
import { InputError } from '../../lib/errors.js';
import { generatorOptions } from '../generator-options.js';
import { positiveInteger, type ResultFlags } from '../options.js';
import { withProgress } from '../progress.js';
import { addTaskOptions } from '../task-options.js';

export function selectCommand(program: Command): void {
  const command = program
    .command('select')
    .description("find a model's best prompts for your data, without labels")
    .argument('<data>', "a data file, or a built-in task's name")
    .requiredOption('--model <id>', 'a Hub id or a folder')
    .option('--prompts <file>', "the prompts to rank (default: a built-in task's pool, else generic seeds)")
    .option('--examples <n>', 'the size of the sample (default: 1000)', positiveInteger)
    .option('-k <n>', 'how many prompts to select (default: 3)', positiveInteger)
    .option('--by <selector>', 'perplexity (the default), mi_a, mi_ag, ge, ge_m, mdl_m, le, zlp, zpm or zmv')
    .option('--calibrate <method>', 'correct the bias towards some labels: cbm, cc or pmi')
    .option('--exhaustive', 'score every cell in place of racing')
    .option('--expand', 'first grow the prompts by paraphrase and backtranslation');
  addTaskOptions(command).optionsGroup('With --expand:');
  for (const option of generatorOptions) command.addOption(option);
  command.action(async (data: string, flags: SelectOptions & ResultFlags) => {
    const stray = generatorOptions.find((option) => option.attributeName() in flags);
    if (stray && !flags.expand) throw new InputError(`${stray.long} applies only with --expand.`);
    const options = { ...flags, expand: flags.expand && (flags as ExpandOptions) };
    const [{ select }, { printSelection }] = await Promise.all([
      import('../../client/select.js'),
      import('../select-result.js'),
    ]);
    printSelection(await withProgress((job) => select(data, { ...options, ...job })), flags, data);
  });
}
