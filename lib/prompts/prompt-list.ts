import { z } from 'zod';
import { filledText, looseText, section } from '../config/scalars.js';
import type { Prompt } from './prompt.js';

const MAX_PROMPTS = 10_000;
const MAX_PROMPT_LENGTH = 20_000;

const promptText = filledText.refine(
  (text) => text.length <= MAX_PROMPT_LENGTH,
  `is past the limit of ${MAX_PROMPT_LENGTH.toLocaleString('en')} characters. Shorten the prompt.`,
);

const promptSchema = section({
  text: promptText,
  step: z.int().min(0).optional().describe('0: a seed. 1: a paraphrase. 2: a backtranslation.'),
  parent: looseText.optional().describe('The text of the prompt that this one was made from.'),
  generator: looseText.optional().describe('Who or what wrote it.'),
  noisy: z.boolean().optional().describe('Marks it as not a reasonable prompt for the task.'),
});

export const promptListSchema = z
  .array(z.union([promptText, promptSchema]))
  .min(1, 'has no prompts. Write at least one.')
  .max(MAX_PROMPTS, `is past the limit of ${MAX_PROMPTS.toLocaleString('en')} prompts. Split the pool.`);

export type WrittenPrompt = string | Prompt;

export function toPrompt(written: WrittenPrompt): Prompt {
  return typeof written === 'string' ? { text: written } : written;
}

/** Keeps the first of the prompts that have the same text. */
export function distinctPrompts(written: readonly WrittenPrompt[]): Prompt[] {
  const prompts = new Map<string, Prompt>();
  for (const prompt of written.map(toPrompt)) {
    if (!prompts.has(prompt.text)) prompts.set(prompt.text, prompt);
  }
  return [...prompts.values()];
}
