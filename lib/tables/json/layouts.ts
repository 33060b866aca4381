/** Where a JSON text has its rows, and so where new columns go. */
import { InputError } from '../../errors.js';
import { distinct, firstRepeat } from '../../lists.js';
import { quote } from '../../wording.js';
import type { Edit } from '../core/edits.js';
import type { Reading } from '../core/options.js';
import { addedOrBlank, rowError, type Added } from '../core/table.js';
import { fold, plainText } from '../core/text.js';
import { jsonMembers, jsonOf, textOf, valueAt, type Members, type Value } from '../core/values.js';
import { spansIn, trimmedSpan, type Span } from './syntax.js';

export interface Layout {
  records: Value[];
  /** The copy is the file's own text with the new values put in, so nothing else in it can change. */
  edits: (added: Added) => Edit[];
}

const isList = (value: Value): value is Value[] => Array.isArray(value);
const isRecord = (value: Value): value is Members => value instanceof Map;

/** Rows that are written one by one, each as an object, a list of values or a bare text. A blank line has no span. */
export function recordEdits(text: string, spans: Span[], added: Added, offset = 0): Edit[] {
  return spans.flatMap((span, index) => {
    const { start, end } = span;
    if (start === end || text.startsWith('null', start)) return [];
    const values = addedOrBlank(added, offset + index + 1);
    if (text[start] === '[') return insertion(text, span, values.map(jsonOf).join());
    const members = jsonMembers(added.columns, values);
    if (text[start] === '{') return insertion(text, span, members);
    return { start, end, text: `{"text":${text.slice(start, end)},${members}}` };
  });
}

/** Puts more items or members at the end of a list or an object. */
function insertion(text: string, { start, end }: Span, more: string): Edit {
  const inside = text.slice(start + 1, end - 1).trimEnd();
  return { start: start + 1 + inside.length, text: inside === '' ? more : `,${more}` };
}

/**
 * The rows of a JSON document, in any layout that pandas writes. Where the shape alone leaves a doubt, the
 * expected columns settle it.
 */
export function layoutOf(document: Value, text: string, reading: Reading): Layout {
  const whole = trimmedSpan(text, 0, text.length);
  const member = (key: string) => spansIn(text, whole).findLast((span) => span.key === key) as Span;
  const oneByOne = (records: Value[], spans: () => Span[]): Layout => ({
    records,
    edits: (added) => recordEdits(text, spans(), added),
  });
  /** A member for each column: a list, or an object with the keys of `index`. */
  const byColumn = (records: Value[], index?: string[]): Layout => ({
    records,
    edits(added) {
      const columns = added.columns.map((_, at) => {
        const values = records.map((_, row) => addedOrBlank(added, row + 1)[at]);
        return index ? new Map(index.map((key, row) => [key, values[row]])) : values;
      });
      return [insertion(text, whole, jsonMembers(added.columns, columns))];
    },
  });

  if (isList(document)) return oneByOne(document, () => spansIn(text, whole));
  const single = oneByOne([document], () => [whole]);
  if (!isRecord(document)) return single;
  const [names, data] = [document.get('columns'), document.get('data')];
  if (isList(names) && isList(data) && data.every(isList)) {
    return {
      records: fromSplit(names.map(textOf), data, reading.name),
      edits: (added) => [
        insertion(text, member('columns'), added.columns.map(jsonOf).join()),
        ...recordEdits(text, spansIn(text, member('data')), added),
      ],
    };
  }

  const [keys, values] = [[...document.keys()], [...document.values()]];
  const lists = keys.filter((_, at) => isList(values[at]) && values[at].some(isRecord));
  const wrapped =
    lists.length === 1 && !document.has('text')
      ? oneByOne(document.get(lists[0]) as Value[], () => spansIn(text, member(lists[0])))
      : undefined;
  if (wrapped?.records.some((item) => hasExpected(item, reading))) return wrapped;

  const named = hasExpected(document, reading);
  if (values.length > 0 && values.every(isList) && (named || lists.length === 0))
    return byColumn(fromLists(keys, values, reading.name));
  if (values.length > 0 && values.every(isRecord) && !isOneRow(document, reading)) {
    // pandas' `index`: `{"0": {"text": …}, "1": {"text": …}}`
    if (!named && (values.some((item) => hasExpected(item, reading)) || isNumbered(document)))
      return oneByOne(values, () => [
        ...new Map(spansIn(text, whole).map((span) => [span.key, span])).values(),
      ]);
    // pandas' default: `{"text": {"0": …}, "label": {"0": …}}`
    if (named || values.every(isNumbered)) {
      const index = distinct(values.flatMap((column) => [...column.keys()]));
      return byColumn(
        index.map((row) => new Map(keys.map((key, at) => [key, values[at].get(row)]))),
        index,
      );
    }
  }
  return named ? single : (wrapped ?? single);
}

/** Whether an object has an expected column, or the column that an expected value is nested in. */
function hasExpected(value: Value, { expected }: Reading): boolean {
  if (!isRecord(value)) return false;
  return [...value.keys()].some((key) =>
    expected.some((name) => `${fold(name)}.`.startsWith(`${fold(key)}.`)),
  );
}

function isOneRow(document: Members, { expected }: Reading): boolean {
  return expected.some((name) => plainText(valueAt(document, name.split('.'))));
}

function isNumbered(object: Members): boolean {
  return [...object.keys()].every((key) => /^\d+$/.test(key));
}

/** pandas' `split`: `{"columns": […], "data": [[…], …]}` */
function fromSplit(columns: string[], rows: Value[][], name: string): Members[] {
  const repeat = firstRepeat(columns);
  if (repeat >= 0)
    throw new InputError(`${name} has several columns named ${quote(columns[repeat])}. Rename all but one.`);
  return rows.map((values, index) => namedValues(values, index + 1, columns, name));
}

/** A row that is written as a list, as an object. */
export function namedValues(
  values: Value[],
  row: number,
  columns: string[] | undefined,
  name: string,
): Members {
  if (!columns)
    throw rowError(name, row, (key) => `a list has no column names. Give them in ${key('data.columns')}.`);
  if (values.length !== columns.length)
    throw rowError(
      name,
      row,
      `expected ${columns.length} values, one for each column, not ${values.length}.`,
    );
  return new Map(columns.map((key, index) => [key, values[index]]));
}

/** `{"text": […], "label": […]}` */
function fromLists(keys: string[], lists: Value[][], name: string): Members[] {
  const odd = lists.findIndex(({ length }) => length !== lists[0].length);
  if (odd >= 0) {
    throw new InputError(
      `${name} has a list for each column, but ${quote(keys[0])} has ${lists[0].length} items and ` +
        `${quote(keys[odd])} has ${lists[odd].length}. Give every list an item for each row.`,
    );
  }
  return lists[0].map((_, row) => new Map(keys.map((key, at) => [key, lists[at][row]])));
}
