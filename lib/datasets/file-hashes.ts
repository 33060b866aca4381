import { createHash } from 'node:crypto';
import { createReadStream, statSync } from 'node:fs';
import { pipeline } from 'node:stream/promises';
import type { DataSource } from '../config/data-source.js';
import { dataFiles } from '../tables/folders.js';
import { columnNames } from './columns.js';
import { wordnetFiles } from './wordnet.js';

/** A data file, by its name without the folders above its table. */
export interface DataFile {
  file: string;
  sha256: string;
}

/** The files of a source that has been read, and so downloaded. A pipe can't be read again, and is left out. */
export async function hashFiles(source: DataSource): Promise<DataFile[]> {
  const hashed: DataFile[] = [];
  for (const { file, name } of await filesOf(source)) {
    if (!statSync(file, { throwIfNoEntry: false })?.isFile()) continue;
    const hash = createHash('sha256');
    await pipeline(createReadStream(file), hash);
    hashed.push({ file: name, sha256: hash.digest('hex') });
  }
  return hashed;
}

async function filesOf(source: DataSource): Promise<{ file: string; name: string }[]> {
  if (source.file) return dataFiles({ source, expected: columnNames(source) });
  if (source.wordnet) return wordnetFiles();
  if (!source.hub && !source.url) return [];
  return (await (await import('./download/remote-table.js')).remoteFiles(source)).files;
}
