import { InvalidArgumentError, Option, type Command } from 'commander';
import { DTYPES } from '../lib/config/types.js';
import { commaList, jsonOption, positiveInteger, remoteCodeOption, storeOption } from './options.js';

function wholeNumber(written: string): number {
  if (!/^-?\d+$/.test(written)) throw new InvalidArgumentError('Give a whole number.');
  return Number(written);
}

function sides(written: string): [string, string] | undefined {
  const found = /^([^=]+)=(.+)$/s.exec(written);
  return found ? [found[1], found[2]] : undefined;
}

function labelMap(written: string, earlier = new Map<string, string>()): Map<string, string> {
  return new Map([
    ...earlier,
    ...commaList(written).map((label) => sides(label) ?? ([label, label] as const)),
  ]);
}

function dataKeys(written: string, earlier: object = {}): object {
  const [key, value] = sides(written) ?? [];
  if (!key || !value) throw new InvalidArgumentError('Write it as KEY=VALUE, such as sheet=Tickets.');
  return { ...earlier, [key]: key === 'columns' ? commaList(value) : value };
}

/** The flags that stand for a config's keys in `select` and `predict`. */
export function addTaskOptions(command: Command): Command {
  return command
    .option(
      '--labels <a,b>',
      "the words to score, each WORD or VALUE=WORD (default: the data's values)",
      labelMap,
    )
    .option<string[] | undefined>(
      '--text <column>',
      "the input's column; repeat it to join several (default: text)",
      (column, earlier = []) => [...earlier, column],
    )
    .option('--label <column>', "the labels' column, if there is one (default: label)")
    .option('--data <key=value>', "another key of a task's data, such as sheet=Tickets", dataKeys)
    .option('--chat', "use the model's chat template")
    .option('--shots <n>', 'labelled rows to show before each input', wholeNumber)
    .option('--seed <n>', 'chooses the sample and the shots (default: 0)', wholeNumber)
    .option('--max-input-tokens <n>', 'cut longer inputs', positiveInteger)
    .option('--revision <name>', 'a branch, tag or commit of the model')
    .addOption(new Option('--dtype <type>', "the model's precision").choices(DTYPES))
    .option('--pool <name>', 'the pool of workers that runs the model')
    .addOption(remoteCodeOption)
    .addOption(storeOption)
    .addOption(jsonOption);
}
