import { randomUUID } from 'node:crypto';
import { createWriteStream } from 'node:fs';
import { mkdir, rename, rm } from 'node:fs/promises';
import path from 'node:path';
import { pipeline } from 'node:stream/promises';
import { codeOf, InputError, messageOf } from './errors.js';

/** Writes a file that the user asked for. One that is there already is replaced only by a whole new one. */
export async function writeOutput(
  file: string,
  chunks: Iterable<string | Uint8Array> | AsyncIterable<string | Uint8Array>,
): Promise<void> {
  const temporary = path.join(path.dirname(file), `.${randomUUID()}.tmp`);
  try {
    await mkdir(path.dirname(file), { recursive: true });
    await pipeline(chunks, createWriteStream(temporary));
    await rename(temporary, file);
  } catch (error) {
    await rm(temporary, { force: true }).catch(() => undefined);
    if (!codeOf(error)) throw error;
    throw new InputError(
      `Can't write ${file} (${messageOf(error).split(',')[0]}). Name a file that you can write to.`,
    );
  }
}
