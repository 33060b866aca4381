/** How Spark, Hive and their kin lay out a table in folders. */
import { existsSync, readdirSync, readFileSync } from 'node:fs';
import path from 'node:path';
import { unescape } from 'node:querystring';
import { InputError } from '../errors.js';
import { isPresent } from '../lists.js';
import { plainText } from './core/text.js';
import { valueAt, type Members, type Value } from './core/values.js';
import { readDataFile } from './formats.js';

type Partition = Map<string, string | null>;

/** The files that a table's log counts as its own today, by their absolute paths, with any partition that it states. */
export type Lake = Map<string, Partition | undefined>;

const NO_VALUE = '__HIVE_DEFAULT_PARTITION__';
const COMMIT = /^(\d{20})\.json$/;
const CHECKPOINT = /^(\d{20})\.checkpoint(?:\.\d{10}\.(\d{10}))?\.parquet$/;

/** Tables that keep old and deleted rows among their files, by a file that marks their folder. */
const UNREAD: [name: string, folder: string, mark: RegExp][] = [
  ['an Iceberg table', 'metadata', /^(v\d+|\d{5}-[\da-f-]+)(\.gz)?\.metadata\.json(\.gz)?$/],
  ['a Hudi table', '.hoodie', /./],
  ['a Paimon table', 'snapshot', /^snapshot-\d+$/],
];

/** The columns that a path such as `year=2024/team=a%2Fb` gives. */
export function partitionOf(folder: string): Partition {
  const pairs = folder.split(path.sep).flatMap((name) => [...name.matchAll(/^([^=]+)=(.*)$/gs)]);
  return new Map(pairs.map(([, key, value]) => [unescape(key), value === NO_VALUE ? null : unescape(value)]));
}

/** The table with a log that a folder is, or lies in. `known` keeps what has been found. */
export async function lakeOf(given: string, known: Map<string, Lake | undefined>): Promise<Lake | undefined> {
  const folder = path.resolve(given);
  if (known.has(folder)) return known.get(folder);
  const parent = path.dirname(folder);
  const lake = (await ownLake(folder)) ?? (parent === folder ? undefined : await lakeOf(parent, known));
  known.set(folder, lake);
  return lake;
}

async function ownLake(folder: string): Promise<Lake | undefined> {
  if (existsSync(path.join(folder, '_delta_log'))) return deltaFiles(folder);
  if (existsSync(path.join(folder, '_spark_metadata'))) return streamedFiles(folder);
  const other = UNREAD.find(([, inner, mark]) =>
    namesIn(path.join(folder, inner)).some((name) => mark.test(name)),
  );
  if (other) throw refusal(folder, `is ${other[0]}, whose files may hold old and deleted rows`);
  return undefined;
}

function namesIn(folder: string): string[] {
  try {
    return readdirSync(folder).sort();
  } catch {
    return [];
  }
}

function refusal(folder: string, fault: string): InputError {
  return new InputError(
    `${folder} ${fault}. Save its rows as plain Parquet in another folder, and name that.`,
  );
}

/** Spark's streams log the files of each batch that was finished, by the address that the folder had then. */
function streamedFiles(folder: string): Lake {
  const log = path.join(folder, '_spark_metadata');
  const texts = namesIn(log)
    .filter((name) => /^\d+(\.compact)?$/.test(name))
    .map((name) => readFileSync(path.join(log, name), 'utf8'));
  const files = texts.flatMap((text) =>
    Array.from(text.matchAll(/"path":"[^"]*?\/((?:[^"/=]+=[^"/]*\/)*[^"/]+)"/g), ([, file]) =>
      unescape(file),
    ),
  );
  return new Map(files.map((file) => [path.join(folder, file), undefined]));
}

/** Replays a Delta table's log from its last whole checkpoint. */
async function deltaFiles(folder: string): Promise<Lake> {
  const live = new Map<string, Value>();
  const keyOf = (action: Value) =>
    `${textAt(action, 'path')} ${textAt(action, 'deletionVector.pathOrInlineDv')} ${textAt(action, 'deletionVector.offset')}`;
  let mapping = '';
  for (const name of logFiles(folder)) {
    for await (const action of actionsIn(folder, name)) {
      const [add, remove, about, sidecar] = ['add', 'remove', 'metaData', 'sidecar'].map((key) =>
        valueAt(action, [key]),
      );
      if (sidecar) throw refusal(folder, 'is a Delta table with a checkpoint of version 2');
      if (about) mapping = textAt(about, 'configuration.delta.columnMapping.mode');
      if (textAt(add, 'path')) live.set(keyOf(add), add);
      if (textAt(remove, 'path') && COMMIT.test(name)) live.delete(keyOf(remove));
    }
  }
  const files = [...live.values()];
  if (files.length === 0) throw new InputError(`${folder} is a Delta table that has no rows.`);
  if (!['', 'none'].includes(mapping))
    throw refusal(folder, 'is a Delta table with column mapping, whose files use other column names');
  if (files.some((add) => textAt(add, 'deletionVector.pathOrInlineDv')))
    throw refusal(folder, 'is a Delta table with deletion vectors, whose files hold deleted rows');
  if (files.some((add) => /^(\w+:|\/)/.test(textAt(add, 'path'))))
    throw refusal(folder, 'is a Delta table whose log names files in another place');
  return new Map(
    files.map((add) => {
      const values = [...((valueAt(add, ['partitionValues']) ?? []) as Members)];
      const partition = new Map(values.map(([key, value]) => [key, (value as string | null) || null]));
      return [path.join(folder, unescape(textAt(add, 'path'))), partition];
    }),
  );
}

async function* actionsIn(folder: string, name: string): AsyncGenerator<Members> {
  // These values show that a commit of one line is one row, and not a table in another layout.
  const expected = ['add.path', 'remove.path', 'metaData.id'];
  const reading = { name: `_delta_log/${name}`, source: {}, expected, streamed: true };
  for await (const { columns, rows } of readDataFile(path.join(folder, reading.name), reading))
    for (const { cells } of rows) yield new Map(columns.map((key, at) => [key, cells[at]]));
}

function textAt(value: Value, name: string): string {
  return plainText(valueAt(value, name.split('.'))) ?? '';
}

function logFiles(folder: string): string[] {
  const names = namesIn(path.join(folder, '_delta_log'));
  const checkpoints = names.map((name) => CHECKPOINT.exec(name)).filter(isPresent);
  const partsOf = ([, version, total]: string[]) =>
    checkpoints.filter((other) => other[1] === version && other[2] === total);
  const last = checkpoints.findLast(
    (checkpoint) => partsOf(checkpoint).length === Number(checkpoint[2] ?? 1),
  );
  const next = last ? Number(last[1]) + 1 : 0;
  const commits = names.filter((name) => COMMIT.test(name) && parseInt(name) >= next);
  if (commits.some((name, at) => parseInt(name) !== next + at))
    throw refusal(folder, 'is a Delta table whose transaction log lacks some versions');
  return [...(last ? partsOf(last).map(([name]) => name) : []), ...commits];
}
