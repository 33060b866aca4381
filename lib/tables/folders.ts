/** Which files a folder, a pattern or a list stands for. */
import { existsSync, statSync } from 'node:fs';
import { readdir } from 'node:fs/promises';
import path from 'node:path';
import { glob, isDynamicPattern } from 'tinyglobby';
import { z } from 'zod';
import { InputError, messageOf } from '../errors.js';
import { decodeText, readBytes } from '../files.js';
import { distinct } from '../lists.js';
import { quote, quoteAll } from '../wording.js';
import type { Reading } from './core/options.js';
import type { Shard } from './core/table.js';
import { fold } from './core/text.js';
import { PACKED_ENDING } from './core/unpack.js';
import { lakeOf, partitionOf, type Lake } from './lakes.js';

/** With those that can't be read, so that no part of a table is passed over in silence. */
const DATA_ENDINGS = /^\.(csv|tsv|json|jsonl|ndjson|parquet|pq|xlsx|xlsm|arrows?|feather|ipc|orc|avro)$/;
const OTHER_PACKING = /\.(bz2|xz|zst|lz4|snappy|deflate)$/i;
/** Hidden files, Spark's and Excel's own, what `datasets` writes beside the rows, and the output of `predict`. */
const NO_SHARD = /^[._]|^~\$|^(state|dataset_infos?|dataset_dict)\.json$|\.predicted\./;
/** Such as Spark's `_temporary`, which holds the parts of failed attempts. */
const HIDDEN_FOLDER = /^(\.|_[^=]*$)/;
const PARTITION_FOLDER = /^[^=]+=/;
const SPLIT_IN_NAME = /(?<![a-z])(train|test|validation|valid|val|dev)(?![a-z])/;
const NUMBERED_SHARD = /\d+(?=-of-(\d+))/;

const savedDataset = z.object({ _data_files: z.array(z.object({ filename: z.string() })).min(1) });
const savedSplits = z.object({ splits: z.array(z.string()) });

/** The files that a source's `file` names, in the order in which they are read. */
export async function dataFiles({
  source,
  expected,
}: Omit<Reading, 'name'>): Promise<Omit<Shard, 'offset'>[]> {
  const written = [source.file ?? []].flat();
  const lakes = new Map<string, Lake | undefined>();
  const found = [];
  for (const one of written) found.push(...(await filesAt(one, lakes, source.split)));
  // One file is read as it is. Of several, those that their table's log has dropped are left out.
  const isOneFile = written.length === 1 && found[0] === written[0];
  const files: { file: string; logged?: Shard['partition'] }[] = [];
  for (const file of distinct(found)) {
    const lake = isOneFile || !/\.parquet$/i.test(file) ? undefined : await lakeOf(path.dirname(file), lakes);
    if (!lake || lake.has(path.resolve(file))) files.push({ file, logged: lake?.get(path.resolve(file)) });
  }

  const root = commonFolder(written.map(fixedFolderOf));
  const inOneFolder = files.every(({ file }) => path.dirname(file) === path.dirname(files[0].file));
  const shards = files.map(({ file, logged }) => {
    // A folder above the one that was named counts only where its column is asked for.
    const above = [...partitionOf(root)].filter(([key]) => expected.map(fold).includes(fold(key)));
    const below = partitionOf(path.relative(root, path.dirname(file)));
    // Shards in different folders often have the same name.
    const name = file
      .split(path.sep)
      .slice(inOneFolder ? -1 : -1 - Math.max(below.size, 1))
      .join('/');
    return { file, name, isLogged: !!logged, partition: logged ?? new Map([...above, ...below]) };
  });
  const keysOf = ({ partition }: (typeof shards)[number]) => quoteAll([...partition.keys()].sort()) || 'none';
  const odd = shards.find((shard) => keysOf(shard) !== keysOf(shards[0]));
  if (!odd) return shards;
  throw new InputError(
    `${shards[0].name} and ${odd.name} lie in different partition folders (${keysOf(shards[0])} and ${keysOf(odd)}). ` +
      'Name only the files of one table, with a pattern.',
  );
}

/** The folders that exist are no part of a pattern, whatever signs their names hold. */
function fixedFolderOf(written: string): string {
  let folder = path.resolve(written);
  while (!isFolder(folder)) folder = path.dirname(folder);
  return folder;
}

function commonFolder([first, ...others]: string[]): string {
  const holdsAll = others.every((other) => !path.relative(first, other).startsWith('..'));
  return holdsAll ? first : commonFolder([path.dirname(first), ...others]);
}

function isFolder(file: string): boolean {
  return existsSync(file) && statSync(file).isDirectory();
}

export function isNumberedShard(file: string): boolean {
  return NUMBERED_SHARD.test(path.basename(file));
}

/** Whether a path is to be matched. A file that has such a sign in its name is taken as it is. */
export function isGlob(written: string): boolean {
  return !existsSync(written) && isDynamicPattern(written);
}

async function filesAt(
  written: string,
  lakes: Map<string, Lake | undefined>,
  split?: string,
): Promise<string[]> {
  if (isFolder(written)) {
    const logged = [...((await lakeOf(written, lakes))?.keys() ?? [])].map((file) =>
      path.relative(written, file),
    );
    const own = logged.filter((file) => !file.startsWith('..'));
    if (own.length === 0) return filesInFolder(written, split);
    return ofOneSplit(written, own.sort(numerically), split).map((file) => path.join(written, file));
  }
  if (split !== undefined) {
    throw new InputError(
      (key) =>
        `${written} is not a folder, so it has no splits. Check the path, or remove ${key('data.split')}.`,
    );
  }
  return isGlob(written) ? filesMatching(written) : [written];
}

async function filesMatching(pattern: string): Promise<string[]> {
  const cwd = fixedFolderOf(pattern);
  const relative = path.relative(cwd, pattern).replaceAll(path.sep, '/');
  const names = [];
  for (const name of await glob(relative, { cwd, onlyFiles: false, expandDirectories: false })) {
    if (!name.endsWith('/')) names.push(path.normalize(name));
    else if (PARTITION_FOLDER.test(path.basename(name))) names.push(...(await namesIn(cwd, name)));
  }
  const files = shardsAmong(names).map((name) => path.join(cwd, name));
  if (files.length > 0) return files;
  throw new InputError(`Cannot read ${pattern}: there is no such file, and none matches it. Check the path.`);
}

async function filesInFolder(folder: string, split?: string): Promise<string[]> {
  const dictionary = await readDescription(path.join(folder, 'dataset_dict.json'), savedSplits);
  if (dictionary) return filesInFolder(path.join(folder, chooseSplit(folder, dictionary.splits, split)));
  const saved = await readDescription(path.join(folder, 'state.json'), savedDataset);
  if (saved && split === undefined)
    return saved._data_files.map(({ filename }) => path.join(folder, filename));

  const all = shardsAmong(await namesIn(folder));
  const shards = ofOneSplit(folder, all, split);
  checkWhole(folder, shards);
  return shards.map((name) => path.join(folder, name));
}

/** A file in which `save_to_disk` lists what it wrote, where the folder has one. */
async function readDescription<T>(file: string, schema: z.ZodType<T>): Promise<T | undefined> {
  if (!existsSync(file)) return undefined;
  const text = await decodeText(await readBytes(file), file);
  try {
    return schema.safeParse(JSON.parse(text)).data;
  } catch {
    throw new InputError(`${file} is not valid JSON. Save the data set again.`);
  }
}

/** The data files of a folder, and all that are in its partitions, by their paths from `root`. */
async function namesIn(root: string, inner = ''): Promise<string[]> {
  const folder = path.join(root, inner);
  const entries = await readdir(folder).catch((error: unknown) => {
    throw new InputError(`Cannot read ${folder} (${messageOf(error)}).`);
  });
  const names = [];
  for (const entry of entries) {
    const name = path.join(inner, entry);
    // Spark saves a table as a folder with the name of a file, so a folder's ending says nothing.
    if (!isFolder(path.join(root, name))) names.push(DATA_ENDINGS.test(endingOf(entry)) ? [name] : []);
    else if (inner !== '' || PARTITION_FOLDER.test(entry)) names.push(await namesIn(root, name));
  }
  return names.flat();
}

const numerically = new Intl.Collator('en', { numeric: true }).compare;

function shardsAmong(names: string[]): string[] {
  const isHidden = (name: string) =>
    name
      .split(path.sep)
      .slice(0, -1)
      .some((part) => HIDDEN_FOLDER.test(part));
  return names.filter((name) => !NO_SHARD.test(path.basename(name)) && !isHidden(name)).sort(numerically);
}

function endingOf(name: string): string {
  return path.extname(name.replace(PACKED_ENDING, '').replace(OTHER_PACKING, '')).toLowerCase();
}

/** Joining `train-0.csv` to `test-0.csv` is never what was meant. */
function ofOneSplit(folder: string, names: string[], split?: string): string[] {
  const splitOf = (name: string) =>
    partitionOf(path.dirname(name)).get('split') ??
    SPLIT_IN_NAME.exec(path.basename(name).toLowerCase())?.[0];
  const splits = distinct(names.flatMap((name) => splitOf(name) ?? []));
  if (splits.length <= 1 && split === undefined) return names;
  const chosen = chooseSplit(folder, splits, split);
  return names.filter((name) => splitOf(name) === chosen);
}

function chooseSplit(folder: string, splits: string[], split?: string): string {
  const chosen = split ?? (splits.length === 1 ? splits[0] : undefined);
  if (chosen !== undefined && splits.includes(chosen)) return chosen;
  const fault = split === undefined ? 'holds several splits' : `has no split ${quote(split)}`;
  throw new InputError(`${folder} ${fault}. `, (key) =>
    splits.length > 0
      ? `Set ${key('data.split')} to one of ${quoteAll(splits)}.`
      : `Remove ${key('data.split')}.`,
  );
}

/** A folder is read only where its files are plainly the parts of one table. */
function checkWhole(folder: string, names: string[]): void {
  const endings = distinct(names.map(endingOf));
  if (endings.length !== 1) {
    const fault = endings.length === 0 ? 'no data file' : `files of several formats (${quoteAll(endings)})`;
    const example = path.join(folder, endings.length === 0 ? '*/*' : `*${endings[0]}`);
    throw new InputError(`${folder} holds ${fault}. Name a file, or a pattern such as ${example}.`);
  }
  const series = (name: string) => name.replace(/\d+-of-(\d+).*/, '$1');
  for (const name of names) {
    const total = Number(NUMBERED_SHARD.exec(name)?.[1] ?? 0);
    if (total === 0) continue;
    const found = names.filter((other) => series(other) === series(name)).length;
    if (found < total) {
      throw new InputError(
        `${folder} has ${name}, but only ${found} of those ${total} files. Fetch the others, ` +
          `or name a pattern such as ${path.join(folder, `*${endings[0]}`)} to read these alone.`,
      );
    }
  }
}
