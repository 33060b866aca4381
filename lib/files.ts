import { randomUUID } from 'node:crypto';
import { createWriteStream } from 'node:fs';
import { mkdir, readdir, readFile, rename, rm, stat } from 'node:fs/promises';
import { hostname } from 'node:os';
import path from 'node:path';
import { pipeline } from 'node:stream/promises';
import { codeOf, InputError, messageOf } from './errors.js';
import { hashBytes } from './hash.js';
import { checkLimit, USE_A_PART } from './limits.js';
import { hasEnded } from './pids.js';

const READ_FAULTS: Record<string, string> = {
  ENOENT: 'there is no such file. Check the path.',
  EISDIR: 'it is a folder. Name a file.',
  EACCES: 'permission denied.',
};

export function readError(file: string, error: unknown): InputError {
  if (error instanceof InputError) return error;
  return new InputError(`Cannot read ${file}: ${READ_FAULTS[codeOf(error) ?? ''] ?? messageOf(error)}`);
}

export async function readBytes(file: string): Promise<Buffer> {
  try {
    checkLimit('bytes', (await stat(file)).size, file, USE_A_PART);
    return await readFile(file);
  } catch (error) {
    throw readError(file, error);
  }
}

export async function decodeText(bytes: Uint8Array, name: string, encoding?: string): Promise<string> {
  let text = '';
  for await (const piece of decodeBlocks([bytes], name, encoding)) text += piece;
  return text;
}

/** Legacy encodings can't be told apart for certain, so they are read only when named. */
export async function* decodeBlocks(
  blocks: Iterable<Uint8Array> | AsyncIterable<Uint8Array>,
  name: string,
  encoding = 'UTF-8',
): AsyncGenerator<string> {
  // Node 20's own TextDecoder turns Windows-1252's quotes and dashes into control characters.
  const { TextDecoder, getBOMEncoding } = await import('@exodus/bytes/encoding.js');
  let chosen: string | undefined;
  let decoder: InstanceType<typeof TextDecoder> | undefined;
  const decode = (bytes: Uint8Array, stream: boolean): string => {
    chosen ??= getBOMEncoding(bytes) ?? encoding;
    try {
      decoder ??= new TextDecoder(chosen, { fatal: true });
      return decoder.decode(bytes, { stream });
    } catch {
      throw new InputError(
        `${name} is not in the encoding ${chosen}. Save it as UTF-8 (in Excel, "CSV UTF-8") or, for a data file, `,
        (key) => `name its encoding in ${key('data.encoding')}, such as windows-1252.`,
      );
    }
  };
  for await (const bytes of blocks) yield decode(bytes, true);
  yield decode(new Uint8Array(), false);
}

export type Chunks = Iterable<string | Uint8Array> | AsyncIterable<string | Uint8Array>;

/** Writes a file that the user asked for. One that is there already is replaced only by a whole new one. */
export function writeOutput(file: string, chunks: Chunks): Promise<void> {
  return withDraft(file, chunks, (draft) => rename(draft, file));
}

/** Fails as `writeOutput` would, and leaves the file as it is. */
export function checkWritable(file: string, chunks: Chunks = ['trial']): Promise<void> {
  return withDraft(file, chunks, async () => {
    if ((await stat(file).catch(() => undefined))?.isDirectory())
      throw new InputError(`${file} is a folder. Name a file with --out.`);
  });
}

/** Writes a hidden draft beside a file, and removes it afterwards unless `use` has moved it. */
export async function withDraft<T>(
  file: string,
  chunks: Chunks,
  use: (draft: string) => Promise<T>,
): Promise<T> {
  const stem = `.${hashBytes(`${hostname()}/${path.basename(file)}`)}.`;
  const draft = path.join(path.dirname(file), `${stem}${process.pid}.${randomUUID()}.tmp`);
  try {
    await mkdir(path.dirname(file), { recursive: true });
    await removeDeadDrafts(path.dirname(file), stem);
    await pipeline(chunks, createWriteStream(draft));
    return await use(draft);
  } catch (error) {
    if (!codeOf(error)) throw error;
    throw new InputError(
      `Can't write ${file} (${messageOf(error).split(',')[0]}). Name a file that you can write to.`,
    );
  } finally {
    await rm(draft, { force: true }).catch(() => undefined);
  }
}

/** A command that was killed while it wrote has left its draft, which may be large. */
async function removeDeadDrafts(folder: string, stem: string): Promise<void> {
  for (const name of await readdir(folder).catch(() => [])) {
    if (name.startsWith(stem) && hasEnded(parseInt(name.slice(stem.length))))
      await rm(path.join(folder, name), { force: true }).catch(() => undefined);
  }
}
