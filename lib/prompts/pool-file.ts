import path from 'node:path';
import { Alias, Scalar, stringify } from 'yaml';
import { z } from 'zod';
import { Place, type Placed } from '../config/place.js';
import { typedScalars } from '../config/scalars.js';
import { readSettingsFile } from '../config/settings-file.js';
import { validate } from '../config/validate.js';
import { readYamlFile } from '../config/yaml-file.js';
import { distinctPrompts, promptListSchema, type WrittenPrompt } from './prompt-list.js';
import type { Prompt } from './prompt.js';

const FORMAT = 1;
const STRUCTURED = ['.yaml', '.yml', '.json'];
// Read as lines, these would give prompts full of headers, quotes and markup.
const NOT_PLAIN = ['.csv', '.tsv', '.jsonl', '.ndjson', '.parquet', '.xlsx', '.docx', '.rtf'];

const poolSchema = typedScalars(
  z.object({
    format: z
      .literal(FORMAT, `this version of spellsweep reads format ${FORMAT} only. Upgrade it.`)
      .optional(),
    prompts: promptListSchema,
  }),
);

/** A file's prompts in their order, without repeats. */
export async function readPoolFile(file: string): Promise<Prompt[]> {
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
  const { value, place } = validate(poolSchema, written);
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
export function formatPoolFile(prompts: readonly Prompt[], extra: Record<string, unknown> = {}): string {
  const earlier = new Map<string | undefined, Scalar>();
  let anchors = 0;
  const entries = prompts.map(({ text, step, parent, generator, noisy }) => {
    const source = earlier.get(parent);
    const parentNode = source ? new Alias((source.anchor ??= `p${++anchors}`)) : parent;
    const textNode = new Scalar(text);
    earlier.set(text, textNode);
    return { text: textNode, step, parent: parentNode, generator, noisy };
  });
  return stringify({ format: FORMAT, ...extra, prompts: entries }, { lineWidth: 0, singleQuote: true });
}
