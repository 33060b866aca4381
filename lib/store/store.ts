import { randomUUID } from 'node:crypto';
import { hostname } from 'node:os';
import { LRUCache } from 'lru-cache';
import { InputError, PermanentError } from '../errors.js';
import { hashBytes, hashValue } from '../hash.js';
import { commandOn } from '../wording.js';
import { blobKey, IDENTITY_KEY } from './keys.js';
import type { Objects } from './objects.js';

/** The version of every file that this release writes. */
export const FORMAT = 1;

/** How a worker finds a store, and knows that it is the client's. */
export interface StoreRef {
  location: string;
  id: string;
}

export class DamagedError extends PermanentError {
  constructor(file: string, fix = 'Delete it and run the config again: stored cells are reused.') {
    super(`${file} is damaged or missing. ${fix}`);
  }
}

/** For `catch`, where the caller can do without a damaged file. */
export function unlessDamaged(error: unknown): undefined {
  if (error instanceof DamagedError) return undefined;
  throw error;
}

/** A later release wrote the file. */
export class FormatError extends InputError {}

export function checkFormat(format: unknown, where: string): void {
  if (format === FORMAT) return;
  throw new FormatError(
    `${where} has format ${String(format)}, and this release reads ${FORMAT}. Upgrade spellsweep.`,
  );
}

/** Versioned JSON records and content-addressed blobs, over a folder or S3. docs/storage.md has the layout. */
export class Store {
  private readonly blobs = new LRUCache<string, object>({ maxSize: 16e6 });
  private id = '';

  private constructor(
    readonly location: string,
    readonly objects: Objects,
  ) {}

  /** Opens a store if there is one. `objects` is a connection to it that is open already. */
  static async find(location: string, objects?: Objects): Promise<Store | undefined> {
    const store = new Store(location, objects ?? (await openObjects(location)));
    // Some servers answer a read alike for a missing bucket and a missing key. A listing tells them apart.
    if ((await store.objects.list(IDENTITY_KEY)).length === 0) return undefined;
    store.id = (await store.read<{ id: string }>(IDENTITY_KEY))?.id ?? '';
    return store;
  }

  static async open(location: string): Promise<Store> {
    const store = await Store.find(location);
    if (!store)
      throw new InputError(`There is no store at ${location}. Name one with --store, or run a sweep first.`);
    return store;
  }

  static async openOrCreate(location: string): Promise<Store> {
    const found = await Store.find(location);
    if (found) return found;
    const objects = await openObjects(location);
    await objects.create?.();
    await objects.putIfAbsent(IDENTITY_KEY, encode({ id: randomUUID() }));
    return Store.open(location);
  }

  static async openShared(ref: StoreRef, objects?: Objects): Promise<Store> {
    const store = await Store.find(ref.location, objects);
    if (store?.id === ref.id) return store;
    throw new InputError(
      `A worker on ${hostname()} sees ${store ? 'another' : 'no'} store at ${ref.location}. ` +
        'Every worker needs the same S3 settings, or the folder shared under the same path.',
    );
  }

  get ref(): StoreRef {
    return { location: this.location, id: this.id };
  }

  /** A command on this store, for a message. */
  command(...words: string[]): string {
    return commandOn(this.location, ...words);
  }

  async read<T extends object>(key: string): Promise<T | undefined> {
    const bytes = await this.objects.get(key);
    return bytes && this.decode<T>(key, bytes);
  }

  write(key: string, record: object): Promise<void> {
    return this.objects.put(key, encode(record));
  }

  /** Stores a value under its hash. Writing it again mends a damaged copy. */
  async putBlob(value: object): Promise<string> {
    const hash = hashValue(value);
    const bytes = encode({ value });
    wholeBlobs.set(hash, hashBytes(bytes));
    const stored = await this.objects.get(blobKey(hash));
    if (!stored || Buffer.compare(stored, bytes) !== 0) await this.objects.put(blobKey(hash), bytes);
    return hash;
  }

  async getBlob<T extends object>(hash: string): Promise<T> {
    const cached = this.blobs.get(hash);
    if (cached) return cached as T;
    const bytes = await this.objects.get(blobKey(hash));
    const value = bytes && this.decode<{ value: T }>(blobKey(hash), bytes).value;
    if (!bytes || !value || !isWhole(hash, bytes, value)) throw this.damaged(blobKey(hash));
    this.blobs.set(hash, value, { size: bytes.length });
    return value;
  }

  private decode<T>(key: string, bytes: Uint8Array): T {
    const { format, ...record } = { ...parseJson(bytes) };
    if (typeof format !== 'number') throw this.damaged(key);
    checkFormat(format, `${this.location}/${key}`);
    if (Object.keys(record).length === 0) throw this.damaged(key);
    return record as T;
  }

  private damaged(key: string): Error {
    return new DamagedError(`${this.location}/${key}`);
  }
}

/** For each blob, the hash of bytes that are known to hold it. Hashing those is far quicker than hashing its value. */
const wholeBlobs = new LRUCache<string, string>({ max: 20_000 });

function isWhole(hash: string, bytes: Uint8Array, value: object): boolean {
  const own = hashBytes(bytes);
  if (wholeBlobs.get(hash) !== own && hashValue(value) !== hash) return false;
  wholeBlobs.set(hash, own);
  return true;
}

function parseJson(bytes: Uint8Array): { format?: unknown } | null {
  try {
    return JSON.parse(Buffer.from(bytes).toString()) as object | null;
  } catch {
    return null;
  }
}

function encode(record: object): Uint8Array {
  return Buffer.from(JSON.stringify({ format: FORMAT, ...record }));
}

export function isOnS3(location: string): boolean {
  return location.startsWith('s3://');
}

export async function openObjects(location: string): Promise<Objects> {
  if (!isOnS3(location)) return new (await import('./objects.js')).FolderObjects(location);
  return new (await import('./s3-objects.js')).S3Objects(location);
}
