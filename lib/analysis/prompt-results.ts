import { PermanentError } from '../errors.js';
import type { Frame } from '../scoring/frame.js';
import { defaultSeparator, renderContext } from '../scoring/render.js';
import { type CellValues, meanAt } from './cell-values.js';
import { labelCounts, macroF1 } from './classes.js';
import type { MeasuredTask } from './measured-task.js';
import type { PromptResult } from './summary.js';

/** Each prompt's means over the examples. */
export function promptResults(measured: MeasuredTask, values: CellValues): PromptResult[] {
  const { grid, sample, frame } = measured;
  const rows = values.labelled.concat(values.unlabelled);
  const golds = sample.rows.map((row) => row.gold);
  const onLabelled = (column: Float64Array) =>
    values.labelled.length > 0 ? meanAt(column, values.labelled) : null;

  return measured.prompts.map(({ text, ...origin }, place) => {
    const cells = values.prompts[place];
    const result: PromptResult = {
      prompt: text,
      perplexity: meanAt(cells.perplexity, rows),
      score: onLabelled(cells.score),
      accuracy: null,
      macroF1: null,
      tokens: meanAt(cells.tokens, rows),
      ...origin,
    };
    if (!Number.isFinite(result.perplexity + (result.score ?? 0))) {
      throw new PermanentError(
        `${measured.model.id} has no finite perplexity or score for the prompt "${text}" of ${measured.task}. ` +
          'Score it with dtype: float32.',
      );
    }
    if (measured.kind === 'word') return { ...result, quoted: isQuoted(frame, text) };
    if (grid.labels === 0) return result;
    const predicted = [...cells.prediction];
    return {
      ...result,
      accuracy: onLabelled(cells.accuracy),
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
