import { readPromptFile } from '../config/prompt-file.js';
import { placeholdersIn } from '../config/templates.js';
import type { Label, Prompt } from '../config/types.js';
import { packagePath } from '../paths.js';

/** With more labels than this, no context lists them. */
const MOST_LISTED = 8;

export interface PoolOptions {
  chat?: boolean;
  /** In the task's order. */
  labels: Label[];
  /** The placeholders of an example's parts, which get a line each. Default: `input` alone. */
  parts?: string[];
}

/** Whole templates that start with the example, so that the tree computes it once. They may have their own `words`. */
export async function builtInPool({ chat, labels, parts = ['input'] }: PoolOptions): Promise<Prompt[]> {
  const written = await readPromptFile(packagePath('configs', 'predict', chat ? 'chat.yaml' : 'base.yaml'));
  const example = parts.map((name) => `{${name}}`).join('\n');
  return written
    .filter(({ text }) => labels.length <= MOST_LISTED || !placeholdersIn(text).includes('choices'))
    .map(({ text }) => text.replace('{input}', () => example))
    .map((template) => ({ text: template, template }));
}

/**
 * The words to score for labels that are written as identifiers: `card_not_working` and `CardNotWorking` both give
 * "card not working". Labels that would then be the same stay as they are.
 */
export function labelWords(labels: string[]): string[] {
  const words = labels.map(asWords);
  return words.map((own, label) => (words.indexOf(own) === words.lastIndexOf(own) ? own : labels[label]));
}

function asWords(label: string): string {
  // Short parts are left joined, so that names such as iPhone and McDonald stay whole.
  const spaced = label
    .replaceAll('_', ' ')
    .replace(/(?<=\p{L}\p{Ll}{2}|\p{Ll}Of)(?=\p{Lu}\p{Ll})/gu, ' ')
    .trim();
  return spaced === label || spaced === '' ? label : spaced.replace(/ +/g, ' ').toLowerCase();
}

/** How many distinct rows `predict` scores before it labels the rest. A smaller file gives all that it has. */
export interface SampleSizes {
  /** The whole pool is scored on these, for `choosePrompts`. */
  trying: number;
  /** The kept prompts are scored on these, which include the former, for `fitEnsemble`. */
  fitting: number;
}

export function sampleSizes(labels: number): SampleSizes {
  return { trying: labels > 20 ? 60 : 120, fitting: 1000 };
}
