import type { Command } from 'commander';
import { printDetached } from '../detached.js';
import {
  detachOption,
  jsonOption,
  remoteCodeOption,
  RUN_ARGUMENT,
  storeOption,
  type JobFlags,
} from '../options.js';
import { withProgress } from '../progress.js';

export function resumeCommand(program: Command): void {
  program
    .command('resume')
    .description('finish a run with the data, prompts and model revisions that it began with')
    .argument('<run>', RUN_ARGUMENT)
    .addOption(detachOption)
    .addOption(remoteCodeOption)
    .addOption(storeOption)
    .addOption(jsonOption)
    .action(async (run: string, flags: JobFlags) => {
      const { resume, resumeDetached } = await import('../../client/run.js');
      if (flags.detach)
        return printDetached(await withProgress((job) => resumeDetached(run, { ...flags, ...job })), flags);
      const result = await withProgress((job) => resume(run, { ...flags, ...job }));
      if (result.selection) {
        const { selectResultOf } = await import('../../client/select.js');
        (await import('../select-result.js')).printSelection(selectResultOf(result), flags);
      } else if (result.prediction) {
        const { predictResultOf } = await import('../../client/predict.js');
        (await import('../predict-result.js')).printPrediction(predictResultOf(result), flags);
      } else {
        (await import('../run-result.js')).printRunResult(result, flags);
      }
    });
}
