import { createHash } from 'node:crypto';
import { createReadStream, existsSync, statSync } from 'node:fs';
import { rename } from 'node:fs/promises';
import path from 'node:path';
import { isGlob } from '../../lib/datasets/data-files.js';
import { readBatches } from '../../lib/datasets/read-table.js';
import { fold, type Batch } from '../../lib/datasets/tables/table.js';
import { InputError } from '../../lib/errors.js';
import { checkWritable, withDraft, type Chunks } from '../../lib/files.js';
import type { Store } from '../../lib/store/store.js';
import { quoteAll } from '../../lib/wording.js';
import type { Records } from '../catalog/run.js';
import { nameOfData } from '../start/one-task.js';
import { copyOf, endingOf, isText, outlineOf, type Outline } from './copy/copy.js';
import { isFormula } from './copy/delimited.js';
import type { Added, AddedValue, Part } from './copy/original.js';
import { pathOfInput } from './inputs.js';

/** How much of a copy is written as a trial. A workbook is written whole, since any cell may be too long for it. */
const TRIAL_BYTES = 2 ** 19;

/** Columns to add to the input. */
export interface NewColumns extends Pick<Added, 'columns' | 'types'> {
  /** The input's batches, with the new values for each of their rows. */
  batches: AsyncIterable<{ table: Batch; values: AddedValue[][] }>;
}

export interface Written {
  /** The names that the new columns got. */
  columns: string[];
  kept?: string;
  warnings: string[];
}

/** `tickets.predicted.csv`, beside `tickets.csv` or the folder `tickets`. A pattern's output lies in its folder. */
export function defaultOutput(files: string | string[], outline: Outline): string {
  const file = pathOfInput(files);
  let folder = path.dirname(file);
  while (isGlob(folder)) folder = path.dirname(folder);
  return path.join(folder, `${nameOfData(file)}.predicted${defaultEnding(file, outline)}`);
}

function defaultEnding(file: string, { first: table }: Outline): string {
  if (!isText(table)) return table.format === 'xlsx' ? '.csv' : '.jsonl';
  const own = endingOf(table.shards?.[0].file ?? file);
  // Shards are joined, and a zip may hide its file's name: both need an ending that names a format.
  if (/^\.(csv|tsv|jsonl?|ndjson)$/i.test(own) || !(table.shards || /\.zip$/i.test(file))) return own;
  if (table.format !== 'json' && table.format !== 'jsonl') return '.csv';
  return table.json && table.json.layout.kind !== 'lines' ? '.json' : '.jsonl';
}

/** Writes a trial copy, so that whatever would stop the real one shows before any time goes into scoring. */
export async function checkOutput(files: Records['files'], outline: Outline): Promise<void> {
  await checkWritable(files.out);
  checkNotInput(files.out, outline);
  const added = addedTo(outline, { columns: ['prediction'], types: ['text'] });
  async function* parts(): AsyncGenerator<Part> {
    for await (const batch of readBatches(files.data)) yield { table: batch.shard ?? batch, added };
  }
  async function* startOf(chunks: Chunks): Chunks {
    let size = 0;
    for await (const chunk of chunks) {
      yield chunk;
      if ((size += chunk.length) > TRIAL_BYTES) return;
    }
  }
  const { chunks } = await copyOf(files, outline, added, parts());
  await checkWritable(files.out, /\.xls[xm]$/i.test(files.out) ? chunks : startOf(chunks));
}

/** Writes the input to `out` with the new columns. */
export async function writeCopy(store: Store, files: Records['files'], fresh: NewColumns): Promise<Written> {
  const outline = await outlineOf(files.data);
  checkNotInput(files.out, outline);
  const blank = addedTo(outline, fresh);
  const guarded = new Set<string>();
  async function* parts(): AsyncGenerator<Part> {
    for await (const batch of fresh.batches) {
      const table = batch.table.shard ?? batch.table;
      for (const values of batch.values)
        for (const value of values) if (isFormula(value)) guarded.add(String(value));
      const byNumber = new Map(batch.values.map((values, index) => [table.rows[index].row, values]));
      yield { table, added: { ...blank, at: (row) => byNumber.get(row) } };
    }
  }
  const copy = await copyOf(files, outline, blank, parts());
  const kept = await replaceOutput(store, files.out, copy.chunks);

  const isCsv =
    /\.[ct]sv$/i.test(files.out) ||
    (outline.first.delimited && path.extname(files.out) === endingOf(outline.files[0]));
  const [warnings, formulas] = [copy.warnings(), isCsv ? [...guarded] : []];
  if (formulas.length > 0)
    warnings.push(
      `A spreadsheet would run ${quoteAll(formulas)} as a formula, so it is written with a leading '.`,
    );
  if (kept) warnings.push(`${files.out} was not as predict had written it, so it is kept as ${kept}.`);
  return { columns: blank.columns, kept, warnings };
}

function checkNotInput(out: string, { files }: Outline): void {
  const target = statSync(out, { throwIfNoEntry: false });
  for (const file of files) {
    const source = statSync(file);
    if (target?.ino === source.ino && target.dev === source.dev)
      throw new InputError(`${out} is the file to be labelled. Name another with --out.`);
  }
}

/** The new columns, still blank. Where the input has one of the new names, all get `_2`, or `_3`, and so on. */
function addedTo(outline: Outline, { columns: names, types }: Omit<NewColumns, 'batches'>): Added {
  const taken = new Set(outline.columns.map(fold));
  let columns = names;
  for (let round = 2; columns.some((name) => taken.has(fold(name))); round++)
    columns = names.map((name) => `${name}_${round}`);
  return { columns, types, at: () => undefined };
}

/**
 * The store notes the hash of every output. A file at `out` with another hash holds someone's work, so it is moved
 * aside. Gives its new name.
 */
function replaceOutput(store: Store, out: string, chunks: Chunks): Promise<string | undefined> {
  const keyOf = (hash: string) => `v1/outputs/${hash}.json`;
  return withDraft(out, chunks, async (draft) => {
    await store.write(keyOf(await hashOf(draft)), { name: path.basename(out) });
    const isEdited = existsSync(out) && !(await store.objects.get(keyOf(await hashOf(out))));
    const kept = isEdited ? freeName(out) : undefined;
    if (kept) await rename(out, kept);
    await rename(draft, out);
    return kept;
  });
}

async function hashOf(file: string): Promise<string> {
  const hash = createHash('sha256');
  for await (const chunk of createReadStream(file)) hash.update(chunk as Buffer);
  return hash.digest('hex');
}

/** `tickets.predicted.edited.csv`, then `tickets.predicted.edited-2.csv`. */
function freeName(out: string): string {
  const { dir, name, ext } = path.parse(out);
  for (let number = 1; ; number++) {
    const file = path.join(dir, `${name}.edited${number === 1 ? '' : `-${number}`}${ext}`);
    if (!existsSync(file)) return file;
  }
}
