import { randomUUID } from 'node:crypto';
import type { Dirent } from 'node:fs';
import { link, mkdir, open, readdir, readFile, rename, rm, rmdir, stat, writeFile } from 'node:fs/promises';
import { constants } from 'node:os';
import path from 'node:path';
import pMap from 'p-map';
import { DEFAULT_STORE } from '../config/store-address.js';
import { codeOf, ExplainedError, InputError, messageOf, PermanentError } from '../errors.js';

const MISCONFIGURED = ['EACCES', 'EPERM', 'EROFS', 'ENOTDIR', 'EEXIST'];
const SETGID = 0o2000;
const FULL: Record<string, string> = {
  ENOSPC: 'no space left on device',
  EDQUOT: 'disk quota exceeded',
  EFBIG: 'file too large',
};

// Either of these ends a whole run, since nothing that it went on to compute could be kept.
export class StoreFullError extends PermanentError {
  override name = 'StoreFullError';
  constructor(location: string, cause: string) {
    super(
      `The store ${location} is full (${cause}). Make room, and repeat the command: finished work is kept.`,
    );
  }
}

export class StoreReadOnlyError extends InputError {
  override name = 'StoreReadOnlyError';
  constructor(location: string, cause: string, fix: string) {
    super(
      `Can't write to the store ${location} (${cause}). ${fix}, and repeat the command: finished work is kept.`,
    );
  }
}

/** No credentials were found. Where a service gives them out, it may only have been slow, so a worker tries again. */
export class NoCredentialsError extends InputError {
  constructor(
    message: string,
    readonly mayPass: boolean,
  ) {
    super(message);
  }
}

export interface StoredFile {
  key: string;
  bytes: number;
  /** Milliseconds since 1970. */
  modified: number;
}

/** Whether a file is a write that is under way, or that was killed. Only `inventory` shows those. */
export function isTemporary(key: string): boolean {
  return /\/\.[\da-f-]{36}\.tmp$/.test(key);
}

/** Bytes under slash-separated keys, in a folder or in S3. A reader never sees half of a write. */
export interface Objects {
  /** Makes the place for a new store, where one has to be made. */
  create?(): Promise<void>;
  get(key: string): Promise<Uint8Array | undefined>;
  put(key: string, bytes: Uint8Array): Promise<void>;
  /** Of several writers at once, exactly one has its way, if the server has conditional writes. */
  putIfAbsent(key: string, bytes: Uint8Array): Promise<void>;
  /** The keys that start with `prefix`, in no set order. */
  list(prefix: string): Promise<string[]>;
  /** The same with sizes and times, which in a folder takes longer. */
  inventory(prefix: string): Promise<StoredFile[]>;
  remove(key: string): Promise<void>;
  /** Whether what is removed still takes its space, as an old version. */
  keepsRemoved?(): Promise<boolean>;
}

export class FolderObjects implements Objects {
  constructor(private readonly root: string) {}

  /** A store holds users' rows. A folder that is there already, or that lies in a team's, keeps the rights it gets. */
  async create(): Promise<void> {
    const parent = path.dirname(this.root);
    try {
      await mkdir(parent, { recursive: true });
      const isPrivate = path.basename(this.root) === DEFAULT_STORE && !((await stat(parent)).mode & SETGID);
      const made = await mkdir(this.root, { recursive: true, mode: isPrivate ? 0o700 : undefined });
      if (made) await writeFile(path.join(this.root, '.gitignore'), '*\n');
    } catch (error) {
      throw this.explainWrite(error);
    }
  }

  get(key: string): Promise<Uint8Array | undefined> {
    return readFile(path.join(this.root, key)).catch((error: unknown) => this.unlessAbsent(error));
  }

  put(key: string, bytes: Uint8Array): Promise<void> {
    return this.write(key, bytes, rename);
  }

  putIfAbsent(key: string, bytes: Uint8Array): Promise<void> {
    return this.write(key, bytes, (from, to) =>
      link(from, to).catch((error: unknown) => {
        if (codeOf(error) !== 'EEXIST') throw error;
      }),
    );
  }

  list(prefix: string): Promise<string[]> {
    return this.walk(prefix, ({ name }) => !name.startsWith('.'));
  }

  async inventory(prefix: string): Promise<StoredFile[]> {
    const describe = async (key: string): Promise<StoredFile[]> => {
      const found = await stat(path.join(this.root, key)).catch((error: unknown) => this.unlessAbsent(error));
      return found ? [{ key, bytes: found.size, modified: found.mtimeMs }] : [];
    };
    const keys = await this.walk(prefix, ({ name }) => !name.startsWith('.') || isTemporary(`/${name}`));
    return (await pMap(keys, describe, { concurrency: 16 })).flat();
  }

  async remove(key: string): Promise<void> {
    await rm(path.join(this.root, key), { force: true }).catch((error: unknown) => {
      throw this.explainWrite(error);
    });
    // Emptied folders would pile up. Those directly in v1/ stay, since commands write there at any time.
    for (
      let folder = path.posix.dirname(key);
      folder.split('/').length > 2;
      folder = path.posix.dirname(folder)
    ) {
      if (await rmdir(path.join(this.root, folder)).catch(() => true)) return;
    }
  }

  private async walk(prefix: string, isShown: (entry: Dirent) => boolean): Promise<string[]> {
    const folder = prefix.slice(0, prefix.lastIndexOf('/') + 1);
    const entries = await readdir(path.join(this.root, folder), { withFileTypes: true }).catch(
      (error: unknown) => this.unlessAbsent(error) ?? [],
    );
    const found = entries
      .filter((entry) => isShown(entry) && (folder + entry.name).startsWith(prefix))
      .map(async (entry) =>
        entry.isDirectory() ? this.walk(`${folder}${entry.name}/`, isShown) : [folder + entry.name],
      );
    return (await Promise.all(found)).flat();
  }

  /** The bytes reach the disk before they get their name, and the name before the write counts as done. */
  private async write(
    key: string,
    bytes: Uint8Array,
    publish: (from: string, to: string) => Promise<void>,
  ): Promise<void> {
    const file = path.join(this.root, key);
    const temporary = path.join(path.dirname(file), `.${randomUUID()}.tmp`);
    try {
      await mkdir(path.dirname(file), { recursive: true });
      await writeFile(temporary, bytes, { flush: true });
      await publish(temporary, file);
      const folder = await open(path.dirname(file));
      await folder.sync().finally(() => folder.close());
    } catch (error) {
      throw this.explainWrite(error);
    } finally {
      await rm(temporary, { force: true }).catch(() => undefined);
    }
  }

  private unlessAbsent(error: unknown): undefined {
    if (codeOf(error) !== 'ENOENT') throw this.explain(error);
    return undefined;
  }

  private explainWrite(error: unknown): Error {
    const code = errorCode(error);
    if (FULL[code]) return new StoreFullError(this.root, `${code}: ${FULL[code]}`);
    if (!MISCONFIGURED.includes(code)) return this.explain(error);
    // After the comma, Node names the system call and a temporary file.
    const [cause] = messageOf(error).split(',');
    return new StoreReadOnlyError(this.root, cause, 'Make it a folder that you can write to');
  }

  private explain(error: unknown): Error {
    const message = `Can't use the store ${this.root}: ${messageOf(error)}.`;
    return MISCONFIGURED.includes(codeOf(error) ?? '')
      ? new InputError(`${message} Name a folder that you can write to.`)
      : new ExplainedError(message);
  }
}

/** Node 20 has no name for an exceeded quota, and gives only its number. */
function errorCode(error: unknown): string {
  const { errno, code = '' } = error as NodeJS.ErrnoException;
  return errno === -constants.errno.EDQUOT ? 'EDQUOT' : code;
}
