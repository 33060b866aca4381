import type { RunResult } from '../../client/run.js';
import type { RunKind } from '../../runs/catalog/run.js';
import { predictResultOf } from '../../runs/predict/result.js';
import { selectResultOf } from '../../runs/select/result.js';
import type { ResultFlags } from './output.js';
import { printPrediction } from './predict.js';
import { printSelection } from './select.js';
import { printRunResult } from './sweep.js';

const PRINTERS: Record<RunKind['name'], (result: RunResult, flags: ResultFlags) => void> = {
  sweep: printRunResult,
  select: (result, flags) => printSelection(selectResultOf(result), flags),
  predict: (result, flags) => printPrediction(predictResultOf(result), flags),
};

/** Prints a resumed run as the command that began it would. A failed run of any kind lists what it lacks. */
export function printResumed(kind: RunKind['name'], result: RunResult, flags: ResultFlags): void {
  PRINTERS[result.state === 'completed' ? kind : 'sweep'](result, flags);
}
