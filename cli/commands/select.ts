import { InvalidArgumentError, Option, type Command } from 'commander';
import { DTYPES } from '../../lib/config/types.js';
import { InputError } from '../../lib/errors.js';
import type { ExpandOptions } from '../../runs/expand/options.js';
import type { PredictOptions } from '../../runs/predict/recipe.js';
import type { SelectOptions } from '../../runs/select/prepare.js';
import { printResult, type ResultFlags } from '../print/output.js';
import { sayMessage, withProgress } from '../print/progress.js';
import { addLabelsOption, parseLabels } from './labels-option.js';
import {
  commaList,
  generatorOptions,
  jsonOption,
  positiveInteger,
  remoteCodeOption,
  storeOption,
} from './options.js';

export function selectCommand(program: Command): void {
  const command = program
    .command('select')
    .description("find a model's best prompts for your data, without labels")
    .argument('<data>', "a data file, or a built-in task's name")
    .requiredOption('--model <id>', 'a Hub id or a folder')
    .option('--prompts <file>', "the prompts to rank (default: a built-in task's pool, else generic seeds)")
    .option('--examples <n>', 'the size of the sample (default: 1000)', positiveInteger)
    .option('-k <n>', 'how many prompts to select (default: 3)', positiveInteger)
    .option(
      '--by <selector>',
      'perplexity (the default), mi_a, mi_ag, ge, ge_m, mdl_m, le, zlp, zpm, zmv, or with labels accuracy',
    )
    .option('--calibrate <method>', 'correct the bias towards some labels: cbm, cc or pmi')
    .option(
      '--tolerance <share>',
      'stop racing prompts that are this close; 0 settles every gap (default: 1%)',
      share,
    )
    .option('--exhaustive', 'score every cell in place of racing')
    .option('--plan', 'estimate the tokens and the time, and score nothing')
    .option('--expand', 'first grow the prompts by paraphrase and backtranslation');
  addTaskOptions(command).optionsGroup('With --expand:');
  const expandOptions = generatorOptions.filter(({ long }) => long !== '--endpoint');
  for (const option of expandOptions) command.addOption(option);
  command.action(async (data: string, flags: SelectOptions & ResultFlags & { plan?: boolean }) => {
    const stray = expandOptions.find((option) => option.attributeName() in flags);
    if (stray && !flags.expand) throw new InputError(`${stray.long} applies only with --expand.`);
    // With a paraphraser, --endpoint is that model's server, as it is in `expand`.
    const expansion = flags as ExpandOptions;
    const options = expansion.paraphraser
      ? { ...flags, endpoint: undefined, expand: expansion }
      : { ...flags, expand: flags.expand && { ...expansion, endpoint: undefined } };
    if (flags.plan) {
      const [{ planSelect }, { formatSelectPlan }] = await Promise.all([
        import('../../runs/select/plan.js'),
        import('../print/plan.js'),
      ]);
      return printResult(
        await planSelect(data, { ...options, onEvent: sayMessage }),
        flags,
        formatSelectPlan,
      );
    }
    const [{ select }, { printSelection }] = await Promise.all([
      import('../../client/run.js'),
      import('../print/select.js'),
    ]);
    printSelection(await withProgress((job) => select(data, { ...options, ...job })), flags, data);
  });
}

export function predictCommand(program: Command): void {
  const command = program
    .command('predict')
    .description('write a copy of a file with a label and probabilities on every row')
    .argument('<file...>', 'a data file, or its shards as a folder, a pattern or a list')
    .option('--model <id>', 'a Hub id or a folder; alone, it labels with an ensemble of prompts')
    .option('--prompts <file>', "the ensemble's pool (default: the built-in one)")
    .option('--train <file>', 'labelled rows to learn from; it may be the input')
    .option(
      '--run <run>',
      "use a predict's fit or a select's best prompt (default, without --model: the latest select)",
    )
    .option('-k <n>', "average a select's best n prompts (default: 1)", positiveInteger)
    .option('--prompt <text>', 'use this one prompt, with --model')
    .option('--calibrate <method>', "cbm, cc, pmi or none (default: the run's)")
    .option('--priors <a=0.8,b=0.2>', "the classes' shares (default: they are learnt)", sharesByLabel)
    .option('--min-confidence <p>', 'leave the prediction empty where its probability is lower', share)
    .option('--out <file>', 'its ending picks the format (default: NAME.predicted.EXT beside the file)')
    .option('--plan', 'estimate the tokens and the time, and score nothing');
  addTaskOptions(command).action(
    async (files: string[], flags: PredictOptions & ResultFlags & { plan?: boolean }) => {
      const { formatPredictPlan, printPrediction } = await import('../print/predict.js');
      if (flags.plan) {
        const { planPredict } = await import('../../client/plan-predict.js');
        return printResult(
          await planPredict(files, { ...flags, onEvent: sayMessage }),
          flags,
          formatPredictPlan,
        );
      }
      const { predict } = await import('../../client/run.js');
      printPrediction(await withProgress((job) => predict(files, { ...flags, ...job })), flags);
    },
  );
}

function wholeNumber(written: string): number {
  if (!/^-?\d+$/.test(written)) throw new InvalidArgumentError('Give a whole number.');
  return Number(written);
}

/** Takes `0.01` and `1%` alike. */
function share(written: string): number {
  const found = /^(\d*\.?\d+)(%?)$/.exec(written.trim());
  if (!found) throw new InvalidArgumentError('Give a share, such as 0.01 or 1%.');
  return Number(found[1]) / (found[2] ? 100 : 1);
}

function sharesByLabel(written: string, earlier = new Map<string, number>()): Map<string, number> {
  const pairs = parseLabels(written);
  if (pairs.length === 0 || !written.includes('='))
    throw new InvalidArgumentError('Write each as LABEL=SHARE, such as billing=0.8.');
  for (const [label, own] of pairs) {
    if (earlier.has(label)) throw new InvalidArgumentError(`It names ${label} twice.`);
    earlier.set(label, share(own));
  }
  return earlier;
}

function sides(written: string): [string, string] | undefined {
  const found = /^([^=]+)=(.+)$/s.exec(written);
  return found ? [found[1], found[2]] : undefined;
}

function fieldMap(written: string, earlier: Record<string, string> = {}): Record<string, string> {
  return {
    ...earlier,
    ...Object.fromEntries(commaList(written).map((field) => sides(field) ?? [field, field])),
  };
}

/** One column holds a list, and several hold an option each. */
function optionColumns(written: string, earlier: string | string[] = []): string | string[] {
  const columns = commaList(written, [earlier].flat());
  return columns.length === 1 ? columns[0] : columns;
}

function dataKeys(written: string, earlier: object = {}): object {
  const [key, value] = sides(written) ?? [];
  if (!key || !value) throw new InvalidArgumentError('Write it as KEY=VALUE, such as sheet=Tickets.');
  return { ...earlier, [key]: key === 'columns' ? commaList(value) : value };
}

/** The flags that stand for a config's keys in `select` and `predict`. */
function addTaskOptions(command: Command): Command {
  return addLabelsOption(command)
    .option<string[] | undefined>(
      '--text <column>',
      "the input's column; repeat it to join several (default: text)",
      (column, earlier = []) => [...earlier, column],
    )
    .option('--fields <a,b>', 'columns that templates use by name, each COLUMN or NAME=COLUMN', fieldMap)
    .option(
      '--options <columns>',
      "for multiple choice: the column that lists a row's options, or a column for each",
      optionColumns,
    )
    .option<string[] | undefined>(
      '--template <text>',
      'a whole context, which may be repeated; or with {prompt}, the context around each prompt',
      (text, earlier = []) => [...earlier, text],
    )
    .addOption(
      new Option('--answers <what>', 'what a whole template scores of the options (default: texts)').choices([
        'texts',
        'letters',
      ]),
    )
    .option('--separator <text>', 'joins context and answer (default: a space, or nothing after a quote)')
    .option('--label <column>', "the labels' column, if there is one (default: label)")
    .option('--data <key=value>', "another key of a task's data, such as sheet=Tickets", dataKeys)
    .option('--chat', "use the model's chat template")
    .option('--system <text>', "the chat's system message")
    .option('--shots-from <file>', 'take the shots from this file (default: the data itself)')
    .option('--shots <n>', 'labelled rows to show before each input', wholeNumber)
    .option('--seed <n>', 'chooses the sample and the shots (default: 0)', wholeNumber)
    .option('--max-input-tokens <n>', 'cut longer inputs', positiveInteger)
    .option('--revision <name>', 'a branch, tag or commit of the model')
    .addOption(new Option('--dtype <type>', "the model's precision").choices(DTYPES))
    .option('--pool <name>', 'the pool of workers that runs the model')
    .option('--endpoint <url>', 'a server that runs the model, or with --paraphraser that one')
    .option('--served-name <name>', "that server's name for the model (default: found in its list)")
    .addOption(remoteCodeOption)
    .addOption(storeOption)
    .addOption(jsonOption);
}
