import { readPromptFile } from '../config/prompt-file.js';
import { placeholdersIn } from '../config/templates.js';
import type { Label, Prompt } from '../config/types.js';
import { firstRepeat } from '../lists.js';
import { packagePath } from '../paths.js';

/** With more labels than this, no context lists them. */
const MOST_LISTED = 8;

/** Model-written inputs that lean towards no label. Their scores show a prompt's bias, whatever a file's classes are. */
export const NEUTRAL_INPUTS = [
  '',
  'N/A',
  'The meeting was moved to Tuesday afternoon.',
  'She opened the window and looked outside.',
  'Please see the attached file for details.',
  'What time does the next train leave?',
  'The report was published last year.',
  'I went there yesterday with a friend.',
];

export interface PoolOptions {
  chat?: boolean;
  /** In the task's order. */
  labels: Label[];
  /** The placeholders of an example's parts, which get a line each. Default: `input` alone. */
  parts?: string[];
}

/** Whole templates that start with the example, so that the tree computes it once. */
export async function builtInPool({ chat, labels, parts = ['input'] }: PoolOptions): Promise<Prompt[]> {
  const written = await readPromptFile(packagePath('configs', 'predict', chat ? 'chat.yaml' : 'base.yaml'));
  const example = parts.map((name) => `{${name}}`).join('\n');
  const words = casedWords(labels, chat);
  return written
    .filter(({ text }) => labels.length <= MOST_LISTED || !placeholdersIn(text).includes('choices'))
    .map(({ text }) => text.replace('{input}', () => example))
    .map((template) => ({ text: template, template, words }));
}

/** A label begins a chat model's answer, and goes on a base model's sentence. `HR` and `iPhone` keep their case. */
function casedWords(labels: Label[], chat = false): string[] | undefined {
  const words = labels.map(({ word }) =>
    word.replace(/^\p{L}(?=\p{Ll})/u, (first) => (chat ? first.toUpperCase() : first.toLowerCase())),
  );
  const isChanged = words.some((word, label) => word !== labels[label].word);
  return isChanged && firstRepeat(words) < 0 ? words : undefined;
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
  return { trying: labels > 20 ? 40 : 60, fitting: 1000 };
}
