import { existsSync } from 'node:fs';
import { readFile, stat } from 'node:fs/promises';
import path from 'node:path';
import { cached } from '../../processes/cache.js';
import { ModelError, type Pin } from '../backend.js';
import { splitRevision } from '../revision.js';
import { copiesOfWeights, type Copy, type WeightsKind } from '../weight-files.js';
import { foldersOf, type Source } from './find-revision.js';
import type { EngineProcess } from './process.js';

const LFS_POINTER = { start: 'version https://git-lfs.', mostBytes: 1024 };

/**
 * Refuses a model whose folder, or whose base's, holds two copies of its weights that differ. transformers would read
 * one by its name, whichever is older, and the files' times are no part of a revision.
 */
export async function checkSavedOnce(process: EngineProcess, model: Source): Promise<void> {
  const { own, base } = await foldersOf(process, model);
  if (own) await checkFolder(process, model, own, splitRevision(model.revision).base ? 'adapter' : 'model');
  if (base) await checkFolder(process, model, base, 'model');
}

async function checkFolder(
  process: EngineProcess,
  { id, revision }: Pick<Pin, 'id' | 'revision'>,
  folder: string,
  kind: WeightsKind,
): Promise<void> {
  const copies = await copiesOfWeights(folder, kind);
  if (copies.length < 2) return;
  const [read, ...rest] = await Promise.all(copies.map((copy) => realFiles(folder, copy)));
  // Loading says what is wrong with these.
  if (read.length === 0 || read.length < copies[0].files.length) return;
  for (const [at, others] of rest.entries()) {
    if (others.length === 0) continue;
    const { difference } = await cached('copies', [revision, read, others], async () => ({
      difference: await process.call('find_difference', { read, others }),
    }));
    if (difference)
      throw new ModelError(id, await savedTwice(folder, [copies[0], copies[at + 1]], difference));
  }
}

/** A missing shard or a Git LFS pointer holds no weights. */
async function realFiles(folder: string, { files }: Copy): Promise<string[]> {
  const real: string[] = [];
  for (const file of files.map((name) => path.resolve(folder, name)).filter((each) => existsSync(each))) {
    const isSmall = (await stat(file)).size <= LFS_POINTER.mostBytes;
    if (!isSmall || !(await readFile(file, 'latin1')).startsWith(LFS_POINTER.start)) real.push(file);
  }
  return real;
}

async function savedTwice(folder: string, copies: Copy[], difference: string): Promise<string> {
  const times = await Promise.all(
    copies.map(async (copy) => (await stat((await realFiles(folder, copy))[0])).mtimeMs),
  );
  const names = copies.map(({ name }) => (name.endsWith('.index.json') ? `${name} with its shards` : name));
  const older =
    times[0] === times[1] ? '' : ` By the files' times, that is ${names[Number(times[0] > times[1])]}.`;
  return (
    `${folder} was saved to twice: ${names[0]} and ${names[1]} hold different weights (${difference}). ` +
    `Delete the older one.${older}`
  );
}
