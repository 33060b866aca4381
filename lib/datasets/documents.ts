// A text task's documents. Only their starts stay in memory: the long ones go to the store in packs.
import { textColumnsOf, type DataSource } from '../config/data-source.js';
import type { TaskConfig } from '../config/types.js';
import { InputError, type KeyNamer } from '../errors.js';
import { hashBytes, hashValue } from '../hash.js';
import { checkLimit, USE_A_PART } from '../limits.js';
import { distinct } from '../lists.js';
import { rowError, type Table, type TableRow } from '../tables/core/table.js';
import { plainText } from '../tables/core/text.js';
import { seenOf } from '../tables/core/values.js';
import { quote } from '../wording.js';
import { cellValue, type Column } from './cells.js';
import { findColumn, groupReader } from './columns.js';
import { PYTHON_SPACE } from './python-space.js';
import { readBatches, readTable } from './read-table.js';
import { drawSample, type Example, type Sample, type SampleRow } from './sample.js';

/** A longer document is kept out of its sample, which then holds its first few words. */
const LONGEST_INLINE = 200;
const START = /^.{0,80}/su;
/** A pack ends at about this many characters, since a shard reads all of each pack that it uses. */
const PACK_CHARACTERS = 2 ** 20;
const SPACES = new RegExp(`${PYTHON_SPACE}+`, 'g');

/** Documents by their hashes. */
export type Pack = Record<string, string>;

export interface Packs {
  hashes: string[];
  /** Reads the documents again, a pack at a time. */
  read(): AsyncIterable<Pack>;
}

export interface Document extends Pick<SampleRow, 'row' | 'group'> {
  text: string;
  /** Where its task counts on another form of the text. */
  size?: Partial<SampleRow['size']>;
}

type Documents = Iterable<Document> | AsyncIterable<Document>;

export async function loadDocuments(
  task: TaskConfig,
): Promise<{ seed: number; sample: Sample; labels: []; packs: Packs }[]> {
  const facts = { source: '', skipped: 0 };
  const { rows, packs } = await packDocuments(() => readDocuments(task.data, facts), task.name);
  if (rows.length === 0) {
    throw new InputError(
      (key) => `${facts.source} has no row with text. Check that ${key('data.text')} names the right column.`,
    );
  }
  return [task.seed].flat().map((seed) => {
    const drawn = task.examples < rows.length ? drawSample(rows, [], seed, task.examples) : rows;
    // In the file's order, so that a shard's documents lie in few packs.
    const sample = {
      rows: drawn.toSorted((a, b) => a.row - b.row),
      labels: [],
      available: rows.length,
      ...facts,
    };
    const hashes = distinct(drawn.flatMap(({ document }) => document?.pack ?? []));
    return { seed, sample, labels: [], packs: { ...packs, hashes } };
  });
}

async function* readDocuments(
  source: DataSource,
  facts: Pick<Sample, 'source' | 'skipped'>,
): AsyncGenerator<Document> {
  const fix = (key: KeyNamer): string =>
    `Name the column of the documents in ${key('data.text')}. Plain text doesn't say where a document ends, ` +
    'so save it as JSON Lines, with {"text": …} for each.';
  facts.skipped = 0;
  for await (const table of source.file ? readBatches(source) : [await readTable(source)]) {
    facts.source = table.source;
    if (table.rows.length === 0) continue;
    const columns = textColumnsOf(source).map((name) => findColumn(table, name, fix));
    const groupOf = groupReader(table, source);
    for (const row of table.rows) {
      const parts = columns.map((column) => documentText(table, row, column)).filter((part) => part !== '');
      if (parts.length > 0) yield { text: parts.join(' '), row: row.row, group: groupOf(row) };
      else facts.skipped++;
    }
  }
}

/** With its outer white space, which is scored like the rest. Empty where it has nothing else. */
function documentText(table: Table, row: TableRow, column: Column): string {
  const value = seenOf(cellValue(row, column));
  const text = plainText(value);
  if (text === undefined)
    throw rowError(
      table,
      row.row,
      `${quote(column.name)} holds a list or an object. Name a column of texts.`,
    );
  return typeof value === 'string' && text !== '' ? value.toWellFormed() : text;
}

/** A row for each document, and the packs that hold the long ones. `read` gives the same documents at each call. */
export async function packDocuments(
  read: () => Documents,
  task: string,
): Promise<{ rows: SampleRow[]; packs: Packs }> {
  const rows: SampleRow[] = [];
  const hashes: string[] = [];
  for await (const { pack, documents } of inPacks(read())) {
    const packHash = hashValue(pack);
    if (Object.keys(pack).length > 0) hashes.push(packHash);
    for (const { text, hash, row, group, size } of documents) {
      // A copy, since a slice would keep the whole text in memory.
      const input = Buffer.from(hash ? `${START.exec(text)?.[0]}…` : text).toString();
      const document = hash ? { hash, bytes: Buffer.byteLength(text), pack: packHash } : undefined;
      rows.push({ input, document, gold: 0, row, group, size: sizeOf(text, size) });
    }
    checkLimit('rows', rows.length, `The task ${task}`, USE_A_PART);
  }
  async function* again(): AsyncGenerator<Pack> {
    for await (const { pack } of inPacks(read())) yield pack;
  }
  return { rows, packs: { hashes, read: again } };
}

async function* inPacks(
  all: Documents,
): AsyncGenerator<{ pack: Pack; documents: (Document & { hash?: string })[] }> {
  const empty = () => ({
    pack: {} as Pack,
    documents: [] as (Document & { hash?: string })[],
    characters: 0,
  });
  let batch = empty();
  for await (const document of all) {
    const { text } = document;
    const hash = text.length > LONGEST_INLINE ? hashBytes(text) : undefined;
    if (hash) batch.pack[hash] = text;
    batch.documents.push({ ...document, hash });
    if ((batch.characters += text.length) < PACK_CHARACTERS) continue;
    yield batch;
    batch = empty();
  }
  yield batch;
}

/** As the harness counts: white space at either end adds a word. */
function sizeOf(text: string, stated: Document['size'] = {}): SampleRow['size'] {
  let words = 1;
  for (SPACES.lastIndex = 0; SPACES.test(text);) words++;
  return { words: stated.words ?? words, bytes: stated.bytes ?? Buffer.byteLength(text) };
}

/** The same examples with each long document whole in its `input`. */
export async function withDocuments<T extends Example>(
  examples: T[],
  getPack: (hash: string) => Promise<Pack>,
): Promise<T[]> {
  const whole: T[] = [];
  for (const example of examples) {
    const { document } = example;
    whole.push(document ? { ...example, input: (await getPack(document.pack))[document.hash] } : example);
  }
  return whole;
}
