import { parseTree, type Node } from 'jsonc-parser';
import type { DataSource } from '../../../lib/config/data-source.js';
import type { Batch, JsonText } from '../../../lib/datasets/tables/table.js';
import { jsonMembers, jsonOf, Nested, Numeral, type Value } from '../../../lib/export/values.js';
import { addedOrBlank, edited, type Added, type AddedValue, type Edit, type Original } from './original.js';

const STRING_OR_SPACE = /("[^"\\]*(?:\\.[^"\\]*)*")|\s+/g;
const LINE = /([^\r\n]*)(?:\r\n|\n|\r|$)/g;

type Member = [key: string, value: Node];

/** A document's rows, and the edits that put new columns into it. */
interface Rows {
  rows: { row: number; members: Member[] }[];
  edits: (added: Added) => Edit[];
}

/** The copy is the file's own text with the new values put in, so nothing else in it can change. */
export function openJson(table: Batch, source: DataSource): Original {
  const json = table.json as JsonText;
  const { text, layout } = json;
  const { rows, edits } = findRows(json, source.columns ?? []);
  return {
    format:
      layout.kind === 'lines' || (layout.kind === 'record' && !/[\r\n]/.test(text.trim())) ? 'jsonl' : 'json',
    extend: (added) => [edited(text, edits(added))],
    values() {
      const columns = [...new Set(rows.flatMap(({ members }) => members.map(([key]) => key)))];
      const valuesOf = (members: Map<string, Node>) => columns.map((key) => valueOf(text, members.get(key)));
      return { columns, rows: rows.map(({ row, members }) => ({ row, values: valuesOf(new Map(members)) })) };
    },
  };
}

function findRows({ text, layout, offset }: JsonText, columns: string[]): Rows {
  if (layout.kind === 'lines') return recordRows(text, linesOf(text), columns, offset);
  const document = parse(text);
  const members = new Map(membersOf(document));
  const member = (key: string) => members.get(key) as Node;
  switch (layout.kind) {
    case 'record':
      return recordRows(text, [document], columns);
    case 'list':
      return recordRows(text, itemsOf(document), columns);
    case 'wrapped':
      return recordRows(text, itemsOf(member(layout.key)), columns);
    case 'by row':
      return recordRows(text, layout.index.map(member), columns);
    case 'split': {
      const names = itemsOf(member('columns')).map(({ value }) => String(value));
      const { rows, edits } = recordRows(text, itemsOf(member('data')), names);
      const header = (added: Added) => append(member('columns'), added.columns.map(jsonOf).join());
      return { rows, edits: (added) => [header(added), ...edits(added)] };
    }
    default:
      return columnRows(document, layout.kind === 'by column' ? layout.index : undefined);
  }
}

/** Rows that are written one by one, each as an object, a list of values or a bare text. A blank line is undefined. */
function recordRows(text: string, records: (Node | undefined)[], columns: string[], offset = 0): Rows {
  const numbered = records.flatMap((node, index) =>
    node && node.type !== 'null' ? [{ row: offset + index + 1, node }] : [],
  );
  const members = (node: Node): Member[] => {
    if (node.type === 'array') return itemsOf(node).map((item, at) => [columns[at], item]);
    return node.type === 'object' ? membersOf(node) : [['text', node]];
  };
  const edit = (node: Node, keys: string[], values: AddedValue[]): Edit => {
    if (node.type === 'array') return append(node, values.map(jsonOf).join());
    if (node.type === 'object') return append(node, jsonMembers(keys, values));
    const record = `{"text":${text.slice(node.offset, endOf(node))},${jsonMembers(keys, values)}}`;
    return { start: node.offset, end: endOf(node), text: record };
  };
  return {
    rows: numbered.map(({ row, node }) => ({ row, members: members(node) })),
    edits: (added) => numbered.map(({ row, node }) => edit(node, added.columns, addedOrBlank(added, row))),
  };
}

/** A document with a member for each column: a list, or with `index` an object that has those keys. */
function columnRows(document: Node, index?: string[]): Rows {
  const columns = membersOf(document).map(([key, column]): [string, (Node | undefined)[]] => {
    if (!index) return [key, itemsOf(column)];
    const cells = new Map(membersOf(column));
    return [key, index.map((name) => cells.get(name))];
  });
  const rows = columns[0][1].map((_, at) => ({
    row: at + 1,
    members: columns.flatMap(([key, cells]): Member[] => (cells[at] ? [[key, cells[at]]] : [])),
  }));
  const column = (values: Value[]) =>
    new Nested(index ? `{${jsonMembers(index, values)}}` : `[${values.map(jsonOf).join()}]`);
  const edits = (added: Added) => {
    const values = added.columns.map((_, at) => column(rows.map(({ row }) => addedOrBlank(added, row)[at])));
    return [append(document, jsonMembers(added.columns, values))];
  };
  return { rows, edits };
}

function append(container: Node, text: string): Edit {
  const last = container.children?.at(-1);
  return last ? { start: endOf(last), text: `,${text}` } : { start: container.offset + 1, text };
}

/** The reader has checked the syntax. Python's constants become digits, so that every offset holds. */
function parse(text: string): Node {
  const strict = text.replace(
    /("[^"\\]*(?:\\.[^"\\]*)*")|NaN|Infinity/g,
    (token, quoted?: string) => quoted ?? '1'.repeat(token.length),
  );
  return parseTree(strict) as Node;
}

function linesOf(text: string): (Node | undefined)[] {
  return Array.from(text.matchAll(LINE), ({ 1: line, index }) =>
    line.trim() === ''
      ? undefined
      : shifted(parse(line.trim()), index + line.length - line.trimStart().length),
  );
}

function shifted(node: Node, by: number): Node {
  const { type, offset, length } = node;
  const children = node.children?.map((child) => shifted(child, by));
  return { type, value: node.value as unknown, offset: offset + by, length, children };
}

function endOf({ offset, length }: Node): number {
  return offset + length;
}

function itemsOf(node: Node): Node[] {
  return node.children ?? [];
}

function membersOf(node: Node): Member[] {
  if (node.type !== 'object') return [];
  return itemsOf(node)
    .map(itemsOf)
    .map(([key, value]) => [key.value as string, value]);
}

function valueOf(text: string, node?: Node): Value {
  if (!node) return undefined;
  const written = text.slice(node.offset, endOf(node));
  if (node.type === 'number') return new Numeral(written);
  return node.children ? new Nested(written.replace(STRING_OR_SPACE, '$1')) : (node.value as Value);
}
