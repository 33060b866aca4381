import { capitalize, fillPlaceholders } from '../../lib/prompts/render.js';
import { defaultSeparator } from '../../lib/prompts/separator.js';
import type { StandIns, Verdict } from './plan.js';
import { occurrences, wordsOf } from './words.js';

const CLOSING: Record<string, string> = {
  '“': '”',
  '‘': '’',
  '«': '»',
  '"': '"',
  "'": "'",
  '(': ')',
  '[': ']',
};
const DOUBLE_QUOTE = /[“”„«»"]/g;
/** A word in single quotes, which may be the prompt's last, and then has only its opening one. */
const SINGLE_QUOTED = /(?<=^|[\s(])['‘](?:(\{\w+\})['’]|$)/g;

export function fillStandIns(prompt: string, { word, language }: StandIns): string {
  return fillPlaceholders(prompt, { word, Word: capitalize(word), language });
}

/** A word prompt as a whole sentence with its answer, which a generator handles better than half of one. */
export function writeOut(prompt: string, standIns: StandIns): string {
  const context = fillStandIns(prompt, standIns).trimEnd();
  const separator = defaultSeparator(context);
  const quote = separator === '' ? (CLOSING[context.slice(-1)] ?? '') : '';
  const bracket = /\([^)]*$/.test(context) && quote !== ')' ? ')' : '';
  return `${context}${separator}${standIns.answer}${quote}${bracket}.`;
}

/** Turns a generated sentence back into a prompt: cut before its answer, with `parent`'s placeholders and quotes. */
export function restore(sentence: string, parent: string, standIns: StandIns): Verdict {
  const { word, answer, language } = standIns;
  // A translator turns the foreign answer into the English word, which then stands in its place.
  const slot = occurrences(sentence, answer)[0] ?? (language ? occurrences(sentence, word)[1] : undefined);
  if (!slot) return { dropped: 'placeholder' };
  if (wordsOf(sentence.slice(slot.index + slot[0].length)).length > 0) return { dropped: 'leak' };
  let text = sentence.slice(0, slot.index);
  const names = { word, ...(language && parent.includes('{language}') && { language }) };
  // From the right, so that the indexes of the others stay as they are.
  const found = Object.entries(names).map(([name, standIn]) => ({ name, at: occurrences(text, standIn) }));
  if (found.some(({ at }) => at.length !== 1)) return { dropped: 'placeholder' };
  for (const { name, at } of found.sort((a, b) => b.at[0].index - a.at[0].index)) {
    const [{ 0: written, index }] = at;
    const placeholder = name === 'word' && written[0] !== word[0] ? '{Word}' : `{${name}}`;
    text = text.slice(0, index) + placeholder + text.slice(index + written.length);
  }
  return restoreQuotes(text.trimEnd(), parent.trimEnd());
}

function restoreQuotes(prompt: string, parent: string): Verdict {
  const [open, close] = parent.includes('"') ? '""' : '“”';
  const parts = prompt
    .replace(SINGLE_QUOTED, (_, quoted?: string) => (quoted ? `"${quoted}"` : '"'))
    .split(DOUBLE_QUOTE);
  if (parts.length % 2 === 0 && parts.at(-1) !== '') return { dropped: 'malformed' };
  const text = parts
    .map((part, index) =>
      index % 2 === 0 ? part : open + part.trim() + (index < parts.length - 1 ? close : ''),
    )
    .join('');
  const lostOpeningQuote = parts.length > 1 && parts.length % 2 === 1 && parent.endsWith(open);
  return { text: lostOpeningQuote ? `${text} ${open}` : text };
}
