import type { Stats } from 'node:fs';
import { open, stat, type FileHandle } from 'node:fs/promises';
import { codeOf } from '../errors.js';
import { CHUNK_BYTES, hashedFiles, hashStream, stampOf, type HashedFile } from './folder-hash.js';
import { copiesOfWeights } from './weight-files.js';

interface HeldFile extends HashedFile {
  /** It follows the file where that is renamed or deleted, as the engine's mapping does. */
  handle: FileHandle;
}

const isSame = (a: Stats, b: Stats): boolean => stampOf(a).join() === stampOf(b).join();

/**
 * Watches the files that a model is loaded from. The engine maps weights and doesn't copy them, so a write to such
 * a file changes the model in its memory.
 */
export class HeldFiles {
  private readonly weights = new Set<HeldFile>();
  private readonly all: HashedFile[] = [];
  private spoilt = false;
  private lastCheck: Promise<boolean> = Promise.resolve(true);

  /** Call it before the folder is read. */
  async add(folder: string): Promise<void> {
    const files = await hashedFiles(folder);
    const kinds = [await copiesOfWeights(folder, 'model'), await copiesOfWeights(folder, 'adapter')];
    const read = new Set(kinds.flatMap((copies) => copies.at(0)?.files ?? []));
    this.all.push(...files);
    for (const each of files.filter(({ name }) => read.has(name)))
      this.weights.add({ ...each, handle: await open(each.file) });
  }

  /** Whether every file is still in its place and has not been written to, so that all that was read is as hashed. */
  async untouched(): Promise<boolean> {
    const now = await Promise.all(this.all.map(({ file }) => stat(file).catch(() => undefined)));
    return now.every((facts, at) => facts && isSame(facts, this.all[at].facts));
  }

  /** Whether the weights have been as hashed all along. They may have been deleted, or replaced by another file. */
  intact(): Promise<boolean> {
    const check = async (): Promise<boolean> => {
      for (const held of this.weights) this.spoilt ||= !(await this.isIntact(held));
      return !this.spoilt;
    };
    return (this.lastCheck = this.lastCheck.then(check, check));
  }

  /** From here on nothing vouches for the weights. */
  async close(): Promise<void> {
    this.spoilt ||= this.weights.size > 0;
    await this.lastCheck.catch(() => undefined);
    await Promise.all([...this.weights].map((held) => this.release(held)));
  }

  private async isIntact(held: HeldFile): Promise<boolean> {
    try {
      const now = await held.handle.stat();
      if (isSame(now, held.facts)) return true;
      const isInPlace = (await stat(held.file).catch(() => undefined))?.ino === now.ino;
      // Its content proves nothing: it may have been other during a pass, and been put back.
      if (isInPlace || now.mtimeMs !== held.facts.mtimeMs) return false;
      // Deleting a file changes its stamp as a write does, and it can't be loaded again.
      const content = held.handle.createReadStream({
        start: 0,
        autoClose: false,
        highWaterMark: CHUNK_BYTES,
      });
      if ((await hashStream(content)) !== held.hash) return false;
      held.facts = now;
      if (now.nlink > 0) return true;
    } catch (error) {
      // That is a file that another machine deleted from a network drive.
      if (codeOf(error) !== 'ESTALE') throw error;
    }
    // Nobody can open it any more, and holding it would keep its space on the disk.
    await this.release(held);
    return true;
  }

  private async release(held: HeldFile): Promise<void> {
    this.weights.delete(held);
    await held.handle.close().catch(() => undefined);
  }
}
