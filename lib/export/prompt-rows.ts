import type { Summary, TaskResult } from '../analysis/summary.js';
import type { Selection } from '../selection/selection.js';
import type { Rows } from './rows.js';

type Measured = Pick<TaskResult, 'model' | 'task' | 'language' | 'examples' | 'prompts'>;

/** One row for each model, task and prompt. */
export function promptRows({ results, selection }: Summary): Rows {
  return {
    columns: {
      model: 'text',
      task: 'text',
      language: 'text',
      prompt: 'text',
      perplexity: 'number',
      score: 'number',
      accuracy: 'number',
      macro_f1: 'number',
      tokens: 'number',
      examples: 'integer',
      step: 'integer',
      parent: 'text',
      generator: 'text',
      noisy: 'boolean',
    },
    rows: (selection?.raced ? racedResults(selection) : results).flatMap(
      ({ model, task, language, examples, prompts }) =>
        prompts.map(({ prompt, perplexity, score, accuracy, macroF1, tokens, ...origin }) => ({
          model,
          task,
          language: language ?? null,
          prompt,
          perplexity,
          score,
          accuracy,
          macro_f1: macroF1,
          tokens,
          examples,
          step: origin.step ?? null,
          parent: origin.parent ?? null,
          generator: origin.generator ?? null,
          noisy: origin.noisy ?? false,
        })),
    ),
  };
}

/** Best first. Each prompt of a race was measured on a number of examples of its own. */
function racedResults({ model, task, ranking }: Selection): Measured[] {
  return ranking.map(({ examples, ...prompt }) => ({
    model,
    task,
    examples,
    prompts: [{ ...prompt, score: null, accuracy: null, macroF1: null }],
  }));
}
