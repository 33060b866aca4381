import { DEFAULT_TEMPLATE, fillTemplate } from '../config/templates.js';
import { LETTERS } from '../datasets/gold-options.js';
import type { Example } from '../datasets/sample.js';
import type { CellPrompt } from './cell-prompt.js';
import type { TaskFrame } from './frame.js';

const PLACEHOLDER = /\{(\w+)\}/g;

/** Fills placeholders in one pass, so that braces and `$&` in the values stay text. Unknown names stay too. */
export function fillPlaceholders(text: string, values: Record<string, string | undefined>): string {
  return text.replace(PLACEHOLDER, (written, name: string) =>
    Object.hasOwn(values, name) ? (values[name] ?? written) : written,
  );
}

export function capitalize(word: string): string {
  return word.replace(/^./su, (first) => first.toUpperCase());
}

/** One example under one prompt, as text. */
export interface Rendered {
  /** The solved examples that are shown first. */
  demonstrations: { context: string; answer: string }[];
  /** The text whose perplexity is measured, and that the answers follow. */
  context: string;
  /** The texts that are scored after the context. */
  answers: string[];
}

/** Turns a frame, a prompt and an example into a context and its answers. Every kind of task goes through it. */
export function render(frame: TaskFrame, prompt: CellPrompt, example: Example): Rendered {
  return {
    demonstrations: (frame.demonstrations ?? []).map((shown) => {
      const gold = shown.gold ?? frame.labels?.indexOf(shown.label);
      return {
        context: contextOf(frame, prompt, shown),
        answer: gold === undefined ? shown.label : answerTexts(frame, prompt, shown)[gold],
      };
    }),
    context: contextOf(frame, prompt, example),
    answers: answerTexts(frame, prompt, example),
  };
}

/** The answers of `render`, for callers that need no context. */
export function answerTexts(frame: TaskFrame, prompt: CellPrompt, { options, target }: Example): string[] {
  const own = typeof prompt === 'string' ? undefined : prompt;
  if (options) return own?.answers === 'letters' ? LETTERS.slice(0, options.length) : options;
  return own?.words ?? frame.labels ?? (target === undefined ? [] : [target]);
}

/** The most answers that any of these examples has, which is the width of their grid. */
export function mostAnswers(frame: TaskFrame, examples: Example[]): number {
  return (
    frame.labels?.length ?? examples.reduce((most, { options }) => Math.max(most, options?.length ?? 1), 1)
  );
}

function contextOf(frame: TaskFrame, prompt: CellPrompt, example: Example): string {
  const { input, fields, options } = example;
  if (frame.kind === 'word') {
    const values = { word: input, Word: capitalize(input), language: frame.language };
    const context =
      typeof prompt === 'string'
        ? fillPlaceholders(prompt, values)
        : fillTemplate(prompt.template, { ...values, input, ...fields });
    return context.trimEnd();
  }
  const choices = answerTexts(frame, prompt, example).join(', ');
  const lines = options?.map((option, index) => `${LETTERS[index]}. ${option}`).join('\n');
  if (typeof prompt !== 'string')
    return fillTemplate(prompt.template, {
      input,
      choices: prompt.choices ?? choices,
      options: lines,
      ...fields,
    }).trimEnd();
  // The template of a plain classification task is not checked for braces, so there they stay as they are.
  const fill = fields || options ? fillTemplate : fillPlaceholders;
  return fill(frame.template ?? DEFAULT_TEMPLATE, {
    input,
    prompt,
    choices,
    options: lines,
    ...fields,
  }).trimEnd();
}
