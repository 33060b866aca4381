// A task's `expand`, which has the settings of that command.
import { existsSync } from 'node:fs';
import { z } from 'zod';
import { resolvePath } from '../paths.js';
import type { Place } from './place.js';
import { filledText, section } from './validate.js';

const words = z.array(filledText).min(1);
const model = z.union([z.literal(false), filledText]);

export const expandSchema = z.union([
  z.boolean(),
  section({
    paraphraser: model
      .optional()
      .describe('The model that paraphrases the seeds. False leaves that step out.'),
    endpoint: filledText.optional().describe('An OpenAI-compatible server that has the paraphraser.'),
    translator: model.optional().describe('The model that backtranslates. False leaves that step out.'),
    pivots: words.optional().describe('ISO 639-3 codes of the languages to translate through.'),
    target: z
      .int()
      .min(1)
      .optional()
      .describe('How many prompts make further pivots needless. Default: 100.'),
    questions: z.boolean().optional().describe('Keeps only questions. Default: where every seed is one.'),
    labels: words.optional().describe("Words that a prompt must not give away. Default: the task's labels."),
    example: words
      .optional()
      .describe("The word, answer and any language that fill in a word task's prompts."),
    pool: filledText.optional().describe('The pool of workers for local models. Default: default.'),
  }),
]);

type Written = z.output<typeof expandSchema>;
export type ExpandSettings = Exclude<Written, boolean>;

/** With the folders of local models made absolute. */
export function resolveExpand(
  written: Written | undefined,
  folder: string,
  place: Place,
): ExpandSettings | undefined {
  if (typeof written !== 'object') return written ? {} : undefined;
  const resolved = (id: string | false | undefined, isLocal: boolean): string | false | undefined => {
    // A file gives every scalar as text.
    if (id === false || /^(false|no)$/i.test(id ?? '')) return false;
    return id && isLocal && (/^[.~]/.test(id) || existsSync(resolvePath(folder, id)))
      ? resolvePath(folder, id)
      : id;
  };
  const [paraphraser, translator] = [
    resolved(written.paraphraser, !written.endpoint),
    resolved(written.translator, true),
  ];
  if (paraphraser === false && translator === false)
    throw place.error(
      'has neither a paraphraser nor a translator, and so nothing to do. Name one, or remove it.',
    );
  return { ...written, paraphraser, translator };
}
