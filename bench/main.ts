import { mkdtemp, rm } from 'node:fs/promises';
import { availableParallelism, cpus, tmpdir } from 'node:os';
import path from 'node:path';
import { Argument, Command, Option } from 'commander';
import { accuracyAgainstPeer, CHOICE_TASKS } from './accuracy.js';
import { againstPeer } from './against-peer.js';
import { agreement } from './agreement.js';
import { alertRates } from './alerts/alerts.js';
import { nightlyAlerts } from './alerts/schedules.js';
import { architectures, SHAPES } from './architectures.js';
import { quickCommands } from './commands.js';
import { harnessCensus } from './harness-census.js';
import { hostPath } from './host.js';
import { labelling, SKIPPABLE, type LabellingOptions } from './labelling/labelling.js';
import { FILE_FORMATS, largeFile, type FileSizes } from './large-file.js';
import { largeStore } from './large-store.js';
import { largeText } from './large-text.js';
import { longInput } from './long-input.js';
import { manyShards } from './many-shards.js';
import { precision } from './precision.js';
import { pythia } from './pythia.js';
import { recordTrees } from './record-trees.js';
import { selectAgainstPeer } from './select.js';
import { show, type Bench } from './setup.js';
import { suite } from './suite.js';

const PARTS: Record<string, (bench: Bench) => Promise<void>> = {
  peer: againstPeer,
  suite,
  pythia,
  precision,
  select: selectAgainstPeer,
  accuracy: accuracyAgainstPeer,
  architectures: (bench) => architectures(bench, command.opts<{ shapes: string[] }>()),
  long: longInput,
  host: hostPath,
  commands: quickCommands,
  store: largeStore,
  shards: manyShards,
  file: (bench) => largeFile(bench, command.opts<FileSizes>()),
  agreement: (bench) => agreement(bench, command.opts<{ examples?: number }>()),
  text: largeText,
  'harness-tasks': harnessCensus,
  labelling: (bench) => labelling(bench, command.opts<LabellingOptions>()),
  alerts: (bench) => alertRates(bench, command.opts<{ keep?: string }>()),
  nights: (bench) => nightlyAlerts(bench, command.opts<{ keep?: string }>()),
  'record-trees': recordTrees,
};

function taskFile(written: string, earlier: Record<string, string> = {}): Record<string, string> {
  const [task, ...file] = written.split('=');
  return { ...earlier, [task]: path.resolve(file.join('=')) };
}

const command = new Command('npm run bench --')
  .addArgument(new Argument('[parts...]', 'what to measure').choices(Object.keys(PARTS)).default(['peer']))
  .option(
    '--data <task=file>',
    'data for ag_news, imdb, dbpedia, arc_easy or piqa, or any task for "labelling", "alerts" and "nights", or lambada_openai, mmlu or wikitext for "suite"; antonyms needs none',
    taskFile,
  )
  .option('--prompts <task=file>', "a pool in place of that task's built-in one", taskFile)
  .addOption(
    new Option('--shapes <names...>', 'the models for the part "architectures"')
      .choices(SHAPES)
      .default(SHAPES),
  )
  .option(
    '--rows <a,b>',
    'the sizes for the part "file"',
    (written) => written.split(',').map(Number),
    [1e5, 1e6, 1e7],
  )
  .addOption(new Option('--format <format>', 'the format for that part').choices(FILE_FORMATS).default('csv'))
  .option('--examples <n>', 'the rows of each task for the part "agreement"', Number)
  .option(
    '--keep <folder>',
    'keeps the measurements of "labelling", of "alerts" or of "nights", so that it can be stopped and go on',
    (folder) => path.resolve(folder),
  )
  .addOption(new Option('--skip <methods...>', 'what "labelling" leaves out').choices(SKIPPABLE))
  .parse();
const { data = {}, prompts = {} } = command.opts<Record<string, Record<string, string> | undefined>>();

const bench: Bench = { folder: await mkdtemp(path.join(tmpdir(), 'spellsweep-bench-')), tasks: {} };
// In a classification task, gold labels would add the calibration's cells, which the peer isn't given. Every label is
// still scored.
for (const name of [...Object.keys(data), 'antonyms']) {
  bench.tasks[name] = {
    extends: name,
    data:
      name in data
        ? { file: data[name], unlabelled: CHOICE_TASKS.includes(name) ? undefined : true }
        : undefined,
    prompts: prompts[name],
  };
}
show('hardware', `${availableParallelism()} cores of ${cpus()[0].model}, Node ${process.version}`);
try {
  for (const part of command.processedArgs[0] as string[]) await PARTS[part](bench);
} finally {
  await rm(bench.folder, { recursive: true, force: true });
}
