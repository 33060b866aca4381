import type { Summary } from '../analysis/summary.js';
import type { Rows } from './rows.js';

/** One row for each model, task and prompt. */
export function promptRows({ results }: Summary): Rows {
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
    rows: results.flatMap(({ model, task, language = null, examples, prompts }) =>
      prompts.map(({ prompt, perplexity, score, accuracy, macroF1, tokens, ...origin }) => ({
        ...{
          model,
          task,
          language,
          prompt,
          perplexity,
          score,
          accuracy,
          macro_f1: macroF1,
          tokens,
          examples,
        },
        step: origin.step ?? null,
        parent: origin.parent ?? null,
        generator: origin.generator ?? null,
        noisy: origin.noisy ?? false,
      })),
    ),
  };
}
