/** Lists and objects inside a text, as JSON, Python and NumPy print them. */
import { Numeral, type Value } from '../tables/core/values.js';

const TOKEN = /\s*(?:u?('[^'\\]*(?:\\.[^'\\]*)*'|"[^"\\]*(?:\\.[^"\\]*)*")|([-+\w.]+)|(\S))/gs;
const ESCAPE = /\\(?:x([\da-fA-F]{2})|u([\da-fA-F]{4})|U(000[\da-fA-F]{5}|0010[\da-fA-F]{4})|(.))/gs;
const ESCAPED: Record<string, string | undefined> = {
  n: '\n',
  r: '\r',
  t: '\t',
  b: '\b',
  f: '\f',
  v: '\v',
  '\\': '\\',
  '/': '/',
  "'": "'",
  '"': '"',
};
const NUMBER = /^[-+]?(\d+\.?\d*|\.\d+)(e[-+]?\d+)?$/i;
const CONSTANTS = new Map<string, Value>([
  ...['None', 'null', 'nan', 'NaN'].map((word) => [word, null] as const),
  ...['True', 'False', 'true', 'false', 'inf', '-inf'].map((word) => [word, word] as const),
  ['np.True_', 'True'],
  ['np.False_', 'False'],
]);
/** Calls that only wrap their first argument, as in `array([…], dtype=object)` and `np.str_('a')`. */
const WRAPPER = /^(list|array|(np|numpy)\.\w+)$/;
const CLOSING: Record<string, string | undefined> = { '[': ']', '(': ')', '{': '}' };
const DEEPEST = 50;

class NotPrinted extends Error {}

/** Undefined for any other text. That includes a list that NumPy cut short with `...`. */
export function parsePrinted(text: string): Value {
  const tokens = [...text.trimEnd().matchAll(TOKEN)];
  let next = 0;
  const takes = (sign: string): boolean => tokens[next]?.[3] === sign && ++next > 0;
  const need = (isSo: unknown): void => {
    if (!isSo) throw new NotPrinted();
  };

  const value = (depth: number): Value => {
    need(next < tokens.length && depth < DEEPEST);
    const [, quoted, word, sign] = tokens[next++];
    if (quoted) return quoted.slice(1, -1).replace(ESCAPE, unescaped);
    if (word && WRAPPER.test(word) && takes('(')) {
      const wrapped = value(depth + 1);
      if (takes(',')) while (next < tokens.length && tokens[next][3] !== ')') next++;
      need(takes(')'));
      return wrapped;
    }
    // NumPy prints 1.0 as `1.`.
    if (word && NUMBER.test(word)) return new Numeral(word.replace(/\.$/, '.0'));
    if (CONSTANTS.has(word)) return CONSTANTS.get(word);
    const closing = CLOSING[sign];
    need(closing);
    const items: Value[] = [];
    const members = new Map<string, Value>();
    const commas: boolean[] = [];
    while (!takes(closing as string)) {
      const item = value(depth + 1);
      if (sign === '{') need(typeof item === 'string' && takes(':') && members.set(item, value(depth + 1)));
      items.push(item);
      commas.push(takes(','));
    }
    // NumPy prints no commas. One that is missing among others is a slip.
    need(new Set(commas.slice(0, -1)).size <= 1);
    return sign === '{' ? members : items;
  };

  try {
    // 'it''s' is not two texts.
    need(tokens.every((token, at) => !(token[1] && tokens[at - 1]?.[1]) || /^\s/.test(token[0])));
    const whole = value(0);
    return next === tokens.length ? whole : undefined;
  } catch (error) {
    if (error instanceof NotPrinted) return undefined;
    throw error;
  }
}

function unescaped(written: string, ...[byte, unit, point, letter]: (string | undefined)[]): string {
  if (letter !== undefined) return ESCAPED[letter] ?? written;
  return String.fromCodePoint(parseInt(byte ?? unit ?? point ?? '', 16));
}
