import { createHash } from 'node:crypto';
import { createReadStream, existsSync, statSync } from 'node:fs';
import { rename } from 'node:fs/promises';
import path from 'node:path';
import { readBatches } from '../../lib/datasets/read-table.js';
import { InputError } from '../../lib/errors.js';
import { checkWritable, withDraft, type Chunks } from '../../lib/files.js';
import { outputKey } from '../../lib/store/keys.js';
import type { Store } from '../../lib/store/store.js';
import {
  copyOf,
  endingOf,
  isText,
  readOutline,
  type NewColumns,
  type Outline,
} from '../../lib/tables/copy.js';
import { isGlob } from '../../lib/tables/folders.js';
import type { Records } from '../catalog/run.js';
import { nameOfData } from '../start/one-task.js';
import { pathOfInput } from './inputs.js';

/** How much of a copy is written as a trial. A workbook is written whole, since any cell may be too long for it. */
const TRIAL_BYTES = 2 ** 19;

export interface Written {
  /** The names that the new columns got. */
  columns: string[];
  kept?: string;
  warnings: string[];
}

export function outlineOf(data: Records['files']['data']): Promise<Outline> {
  return readOutline(() => readBatches(data), [data.file].flat());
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
  return table.savedAs === 'json' ? '.json' : '.jsonl';
}

/** Writes a trial copy, so that whatever would stop the real one shows before any time goes into scoring. */
export async function checkOutput(files: Records['files'], outline: Outline): Promise<void> {
  await checkWritable(files.out);
  checkNotInput(files.out, outline);
  async function* batches(): NewColumns['batches'] {
    for await (const table of outline.read()) yield { table, values: table.rows.map(() => [null]) };
  }
  async function* startOf(chunks: Chunks): Chunks {
    let size = 0;
    for await (const chunk of chunks) {
      yield chunk;
      if ((size += chunk.length) > TRIAL_BYTES) return;
    }
  }
  const { chunks } = await copyOf(
    outline,
    { columns: ['prediction'], types: ['text'], batches: batches() },
    files.out,
  );
  await checkWritable(files.out, /\.xls[xm]$/i.test(files.out) ? chunks : startOf(chunks));
}

/** Writes the input to `out` with the new columns. */
export async function writeCopy(store: Store, files: Records['files'], fresh: NewColumns): Promise<Written> {
  const outline = await outlineOf(files.data);
  checkNotInput(files.out, outline);
  const copy = await copyOf(outline, fresh, files.out);
  const kept = await replaceOutput(store, files.out, copy.chunks);
  const warnings = copy.warnings();
  if (kept) warnings.push(`${files.out} was not as predict had written it, so it is kept as ${kept}.`);
  return { columns: copy.columns, kept, warnings };
}

function checkNotInput(out: string, { files }: Outline): void {
  const target = statSync(out, { throwIfNoEntry: false });
  for (const file of files) {
    const source = statSync(file);
    if (target?.ino === source.ino && target.dev === source.dev)
      throw new InputError(`${out} is the file to be labelled. Name another with --out.`);
  }
}

/**
 * The store notes the hash of every output. A file at `out` with another hash holds someone's work, so it is moved
 * aside. Gives its new name.
 */
function replaceOutput(store: Store, out: string, chunks: Chunks): Promise<string | undefined> {
  return withDraft(out, chunks, async (draft) => {
    await store.write(outputKey(await hashOf(draft)), { name: path.basename(out) });
    const isEdited = existsSync(out) && !(await store.objects.get(outputKey(await hashOf(out))));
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
