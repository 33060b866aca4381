import path from 'node:path';
import { Alias, Scalar, stringify } from 'yaml';
import { z } from 'zod';
import { Place, type Placed } from './place.js';
import type { Prompt } from './types.js';
import { filledText, labelMap, looseText, section, typedScalars, validate } from './validate.js';
import { readSettingsFile, readYamlFile } from './yaml-file.js';

const MAX_PROMPTS = 10_000;
const MAX_PROMPT_LENGTH = 20_000;

const FORMAT = 1;
const STRUCTURED = ['.yaml', '.yml', '.json'];
// Read as lines, these would give prompts full of headers, quotes and markup.
const NOT_PLAIN = ['.csv', '.tsv', '.jsonl', '.ndjson', '.parquet', '.xlsx', '.docx', '.rtf'];

const promptText = filledText.refine(
  (text) => text.length <= MAX_PROMPT_LENGTH,
  `is past the limit of ${MAX_PROMPT_LENGTH.toLocaleString('en')} characters. Shorten the prompt.`,
);

/** Lets the prompts that the library gives be passed back to it. */
function fromLabelList(written: unknown): unknown {
  const labels = z.array(z.object({ value: z.string(), word: z.string() })).safeParse(written).data;
  return labels ? new Map(labels.map(({ value, word }) => [value, word])) : written;
}

const promptSchema = section({
  text: promptText.optional().describe("The prompt, which goes into the task's template."),
  template: promptText
    .optional()
    .describe('In place of text: the whole context, with placeholders for the example.'),
  labels: z
    .preprocess(fromLabelList, labelMap)
    .optional()
    .describe("A template's own words for the data's values."),
  answers: z
    .enum(['texts', 'letters'])
    .optional()
    .describe('What a template scores in a choice task. Default: texts.'),
  answer: promptText
    .optional()
    .describe('With {option} in a template of a choice task: the text that is scored after each option.'),
  step: z.int().min(0).optional().describe('0: a seed. 1: a paraphrase. 2: a backtranslation.'),
  parent: looseText.optional().describe('The text of the prompt that this one was made from.'),
  generator: looseText.optional().describe('Who or what wrote it.'),
  noisy: z.boolean().optional().describe('Marks it as not a reasonable prompt for the task.'),
}).transform(({ text, template, labels, answers, answer, ...origin }, context): Prompt => {
  const refuse = (message: string, ...path: string[]) =>
    void context.addIssue({ code: 'custom', message, path, continue: true });
  if (text === undefined && template === undefined) refuse('needs a text or a template. Write one.');
  if (text !== undefined && template !== undefined && text !== template)
    refuse('has both a text and a template. Remove one.');
  if (template === undefined && (labels || answers || answer))
    refuse(
      'applies only to a whole template. Write template in place of text.',
      labels ? 'labels' : answers ? 'answers' : 'answer',
    );
  if (answer && answers === 'letters')
    refuse('scores letters, and so takes no answer. Remove one.', 'answer');
  return {
    text: template ?? text ?? '',
    ...(template !== undefined && { template }),
    ...(labels && {
      labels: [...labels].map(([value, word]) => ({ value: value.trim(), word: word.trim() })),
    }),
    ...(answers === 'letters' && { answers }),
    ...(answer && { answer }),
    ...origin,
  };
});

export const promptListSchema = z
  .array(z.union([promptText, promptSchema]))
  .min(1, 'has no prompts. Write at least one.')
  .max(MAX_PROMPTS, `is past the limit of ${MAX_PROMPTS.toLocaleString('en')} prompts. Split the pool.`);

/** A prompt that has been validated: a plain text, or one with more to it. */
export type WrittenPrompt = string | Prompt;

export function toPrompt(written: WrittenPrompt): Prompt {
  return typeof written === 'string' ? { text: written } : written;
}

/** Keeps the first of the prompts that differ only in where they came from. */
export function distinctPrompts(written: readonly WrittenPrompt[]): Prompt[] {
  const prompts = new Map<string, Prompt>();
  for (const prompt of written.map(toPrompt)) {
    const key = JSON.stringify([prompt.text, prompt.template, prompt.labels, prompt.answers, prompt.answer]);
    if (!prompts.has(key)) prompts.set(key, prompt);
  }
  return [...prompts.values()];
}

/** The seeds of a built-in pool. A benchmark's templates were not grown, so all of them are. */
export function seedsOf(prompts: Prompt[]): Prompt[] {
  const seeds = prompts.filter(({ step }) => step === 0);
  return seeds.length > 0 ? seeds : prompts;
}

const promptFileSchema = typedScalars(
  z.object({
    format: z
      .literal(FORMAT, `this version of spellsweep reads format ${FORMAT} only. Upgrade it.`)
      .optional(),
    prompts: promptListSchema,
  }),
);

/** A file's prompts in their order, without repeats. */
export async function readPromptFile(file: string): Promise<Prompt[]> {
  return distinctPrompts((await readWrittenPrompts(file)).value);
}

/** A file's prompts with their repeats, so that an index leads to the line where a prompt was written. */
export async function readWrittenPrompts(file: string): Promise<Placed<WrittenPrompt[]>> {
  const extension = path.extname(file).toLowerCase();
  if (NOT_PLAIN.includes(extension)) {
    throw new Place(file).error(
      'is not a prompt file. Save the prompts as .txt, one a line, or as a YAML or JSON list.',
    );
  }
  if (!STRUCTURED.includes(extension)) return validate(promptListSchema, await readLines(file));
  const written = await readYamlFile(file);
  if (!z.core.util.isPlainObject(written.value)) return validate(promptListSchema, written);
  const { value, place } = validate(promptFileSchema, written);
  return { value: value.prompts, place: place.at('prompts') };
}

async function readLines(file: string): Promise<Placed<string[]>> {
  const lines = (await readSettingsFile(file))
    .split('\n')
    .map((text, index) => ({ text: text.trim(), number: index + 1 }))
    .filter(({ text }) => text !== '');
  return {
    value: lines.map(({ text }) => text),
    place: new Place(file, ([index]) => lines[Number(index)]?.number),
  };
}

/** A pool file's YAML, with `extra` as further top-level keys. A parent is an alias of its prompt's text. */
export function formatPromptFile(prompts: readonly Prompt[], extra: Record<string, unknown> = {}): string {
  const earlier = new Map<string | undefined, Scalar>();
  let anchors = 0;
  const entries = prompts.map(({ text, template, labels, answers, answer, ...origin }) => {
    const { step, parent, generator, noisy } = origin;
    const source = earlier.get(parent);
    const parentNode = source ? new Alias((source.anchor ??= `p${++anchors}`)) : parent;
    const textNode = new Scalar(text);
    earlier.set(text, textNode);
    const words = labels && new Map(labels.map(({ value, word }) => [value, word]));
    const key = template === undefined ? 'text' : 'template';
    return { [key]: textNode, labels: words, answers, answer, step, parent: parentNode, generator, noisy };
  });
  return stringify({ format: FORMAT, ...extra, prompts: entries }, { lineWidth: 0, singleQuote: true });
}
