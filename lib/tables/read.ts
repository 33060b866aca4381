import { statSync } from 'node:fs';
import path from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import { InputError } from '../errors.js';
import { checkLimit, USE_A_PART } from '../limits.js';
import { sumOf } from '../lists.js';
import { quote } from '../wording.js';
import { EmptyFileError } from './core/header.js';
import type { Reading } from './core/options.js';
import type { Batch, Shard, Table, TableRow } from './core/table.js';
import { fold } from './core/text.js';
import { dataFiles, isNumberedShard } from './folders.js';
import { readDataFile } from './formats.js';

/** Reads the file, folder, pattern or list that a source names, a batch of rows at a time. */
export async function* readFiles(unnamed: Omit<Reading, 'name'>): AsyncGenerator<Batch> {
  const { source, streamed } = unnamed;
  const written = [source.file ?? []].flat();
  const more = written.length > 1 ? ` and ${written.length - 1} more` : '';
  const name = `${path.basename(written[0])}${more}${source.split === undefined ? '' : ` (${source.split})`}`;
  const files = await dataFiles(unnamed);
  if (files.length === 1 && files[0].file === written[0] && !files[0].partition?.size) {
    yield* readDataFile(written[0], { ...unnamed, name });
    return;
  }
  if (!streamed)
    checkLimit(
      'bytes',
      sumOf(files, ({ file }) => sizeOf(file) ?? 0),
      name,
      'Name only some of its files.',
    );
  yield* joinShards(files, { ...unnamed, name });
}

function sizeOf(file: string): number | undefined {
  const stats = statSync(file, { throwIfNoEntry: false });
  return stats?.isFile() ? stats.size : undefined;
}

/** The one table that holds all the batches' rows. */
export async function collect(batches: AsyncIterable<Table>): Promise<Table> {
  const rows: TableRow[] = [];
  let last: Table | undefined;
  for await (last of batches) {
    for (const row of last.rows) rows.push(row);
    checkLimit('rows', rows.length, last.source, USE_A_PART);
  }
  const { source, columns, shards, classNames, format, sheet, headerRow } = last as Table;
  return { source, columns, rows, shards, classNames, format, sheet, headerRow };
}

/** Reads several files as one table. Their columns are matched by name. */
export async function* joinShards(files: Omit<Shard, 'offset'>[], reading: Reading): AsyncGenerator<Batch> {
  const shards: Shard[] = [];
  let columns: string[] = [];
  let first: Batch | undefined;
  let lastRow = 0;
  for (const { file, name, isLogged, partition: named = new Map<string, null>() } of files) {
    const offset = lastRow;
    const entry: Shard = { file, name, offset };
    shards.push(entry);
    for await (const shard of readShard(file, { ...reading, name })) {
      if (shard.rows.length === 0) continue;
      // A column that the file has itself is not taken from its folder.
      const partition = new Map([...named].filter(([key]) => !shard.columns.map(fold).includes(fold(key))));
      entry.partition = partition;
      if (!first || first.content === shard.content) first = shard;
      if (!isLogged) checkAlike(first, shard);
      const names = [...shard.columns, ...partition.keys()];
      const [own, known] = [columnIds(names), columnIds(columns)];
      columns = [...columns, ...names.filter((_, index) => !known.includes(own[index]))];
      const indexes = columnIds(columns).map((id) => own.indexOf(id));
      const rows = shard.rows.map(({ row, cells }) => ({
        row: offset + row,
        cells: indexes.map((at) => (at < shard.columns.length ? cells[at] : partition.get(names[at]))),
      }));
      lastRow = rows[rows.length - 1].row;
      const { format, classNames } = first;
      yield {
        source: reading.name,
        columns,
        rows,
        shards,
        format,
        classNames,
        content: shard.content,
        shard,
      };
    }
  }
  if (!first) throw new InputError(`${reading.name} has no rows in any of its files.`);
}

/** Spark writes an empty file for a part without rows. In a numbered series, one is a download that failed. */
async function* readShard(file: string, reading: Reading): AsyncGenerator<Batch> {
  if (sizeOf(file) === 0) {
    if (!isNumberedShard(file)) return;
    throw new InputError(`${reading.name} is empty. Download or save it again.`);
  }
  try {
    yield* readDataFile(file, reading);
  } catch (error) {
    if (!(error instanceof EmptyFileError)) throw error;
  }
}

/** Each column's name as it is compared, numbered where it repeats. */
function columnIds(columns: string[]): string[] {
  const seen = new Map<string, number>();
  return columns.map(fold).map((name) => {
    seen.set(name, (seen.get(name) ?? 0) + 1);
    return `${seen.get(name)} ${name}`;
  });
}

function checkAlike(first: Table, shard: Table): void {
  const refusal = (fault: string) =>
    new InputError(
      `${first.source} and ${shard.source} differ in ${fault}. Name only the files of one table.`,
    );
  const odd = missingColumn(first, shard) ?? missingColumn(shard, first);
  if (odd !== undefined) throw refusal(`their columns: only one has ${quote(odd)}`);
  if (!isDeepStrictEqual(first.classNames ?? new Map(), shard.classNames ?? new Map()))
    throw refusal('the names of their classes');
}

/** A column of `other` that `table` lacks. A JSON file has no header, and may lack any key but not all of them. */
function missingColumn(table: Table, other: Table): string | undefined {
  const own = new Set(table.columns.map(fold));
  const missing = other.columns.filter((column) => !own.has(fold(column)));
  const isJson = table.format === 'json' || table.format === 'jsonl';
  return isJson && missing.length < other.columns.length ? undefined : missing[0];
}
