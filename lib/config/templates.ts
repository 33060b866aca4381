import type { TaskKind } from './types.js';

/** What follows the prompt in a classification task's default template. */
export const LABELS_ENDING = ' Choices: {choices}. Answer:';
export const DEFAULT_TEMPLATE = `{input}\n{prompt}${LABELS_ENDING}`;

/** A doubled brace, a placeholder, or a brace that is neither. */
export const BRACES = /\{\{|\}\}|\{([^{}]*)\}|[{}]/g;

/** Fills a checked template in one pass, so that braces in the values stay text. `{{` and `}}` give one brace. */
export function fillTemplate(template: string, values: Record<string, string | undefined>): string {
  return template.replace(BRACES, (written, name?: string) =>
    name === undefined ? written[0] : (values[name] ?? written),
  );
}

export function placeholdersIn(template: string): string[] {
  return [...template.matchAll(BRACES)].flatMap(([, name]) => name ?? []);
}

/** What a task's templates can refer to. */
export interface TaskShape {
  kind: TaskKind;
  hasText: boolean;
  fields: string[];
  hasLanguages: boolean;
  /** What is scored after each option's context, where a template doesn't say. */
  answer?: string;
}

/** The template of a task that gives none: a line for each part of the example, the prompt, and any answers. */
export function defaultTemplate({ kind, hasText, fields }: TaskShape, hasAnswers: boolean): string {
  const lines = [...(hasText ? ['input'] : []), ...fields].map((name) => `{${name}}\n`).join('');
  if (kind === 'completion') return `${lines}{prompt}`;
  const ending = kind === 'choice' ? '\n{options}\nAnswer:' : LABELS_ENDING;
  return `${lines}{prompt}${hasAnswers ? ending : ''}`;
}
