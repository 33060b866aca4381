import { readFile, stat } from 'node:fs/promises';
import { codeOf, InputError, messageOf } from '../errors.js';
import { checkLimit, USE_A_PART } from './limits.js';

const READ_FAULTS: Record<string, string> = {
  ENOENT: 'there is no such file. Check the path.',
  EISDIR: 'it is a folder. Name a file.',
  EACCES: 'permission denied.',
};

/** Short files fit several legacy encodings equally well, so only these are read without being named. */
const UNNAMED = /^(ascii|utf-|windows-1252)/i;
/** The other scripts are candidates so that they are refused, not read as Windows-1252. */
const CANDIDATES =
  'ascii utf-8 utf-16-le utf-16-be cp1252 cp1251 cp1253 cp1255 cp1256 cp932 cp949 gb18030'.split(' ');

export async function readBytes(file: string): Promise<Buffer> {
  try {
    checkLimit('bytes', (await stat(file)).size, file, USE_A_PART);
    return await readFile(file);
  } catch (error) {
    if (error instanceof InputError) throw error;
    throw new InputError(`Cannot read ${file}: ${READ_FAULTS[codeOf(error) ?? ''] ?? messageOf(error)}`);
  }
}

export async function decodeText(bytes: Uint8Array, name: string, encoding?: string): Promise<string> {
  // Node 20's own TextDecoder turns Windows-1252's quotes and dashes into control characters.
  const { TextDecoder, getBOMEncoding } = await import('@exodus/bytes/encoding.js');
  const fix = 'Save it as UTF-8 or, for a data file, name its encoding in data.encoding.';
  const chosen = getBOMEncoding(bytes) ?? encoding ?? (await detectEncoding(bytes));
  if (!encoding && !UNNAMED.test(chosen)) {
    throw new InputError(`${name} is not UTF-8, and may be ${chosen}. ${fix}`);
  }
  try {
    return new TextDecoder(chosen.replace('16-', '16'), { fatal: true }).decode(bytes);
  } catch {
    throw new InputError(`${name} cannot be read as ${chosen} text. ${fix}`);
  }
}

async function detectEncoding(bytes: Uint8Array): Promise<string> {
  const { chardet } = await import('jschardet');
  return (
    chardet.detect(bytes, { includeEncodings: CANDIDATES, maxBytes: bytes.length + 1 }).encoding ?? 'utf-8'
  );
}

/** A file's text, without its byte order mark. */
export async function readTextFile(file: string, encoding?: string): Promise<string> {
  return decodeText(await readBytes(file), file, encoding);
}
