import type { TaskResult } from './summary.js';

/** What a reader must know before trusting a result's numbers. */
export function warningsFor(result: Omit<TaskResult, 'bonferroni' | 'warnings'>): string[] {
  const { commonestPrediction, majorityBaseline, accuracySpread, prompts, examples } = result;
  const warnings: string[] = [];
  if (result.collapsed && commonestPrediction) {
    warnings.push(
      `Predictions collapse onto one class: ${wholePercent(commonestPrediction.share)} are "${commonestPrediction.label}", ` +
        `and ${result.collapsedPrompts} of ${prompts.length} prompts give nearly every row the same label. ` +
        'Accuracy then says more about label bias than about the task.',
    );
  }
  if (majorityBaseline && accuracySpread && accuracySpread.best <= majorityBaseline.accuracy) {
    warnings.push(
      `No prompt beats always answering "${majorityBaseline.label}" (${wholePercent(majorityBaseline.accuracy)}).`,
    );
  }
  if (result.truncatedInputs > 0) {
    warnings.push(
      `${result.truncatedInputs} of ${examples} inputs were cut to ${result.maxInputTokens} tokens.`,
    );
  }
  if (result.mergedCells > 0) {
    warnings.push(
      `In ${result.mergedCells} of ${examples * prompts.length} cells a token spans the join between context and label.`,
    );
  }
  return warnings;
}

function wholePercent(share: number): string {
  return `${Math.round(share * 100)}%`;
}
