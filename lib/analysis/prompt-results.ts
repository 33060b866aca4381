import { PermanentError } from '../errors.js';
import type { Frame } from '../scoring/frame.js';
import { defaultSeparator, renderContext } from '../scoring/render.js';
import { type CellValues, promptSums } from './cell-values.js';
import { labelCounts, macroF1 } from './classes.js';
import type { MeasuredTask } from './measured-task.js';
import type { PromptResult } from './summary.js';

/** Each prompt's means over the examples. */
export function promptResults(measured: MeasuredTask, cells: CellValues): PromptResult[] {
  const { grid, sample, frame } = measured;
  const labelled = cells.labelled.filter(Boolean).length;
  const [perplexity, score, accuracy, tokens] = [
    cells.perplexity,
    cells.score,
    cells.accuracy,
    grid.contextTokens,
  ].map((values) => promptSums(values, grid.prompts));
  const golds = sample.rows.map((row) => row.gold);

  return measured.prompts.map(({ text, ...origin }, place) => {
    if (!Number.isFinite(perplexity[place] + score[place])) {
      throw new PermanentError(
        `${measured.model.id} has no finite perplexity or score for the prompt "${text}" of ${measured.task}. ` +
          'Score it with dtype: float32.',
      );
    }
    const result: PromptResult = {
      prompt: text,
      perplexity: perplexity[place] / grid.examples,
      score: labelled > 0 ? score[place] / labelled : null,
      accuracy: null,
      macroF1: null,
      tokens: tokens[place] / grid.examples,
      ...origin,
    };
    if (measured.kind === 'word') return { ...result, quoted: isQuoted(frame, text) };
    const predicted = golds.map((_, row) => cells.prediction[row * grid.prompts + place]);
    return {
      ...result,
      accuracy: labelled > 0 ? accuracy[place] / labelled : null,
      macroF1: macroF1(golds, predicted, grid.labels),
      predictions: labelCounts(predicted, grid.labels),
    };
  });
}

/** Whether the label directly follows an opening quotation mark. */
function isQuoted(frame: Frame, prompt: string): boolean {
  const beforeLabel = renderContext(frame, prompt, 'word') + (frame.separator ?? '');
  return /[“‘«"']$/u.test(beforeLabel) && defaultSeparator(beforeLabel) === '';
}
