import { createHash } from 'node:crypto';
import { createReadStream, existsSync, type Stats } from 'node:fs';
import { readdir, stat } from 'node:fs/promises';
import path from 'node:path';
import type { Readable } from 'node:stream';
import { pipeline } from 'node:stream/promises';
import { hashValue } from '../hash.js';
import { cached } from '../processes/cache.js';
import { weightsRead } from './weight-files.js';

// Training state, notes and other frameworks' weights can't change a score.
const UNREAD =
  /^\.|\.(md|pt|pth|log|h5|msgpack|onnx|ot|tflite|gguf)$|^(trainer_state\.json|training_args\.bin)$/;

export const CHUNK_BYTES = 1 << 22;

export interface HashedFile {
  name: string;
  file: string;
  /** From before it was hashed. */
  facts: Stats;
  hash: string;
}

/** Changes with every write to a file: a program can set the time of modification back, but not `ctime`. */
export function stampOf({ ino, size, mtimeMs, ctimeMs }: Stats): number[] {
  return [ino, size, mtimeMs, ctimeMs];
}

export async function hashStream(content: Readable): Promise<string> {
  const hash = createHash('sha256');
  await pipeline(content, hash);
  return hash.digest('hex');
}

/** The files that a folder's revision stands for. A file is read again only when it has changed. */
export async function hashedFiles(folder: string): Promise<HashedFile[]> {
  const usual = (await readdir(folder)).filter((entry) => !UNREAD.test(entry));
  const files: HashedFile[] = [];
  // An index may name shards of any kind, and in any folder.
  for (const name of new Set([...usual, ...(await weightsRead(folder))])) {
    const file = path.resolve(folder, name);
    // A broken link holds nothing.
    if (!existsSync(file)) continue;
    const facts = await stat(file);
    if (!facts.isFile()) continue;
    const hash = await cached('file-hashes', [file, ...stampOf(facts)], () =>
      hashStream(createReadStream(file, { highWaterMark: CHUNK_BYTES })),
    );
    files.push({ name, file, facts, hash });
  }
  return files;
}

/** A model folder's revision: the hash of its files. */
export async function folderHash(folder: string): Promise<string> {
  return hashValue(Object.fromEntries((await hashedFiles(folder)).map(({ name, hash }) => [name, hash])));
}
