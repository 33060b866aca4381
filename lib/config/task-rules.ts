import { languageName } from '../datasets/languages.js';
import { InputError } from '../errors.js';
import { firstRepeat } from '../lists.js';
import { toPrompt, type WrittenPrompt } from '../prompts/prompt-list.js';
import type { Place, Placed } from './place.js';
import type { WrittenTask } from './schema.js';
import type { Label } from './types.js';

export function checkKeysFitKind(task: WrittenTask, place: Place): void {
  if (task.kind === 'word') {
    const key = (['labels', 'template'] as const).find((name) => task[name] !== undefined);
    if (key) throw place.at(key).error('applies only to classification. Remove it, or remove "kind: word".');
  } else if (task.languages) {
    throw place.at('languages').error('applies only to word tasks. Remove it, or add "kind: word".');
  }
}

export function checkTemplate(template: string, place: Place): void {
  const missing = ['{input}', '{prompt}'].filter((placeholder) => !template.includes(placeholder));
  if (missing.length > 0)
    throw place.error(`has no ${missing.join(' and no ')}. Write it where that text belongs.`);
}

export function checkWordPrompts({ value, place }: Placed<WrittenPrompt[]>, hasLanguages: boolean): void {
  for (const [index, { text }] of value.map(toPrompt).entries()) {
    if (!/\{[wW]ord\}/.test(text)) {
      throw place
        .at(index)
        .error(`the prompt "${text}" has no {word} or {Word}. Write one where the word belongs.`);
    }
    if (!hasLanguages && text.includes('{language}')) {
      throw place
        .at(index)
        .error('uses {language}, but the task has no languages. Add some, such as "languages: [fra]".');
    }
  }
}

export function checkLanguages(codes: string[], place: Place): void {
  const repeat = firstRepeat(codes);
  if (repeat >= 0) throw place.at(repeat).error(`"${codes[repeat]}" is listed twice. Remove one.`);
  for (const [index, code] of codes.entries()) {
    try {
      languageName(code);
    } catch (error) {
      throw error instanceof InputError ? place.at(index).error(error.message) : error;
    }
  }
}

/** Labels are trimmed, as the values in the data are. */
export function resolveLabels(written: string[] | Map<string, string>, place: Place): Label[] {
  const pairs = Array.isArray(written) ? written.map((label) => [label, label] as const) : [...written];
  const labels = pairs.map(([value, word]) => ({ value: value.trim(), word: word.trim() }));
  if (labels.length < 2) throw place.error('needs at least two labels to choose between. Add the others.');
  for (const part of ['value', 'word'] as const) {
    const texts = labels.map((label) => label[part]);
    const repeat = firstRepeat(texts);
    if (repeat >= 0) throw place.error(`two labels have the ${part} "${texts[repeat]}". Give each its own.`);
  }
  return labels;
}
