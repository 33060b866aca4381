import type { Frame } from './frame.js';

export const DEFAULT_TEMPLATE = '{input}\n{prompt} Choices: {choices}. Answer:';

const PLACEHOLDER = /\{(\w+)\}/g;
const OPENS_LABEL = /(?:[“‘«([{]|(?:^|[\s([{])["'])$/u;

/** Fills placeholders in one pass, so that braces and `$&` in the values stay text. Unknown names stay too. */
export function fillPlaceholders(text: string, values: Record<string, string | undefined>): string {
  return text.replace(PLACEHOLDER, (written, name: string) =>
    Object.hasOwn(values, name) ? (values[name] ?? written) : written,
  );
}

export function capitalize(word: string): string {
  return word.replace(/^./su, (first) => first.toUpperCase());
}

/** The text whose perplexity is measured, and that the labels follow. */
export function renderContext(frame: Omit<Frame, 'maxInputTokens'>, prompt: string, input: string): string {
  const context =
    frame.kind === 'word'
      ? fillPlaceholders(prompt, { word: input, Word: capitalize(input), language: frame.language })
      : fillPlaceholders(frame.template ?? DEFAULT_TEMPLATE, {
          input,
          prompt,
          choices: frame.labels?.join(', '),
        });
  return context.trimEnd();
}

/** One space, or nothing after an opening quote or bracket. */
export function defaultSeparator(context: string): string {
  return OPENS_LABEL.test(context.slice(-2)) ? '' : ' ';
}
