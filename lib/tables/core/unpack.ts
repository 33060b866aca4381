import { createReadStream } from 'node:fs';
import { stat } from 'node:fs/promises';
import path from 'node:path';
import { pipeline } from 'node:stream';
import { createGunzip } from 'node:zlib';
import { InputError, messageOf } from '../../errors.js';
import { readBytes, readError } from '../../files.js';
import { checkLimit, USE_A_PART } from '../../limits.js';
import { quoteAll } from '../../wording.js';

/** The ending that packing adds to a file's name. */
export const PACKED_ENDING = /\.(gz|gzip|zip)$/i;

/** What macOS and Windows add to an archive, and its folders. */
const NO_DATA = /(^|\/)(\.[^/]|__MACOSX\/|Thumbs\.db$)|\/$/;

const BLOCK_BYTES = 2 ** 20;

type Blocks = () => Iterable<Buffer> | AsyncIterable<Buffer>;

/** A data file's bytes, or those of the file that it holds as gzip or zip. */
export interface Content {
  /** The name that these bytes would have as a file of their own. Its ending tells the format. */
  name: string;
  /** The first bytes, as Latin-1. */
  start: string;
  /** Reads them from the start, each time that it is called. */
  blocks: Blocks;
  /** The file, where it holds these very bytes and they have not been read yet. */
  file?: string;
}

/** Unless it is `streamed`, the content is read at once, and must be within the limits. `name` is for messages. */
export async function openContent(file: string, name: string, streamed = false): Promise<Content> {
  // A workbook is a zip too, so here the name decides.
  const isZip = /\.zip$/i.test(file);
  // A pipe can be read only once.
  const isLazy = streamed && !isZip && (await stat(file).catch(() => undefined))?.isFile();
  // A download's file keeps only the last ending of its name.
  const inner = PACKED_ENDING.test(file) ? name.replace(PACKED_ENDING, '') : path.basename(file);
  const stored = await contentOf(inner, isLazy ? () => fileBlocks(file) : blocksOf(await readBytes(file)));
  if (stored.start.startsWith('\x1f\x8b')) {
    const content = await contentOf(inner, () => gunzipped(stored.blocks, name));
    return isLazy ? content : contentOf(inner, blocksOf(await wholeBytes(content, `Unpacked, ${name}`)));
  }
  if (!isZip) return { ...stored, file: isLazy ? file : undefined };
  const entry = await onlyFileIn(await wholeBytes(stored, name), name).catch((error: unknown) => {
    throw unpackError(error, name);
  });
  return contentOf(entry.name, blocksOf(entry.bytes));
}

/** For the formats that can't be read a block at a time. */
export async function wholeBytes({ blocks }: Content, name: string): Promise<Buffer> {
  const all = [];
  let size = 0;
  for await (const block of blocks()) {
    checkLimit('bytes', (size += block.length), name, USE_A_PART);
    all.push(block);
  }
  return Buffer.concat(all);
}

async function contentOf(name: string, blocks: Blocks): Promise<Content> {
  for await (const block of blocks()) return { name, start: block.toString('latin1', 0, 8), blocks };
  return { name, start: '', blocks };
}

function blocksOf(bytes: Buffer): Blocks {
  return function* () {
    for (let from = 0; from < bytes.length; from += BLOCK_BYTES)
      yield bytes.subarray(from, from + BLOCK_BYTES);
  };
}

async function* fileBlocks(file: string): AsyncGenerator<Buffer> {
  try {
    yield* createReadStream(file, { highWaterMark: BLOCK_BYTES }) as AsyncIterable<Buffer>;
  } catch (error) {
    throw readError(file, error);
  }
}

async function* gunzipped(packed: Blocks, name: string): AsyncGenerator<Buffer> {
  try {
    // The stream that is read throws any error of the pipeline.
    yield* pipeline(packed(), createGunzip({ chunkSize: BLOCK_BYTES }), () => {}) as AsyncIterable<Buffer>;
  } catch (error) {
    throw unpackError(error, name);
  }
}

function unpackError(error: unknown, name: string): InputError {
  if (error instanceof InputError) return error;
  return new InputError(`${name} cannot be unpacked (${messageOf(error)}). Download or save it again.`);
}

async function onlyFileIn(zip: Buffer, name: string): Promise<{ bytes: Buffer; name: string }> {
  const { unzipSync } = await import('fflate');
  let size = 0;
  const entries = Object.entries(
    unzipSync(zip, {
      filter(entry) {
        checkLimit('bytes', (size += entry.originalSize), `Unpacked, ${name}`, USE_A_PART);
        return !NO_DATA.test(entry.name);
      },
    }),
  );
  if (entries.length === 1) return { bytes: Buffer.from(entries[0][1]), name: entries[0][0] };
  if (entries.length === 0) throw new InputError(`${name} holds no file. Export it again.`);
  // doccano writes a file for each annotator, and each of them has all the rows.
  const names = quoteAll(entries.map(([inner]) => inner));
  throw new InputError(`${name} holds several files: ${names}. Unpack it, and name the one to read.`);
}
