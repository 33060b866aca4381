import { statSync } from 'node:fs';
import path from 'node:path';
import type { DataSource } from '../config/data-source.js';
import { InputError } from '../errors.js';
import { checkLimit } from '../limits.js';
import { sumOf } from '../lists.js';
import { columnNames } from './columns.js';
import { dataFiles } from './data-files.js';
import { collect, readDataFile } from './tables/file.js';
import type { Reading } from './tables/header.js';
import { joinShards } from './tables/join-shards.js';
import type { Batch, Table } from './tables/table.js';
import { readAntonyms } from './wordnet.js';

/** All of a source's columns and rows, in order. The `expected` names tell a header from a title above it. */
export async function readTable(source: DataSource, expected = columnNames(source)): Promise<Table> {
  const table = await readOrigin(source, expected);
  checkSize(table, table.rows.length);
  return table;
}

/** The same of a source's files, a batch of rows at a time. CSV, JSON Lines and Parquet may then be of any size. */
export async function* readBatches(
  source: DataSource,
  expected = columnNames(source),
): AsyncGenerator<Batch> {
  let rows = 0;
  let batch: Batch | undefined;
  for await (batch of readFiles({ source, expected, streamed: true })) {
    rows += batch.rows.length;
    if (rows > 0) checkSize(batch, rows);
    yield batch;
  }
  if (batch) checkSize(batch, rows);
}

function checkSize({ source, columns }: Table, rows: number): void {
  if (rows === 0) throw new InputError(`${source} has no rows. It needs a header and at least one row.`);
  checkLimit('columns', columns.length, source, 'Remove the columns that are not needed.');
}

async function readOrigin(source: DataSource, expected: string[]): Promise<Table> {
  if (source.file) return collect(readFiles({ source, expected }));
  if (source.wordnet) return readAntonyms();
  return (await import('./download/remote-table.js')).readRemoteTable(source, expected);
}

async function* readFiles(unnamed: Omit<Reading, 'name'>): AsyncGenerator<Batch> {
  const { source, streamed } = unnamed;
  const written = [source.file ?? []].flat();
  const more = written.length > 1 ? ` and ${written.length - 1} more` : '';
  const name = `${path.basename(written[0])}${more}${source.split === undefined ? '' : ` (${source.split})`}`;
  const files = await dataFiles(source);
  if (files.length === 1 && files[0] === written[0]) {
    yield* readDataFile(files[0], { ...unnamed, name });
    return;
  }

  const size = sumOf(files, (file) => statSync(file, { throwIfNoEntry: false })?.size ?? 0);
  if (!streamed) checkLimit('bytes', size, name, 'Name only some of its files.');
  // Shards in different folders often have the same name.
  const inOneFolder = files.every((file) => path.dirname(file) === path.dirname(files[0]));
  const nameOf = (file: string) =>
    file
      .split(path.sep)
      .slice(inOneFolder ? -1 : -2)
      .join('/');
  yield* joinShards(
    files.map((file) => ({ file, name: nameOf(file) })),
    { ...unnamed, name },
  );
}
