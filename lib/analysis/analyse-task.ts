import { distinct, isPresent } from '../lists.js';
import type { Prompt } from '../prompts/prompt.js';
import { compareSelectors } from '../selection/compare-selectors.js';
import { cellValues } from './cell-values.js';
import { classBalance } from './classes.js';
import type { MeasuredTask } from './measured-task.js';
import { poolCorrelations } from './pool-correlations.js';
import { promptResults } from './prompt-results.js';
import { highest, lowest } from './ranking.js';
import { analyseSpell } from './spell.js';
import { bestHalfMean, meanOfPresent, spreadOf } from './spread.js';
import type { TaskResult } from './summary.js';
import { warningsFor } from './warnings.js';

const LISTED_PROMPTS = 5;
const NO_CLASSES = {
  majorityBaseline: null,
  commonestPrediction: null,
  collapsedPrompts: null,
  collapsed: false,
};

/** All that a summary needs from one grid. The Bonferroni threshold depends on the rest of the run. */
export interface AnalysedTask {
  result: Omit<TaskResult, 'bonferroni'>;
  gainDraws: number[];
}

export function analyseTask(measured: MeasuredTask): AnalysedTask {
  const { model, kind, frame, sample, grid } = measured;
  const cells = cellValues(measured);
  const prompts = promptResults(measured, cells);
  const perplexities = prompts.map((prompt) => prompt.perplexity);
  const accuracies = prompts.map((prompt) => prompt.accuracy).filter(isPresent);
  const { spell, gainDraws } = analyseSpell(prompts, cells);
  const result = {
    model: model.id,
    task: measured.task,
    language: measured.language,
    builtIn: measured.builtIn,
    kind,
    revision: model.revision,
    dtype: model.dtype,
    parameters: model.parameters,
    source: sample.source,
    labels: sample.labels,
    template: frame.template,
    separator: frame.separator,
    maxInputTokens: frame.maxInputTokens,
    examples: grid.examples,
    labelledExamples: cells.labelled.length,
    availableRows: sample.available,
    skippedRows: sample.skipped,
    truncatedInputs: flaggedRuns(grid.inputTruncated, grid.prompts),
    mergedCells: flaggedRuns(grid.labelMerged, grid.labels),
    prompts,
    ...poolCorrelations(kind, prompts),
    averageAccuracy: meanOfPresent(accuracies),
    bestHalfAccuracy: accuracies.length > 0 ? bestHalfMean(accuracies) : null,
    accuracySpread: accuracies.length > 0 ? spreadOf(accuracies) : null,
    averageMacroF1: meanOfPresent(prompts.map((prompt) => prompt.macroF1)),
    ...(sample.labels.length === 0 ? NO_CLASSES : classBalance(sample, prompts)),
    poolSizes: poolSizes(measured.prompts),
    rankings: {
      lowestPerplexity: lowest(perplexities, LISTED_PROMPTS),
      highestPerplexity: highest(perplexities, LISTED_PROMPTS),
      highestPerplexityTenth: highest(perplexities, Math.ceil(prompts.length / 10)),
    },
    spell,
    selectors: compareSelectors(measured),
  };
  return { result: { ...result, warnings: warningsFor(result) }, gainDraws };
}

/** How many of the consecutive runs of `length` flags have one set. */
function flaggedRuns(flags: Uint8Array, length: number): number {
  let runs = 0;
  for (let at = flags.indexOf(1); at >= 0; at = flags.indexOf(1, at - (at % length) + length)) runs++;
  return runs;
}

function poolSizes(prompts: Prompt[]): TaskResult['poolSizes'] {
  const steps = prompts.map((prompt) => prompt.step).filter(isPresent);
  return distinct(steps)
    .sort((a, b) => a - b)
    .map((step) => ({ step, prompts: steps.filter((other) => other <= step).length }));
}
