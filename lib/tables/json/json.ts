import { InputError, messageOf } from '../../errors.js';
import { checkLimit } from '../../limits.js';
import { count } from '../../wording.js';
import { edited } from '../core/edits.js';
import type { Reading } from '../core/options.js';
import { rowError, type Added, type Batch, type Output, type TableRow } from '../core/table.js';
import { checkHeld, textBlocks } from '../core/text-blocks.js';
import { fold } from '../core/text.js';
import type { Content } from '../core/unpack.js';
import { jsonMembers, type Value } from '../core/values.js';
import { layoutOf, namedValues, recordEdits, type Layout } from './layouts.js';
import { DEEPEST, parseJson, spansIn, TooDeepError, trimmedSpan } from './syntax.js';

/** Some of a file's text. `offset` lines come before it. */
type Piece = Layout & { text: string; offset: number; savedAs: 'json' | 'jsonl' };

/** Only CR and LF end a line: U+0085 and U+2028 occur inside texts. */
const LINE_BREAK = /\r\n|\n|\r/;
const LINE = /([^\r\n]*)(?:\r\n|\n|\r|$)/g;
const TOO_DEEP = `its lists or objects are nested more than ${count(DEEPEST)} deep. Flatten or remove that value.`;

/** Reads JSON or JSON Lines. The content decides, since people save both as `.json`. */
export async function* readJson(content: Content, reading: Reading): AsyncGenerator<Batch> {
  const { columns, rowOf } = rowReader(reading);
  for await (const { records, text, offset, savedAs, edits } of readPieces(content, reading)) {
    const rows = records
      .map((item, at) => rowOf(item, offset + at + 1))
      .filter(({ cells }) => cells.length > 0);
    const append = (added: Added) => [edited(text, edits(added))];
    yield { source: reading.name, columns: [...columns], rows, content, savedAs, append };
  }
}

/** Gives each key a column when it first comes. */
function rowReader(reading: Reading): { columns: string[]; rowOf: (item: Value, row: number) => TableRow } {
  const { name } = reading;
  const columns: string[] = [];
  const indexes = new Map<string, number>();
  const indexOf = (id: string, key: string) => {
    if (!indexes.has(id)) indexes.set(id, columns.push(key) - 1);
    return indexes.get(id) as number;
  };
  const known = new Map<string, number>();

  const rowOf = (item: Value, row: number): TableRow => {
    const value = Array.isArray(item) ? namedValues(item, row, reading.source.columns, name) : item;
    const record =
      typeof value === 'string' ? new Map([['text', value]]) : (value ?? new Map<string, Value>());
    if (!(record instanceof Map))
      throw rowError(name, row, 'expected an object such as {"text": "…", "label": "…"}.');
    const cells: Value[] = [];
    for (const [key, cell] of record) {
      // "Text" in one row is the "text" of another, unless a row has both.
      const index = known.get(key) ?? indexOf(fold(key), key);
      known.set(key, index);
      cells[index in cells ? indexOf(` ${key}`, key) : index] = cell;
    }
    checkLimit('columns', columns.length, name, 'Remove the keys that are not needed.');
    return { row, cells };
  };
  return { columns, rowOf };
}

/** JSON Lines come a block at a time. A document has to be read whole. */
async function* readPieces(content: Content, reading: Reading): AsyncGenerator<Piece> {
  let [held, offset] = ['', 0];
  let isLines: boolean | undefined;
  for await (const text of textBlocks(content, reading)) {
    checkHeld((held += text), reading.name);
    isLines ??= startsAsLines(held);
    if (!isLines) continue;
    const piece = readLines(held, offset, reading.name);
    yield piece;
    [held, offset] = ['', offset + piece.records.length - 1];
  }
  if (!isLines) yield readDocument(held, reading);
}

/** Whether the first line is a whole value, with more after it. Undefined while there is only one line. */
function startsAsLines(text: string): boolean | undefined {
  const start = text.trimStart();
  const end = start.search(LINE_BREAK);
  if (end < 0 || start.slice(end).trim() === '') return undefined;
  const fault = faultIn(start.slice(0, end).trim());
  return fault === undefined || fault instanceof TooDeepError;
}

function faultIn(text: string): unknown {
  try {
    return void parseJson(text);
  } catch (error) {
    return error;
  }
}

function readDocument(text: string, reading: Reading): Piece {
  const { name } = reading;
  let document: Value;
  try {
    document = parseJson(text);
  } catch (error) {
    if (error instanceof TooDeepError) {
      const items = /^\s*\[/.test(text) ? spansIn(text, trimmedSpan(text, 0, text.length)) : [];
      const index = items.findIndex(({ start, end }) => faultIn(`[${text.slice(start, end)}]`));
      throw index < 0 ? new InputError(`${name}: ${TOO_DEEP}`) : rowError(name, index + 1, TOO_DEEP);
    }
    if (!/^\s*(\[\s*[{"[]|\{[ \t]*[\r\n]|\{[^\n]*[[{]\s*\n)/.test(text)) return readLines(text, 0, name);
    const position = /position (\d+)/.exec(messageOf(error));
    const line = position ? `, line ${text.slice(0, Number(position[1])).split('\n').length}` : '';
    throw new InputError(`${name}${line}: ${syntaxFault(error)}. Correct it, or save it again.`);
  }
  const layout = layoutOf(document, text, reading);
  const isOneLine = layout.records[0] === document && !LINE_BREAK.test(text.trim());
  return { ...layout, text, offset: 0, savedAs: isOneLine ? 'jsonl' : 'json' };
}

function readLines(text: string, offset: number, name: string): Piece {
  const records = text.split(LINE_BREAK).map((line, index) => {
    try {
      // Trimming also drops the byte order marks of files that were joined end to end.
      return line.trim() === '' ? null : parseJson(line.trim());
    } catch (error) {
      const fault = `${syntaxFault(error)}. Each line must be one whole object.`;
      throw rowError(name, offset + index + 1, error instanceof TooDeepError ? TOO_DEEP : fault);
    }
  });
  const spans = () =>
    Array.from(text.matchAll(LINE), ({ 1: line, index }) => trimmedSpan(text, index, index + line.length));
  return {
    records,
    text,
    offset,
    savedAs: 'jsonl',
    edits: (added) => recordEdits(text, spans(), added, offset),
  };
}

function syntaxFault(error: unknown): string {
  return `not valid JSON (${messageOf(error).replace(/[\s\p{Cc}]+/gu, ' ')})`;
}

export async function* writeJson(
  { columns, batches }: Output,
  format: 'json' | 'jsonl',
): AsyncGenerator<string> {
  let written = 0;
  const record = (values: Value[]): string => {
    const text = `{${jsonMembers(columns, values)}}`;
    return format === 'jsonl' ? `${text}\n` : `${written++ === 0 ? '' : ','}\n${text}`;
  };
  if (format === 'json') yield '[';
  for await (const rows of batches) yield rows.map(record).join('');
  if (format === 'json') yield '\n]\n';
}
