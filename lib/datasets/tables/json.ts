import { isInteger, isSafeNumber, parse as parseLossless } from 'lossless-json';
import { InputError, messageOf } from '../../errors.js';
import { checkLimit } from '../../limits.js';
import type { Reading } from './header.js';
import { namedValues, recordsIn } from './json-layouts.js';
import { isRecord } from './nested.js';
import { fold, rowError, type Batch, type JsonLayout, type JsonText, type TableRow } from './table.js';
import { checkHeld, textBlocks } from './text-blocks.js';
import type { Content } from './unpack.js';

type Item = [row: number, value: unknown];

/** Only CR and LF end a line: U+0085 and U+2028 occur inside texts. */
const LINE_BREAK = /\r\n|\n|\r/;
/** A whole number, such as a tweet's id, that `JSON.parse` might round. */
const LONG_INTEGER = /[:,[]\s*-?\d{16}/;
const MAY_HOLD_CONSTANT = /[:,[]\s*(NaN|-?Infinity)/;
const STRING_OR_CONSTANT = /"[^"\\]*(?:\\.[^"\\]*)*"|\bNaN\b|\bInfinity\b/g;
/** Numbers that stand in for Python's constants. Each is as long as its constant, so an error's position holds. */
const CONSTANTS = new Map([
  ['NaN', '0E9'],
  ['Infinity', '1E999999'],
]);

/** Reads JSON or JSON Lines. The content decides, since people save both as `.json`. */
export async function* readJson(content: Content, reading: Reading): AsyncGenerator<Batch> {
  const { columns, rowOf } = rowReader(reading);
  for await (const { items, ...json } of readItems(content, reading)) {
    const rows = items.map(rowOf).filter(({ cells }) => cells.length > 0);
    yield { source: reading.name, columns: [...columns], rows, content, json };
  }
}

/** Gives each key a column when it first comes. */
function rowReader(reading: Reading): { columns: string[]; rowOf: (item: Item) => TableRow } {
  const { name } = reading;
  const columns: string[] = [];
  const indexes = new Map<string, number>();
  const indexOf = (id: string, key: string) => {
    if (!indexes.has(id)) indexes.set(id, columns.push(key) - 1);
    return indexes.get(id) as number;
  };

  const rowOf = ([row, item]: Item): TableRow => {
    const value = Array.isArray(item) ? namedValues(item, row, reading.source.columns, name) : item;
    const record = typeof value === 'string' ? { text: value } : (value ?? {});
    if (!isRecord(record))
      throw rowError(name, row, 'expected an object such as {"text": "…", "label": "…"}.');
    const cells: unknown[] = [];
    for (const [key, cell] of Object.entries(record)) {
      // "Text" in one row is the "text" of another, unless a row has both.
      const index = indexOf(fold(key), key);
      cells[index in cells ? indexOf(` ${key}`, key) : index] = cell;
    }
    checkLimit('columns', columns.length, name, 'Remove the keys that are not needed.');
    return { row, cells };
  };
  return { columns, rowOf };
}

/** JSON Lines come a block at a time. A document has to be read whole. */
async function* readItems(content: Content, reading: Reading): AsyncGenerator<JsonText & { items: Item[] }> {
  let [held, offset] = ['', 0];
  let isLines: boolean | undefined;
  for await (const text of textBlocks(content, reading)) {
    checkHeld((held += text), reading.name);
    isLines ??= startsAsLines(held);
    if (!isLines) continue;
    const lines = held.split(LINE_BREAK);
    yield { text: held, layout: { kind: 'lines' }, offset, items: readLines(lines, offset, reading.name) };
    [held, offset] = ['', offset + lines.length - 1];
  }
  if (!isLines) yield { text: held, offset, ...readDocument(held, reading) };
}

/** Whether the first line is a whole value, with more after it. Undefined while there is only one line. */
function startsAsLines(text: string): boolean | undefined {
  const start = text.trimStart();
  const end = start.search(LINE_BREAK);
  if (end < 0 || start.slice(end).trim() === '') return undefined;
  try {
    parseJson(start.slice(0, end).trim());
    return true;
  } catch {
    return false;
  }
}

function readDocument(text: string, reading: Reading): { layout: JsonLayout; items: Item[] } {
  const { name } = reading;
  let document: unknown;
  try {
    document = parseJson(text);
  } catch (error) {
    if (!/^\s*(\[\s*[{"[]|\{[ \t]*[\r\n]|\{[^\n]*[[{]\s*\n)/.test(text))
      return { layout: { kind: 'lines' }, items: readLines(text.split(LINE_BREAK), 0, name) };
    const position = /position (\d+)/.exec(messageOf(error));
    const line = position ? `, line ${text.slice(0, Number(position[1])).split('\n').length}` : '';
    throw new InputError(`${name}${line}: ${syntaxFault(error)}. Correct it, or save it again.`);
  }
  const { layout, records } = recordsIn(document, text, reading);
  return { layout, items: records.map((value, index) => [index + 1, value]) };
}

function readLines(lines: string[], offset: number, name: string): Item[] {
  return lines.flatMap((line, index): Item[] => {
    try {
      // Trimming also drops the byte order marks of files that were joined end to end.
      return line.trim() === '' ? [] : [[offset + index + 1, parseJson(line.trim())]];
    } catch (error) {
      throw rowError(name, offset + index + 1, `${syntaxFault(error)}. Each line must be one whole object.`);
    }
  });
}

function syntaxFault(error: unknown): string {
  return `not valid JSON (${messageOf(error).replace(/[\s\p{Cc}]+/gu, ' ')})`;
}

/** JSON as Python reads it: with NaN and Infinity, and with every digit of a long integer. */
function parseJson(text: string): unknown {
  const strict = MAY_HOLD_CONSTANT.test(text)
    ? text.replace(STRING_OR_CONSTANT, (token) => CONSTANTS.get(token) ?? token)
    : text;
  if (strict === text && !LONG_INTEGER.test(text)) return JSON.parse(text);
  return parseLossless(strict, null, (digits) => {
    if (digits === CONSTANTS.get('NaN')) return NaN;
    return isInteger(digits) && !isSafeNumber(digits) ? BigInt(digits) : Number(digits);
  });
}
