/** JSON as Python reads it, with NaN and Infinity, and with each number as it is written. `JSON.parse` does the parsing. */
import { Numeral, type Exact, type Value } from '../core/values.js';

/** Whatever walks a value must stay within the stack. */
export const DEEPEST = 1000;

const STRING = String.raw`"[^"\\]*(?:\\.[^"\\]*)*"`;
const NUMBER = String.raw`-?(?:0|[1-9]\d*)(?:\.\d+)?(?:[eE][-+]?\d+)?|-?Infinity|NaN`;
const KEY_OR_NUMBER = new RegExp(String.raw`${STRING}(\s*:)?|(${NUMBER})`, 'g');
const CONSTANT = new RegExp(`(${STRING})|NaN|Infinity`, 'g');
const STRUCTURE = new RegExp(String.raw`${STRING}|[[\]{},:]`, 'g');
/** A number that `JSON.parse` would respell or refuse, or a key that it would move to the front. */
const NEEDS_CARE = /(?:^|[:,[])\s*(?:-?(?:\d+[.eE]|\d{16}|Infinity)|-0|NaN)|"\d+"\s*:/;

export class TooDeepError extends Error {}

export function parseJson(text: string): Exact {
  if (!NEEDS_CARE.test(text)) return valueOf(JSON.parse(text), undefined, 0);
  // Each number gives way to its index in this list, and each key gets a first letter.
  const numbers: string[] = [];
  const marked = text.replace(KEY_OR_NUMBER, (token, colon?: string, number?: string) =>
    number ? ` ${numbers.push(number) - 1} ` : colon ? `"k${token.slice(1)}` : token,
  );
  try {
    return valueOf(JSON.parse(marked), numbers, 0);
  } catch (error) {
    // The message must quote the text itself, and give a position in it.
    JSON.parse(text.replace(CONSTANT, (token, quoted?: string) => quoted ?? '1'.repeat(token.length)));
    throw error;
  }
}

function valueOf(parsed: unknown, numbers: string[] | undefined, depth: number): Exact {
  if (typeof parsed === 'number') {
    const written = numbers?.[parsed] ?? String(parsed);
    return /\d$/.test(written) ? new Numeral(written) : Number(written);
  }
  if (typeof parsed !== 'object' || parsed === null) return parsed as Exact;
  if (depth > DEEPEST) throw new TooDeepError();
  if (Array.isArray(parsed)) return parsed.map((item) => valueOf(item, numbers, depth + 1));
  const members = new Map<string, Value>();
  for (const [key, item] of Object.entries(parsed))
    members.set(numbers ? key.slice(1) : key, valueOf(item, numbers, depth + 1));
  return members;
}

/** Where a value stands in a text, and its key if it has one. */
export interface Span {
  start: number;
  end: number;
  key?: string;
}

export function trimmedSpan(text: string, start: number, end: number): Span {
  const rest = text.slice(start, end).trimStart();
  return { start: end - rest.length, end: end - rest.length + rest.trimEnd().length };
}

/** Where the items of a list, or the values of an object, stand. The text has been parsed, so it is valid. */
export function spansIn(text: string, { start, end }: Span): Span[] {
  const spans: Span[] = [];
  let [depth, from] = [0, start + 1];
  let key: string | undefined;
  for (const { 0: token, index } of text.slice(start, end).matchAll(STRUCTURE)) {
    const at = start + index;
    if (token === '[' || token === '{') depth++;
    else if (depth === 1 && token.length === 1) {
      if (token === ':') key = JSON.parse(text.slice(from, at)) as string;
      else spans.push({ ...trimmedSpan(text, from, at), key });
      from = at + 1;
    }
    if (token === ']' || token === '}') depth--;
  }
  return spans.filter((span) => span.end > span.start);
}
