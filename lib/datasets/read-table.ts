import type { DataSource } from '../config/data-source.js';
import { InputError } from '../errors.js';
import { checkLimit } from '../limits.js';
import type { Batch, Table } from '../tables/core/table.js';
import { collect, readFiles } from '../tables/read.js';
import { columnNames } from './columns.js';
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
