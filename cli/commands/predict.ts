import type { Command } from 'commander';
import type { PredictOptions } from '../../client/predict.js';
import { positiveInteger, type ResultFlags } from '../options.js';
import { withProgress } from '../progress.js';
import { addTaskOptions } from '../task-options.js';

export function predictCommand(program: Command): void {
  const command = program
    .command('predict')
    .description('write a copy of a file with a label and probabilities on every row')
    .argument('<file>', 'a data file')
    .option('--run <run>', 'use the best prompt of this run of select (default: the latest)')
    .option('-k <n>', 'average its best n prompts (default: 1)', positiveInteger)
    .option('--prompt <text>', 'use this prompt, with --model and --labels')
    .option('--model <id>', 'a Hub id or a folder')
    .option('--calibrate <method>', "cbm, cc, pmi or none (default: the run's)")
    .option('--out <file>', 'default: NAME.predicted.EXT beside the file');
  addTaskOptions(command).action(async (file: string, flags: PredictOptions & ResultFlags) => {
    const [{ predict }, { printPrediction }] = await Promise.all([
      import('../../client/predict.js'),
      import('../predict-result.js'),
    ]);
    printPrediction(await withProgress((job) => predict(file, { ...flags, ...job })), flags);
  });
}
