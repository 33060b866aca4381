import { truncateSync } from 'node:fs';
import { expect, test } from 'vitest';
import { readTextFile } from '../../../lib/datasets/text-file.js';
import { newFolder, refusal, save } from './support.js';

const read = (bytes: Buffer, encoding?: string) => readTextFile(save('a.txt', bytes), encoding);

test.each(['', 'a', 'BM25 or not?', 'café', 'Größe', '犬', 'Привет 😀'])(
  '%j in UTF-8 and UTF-16',
  async (text) => {
    const utf16 = () => Buffer.from(`\ufeff${text}`, 'utf16le');
    for (const bytes of [Buffer.from(text), Buffer.from(`\ufeff${text}`), utf16(), utf16().swap16()]) {
      expect(await read(bytes)).toBe(text);
    }
  },
);

test('UTF-16 without a byte order mark', async () => {
  expect(await read(Buffer.from('text,label\ncafé,a\n', 'utf16le'))).toBe('text,label\ncafé,a\n');
});

test.each([
  ['caf\xe9', 'café'],
  ['na\xefve', 'naïve'],
  ['It\x92s \x93fine\x94 \x96 \x805', 'It’s “fine” – €5'],
])('%j in Windows-1252', async (bytes, text) => {
  expect(await read(Buffer.from(bytes, 'latin1'))).toBe(text);
});

test('the only accent may be far into a file', async () => {
  const text = `${'plain words\n'.repeat(50_000)}café`;
  expect(await read(Buffer.from(text, 'latin1'))).toBe(text);
});

test('another legacy encoding is read only when named', async () => {
  const bytes = Buffer.from('cff0e8e2e5f22c20eae0ea20e4e5ebe0', 'hex');
  expect(await refusal(read(bytes))).toMatch(/may be Windows-1251.*data\.encoding/);
  expect(await read(bytes, 'windows-1251')).toBe('Привет, как дела');
  expect(await refusal(read(bytes, 'utf-8'))).toContain('cannot be read as utf-8');
  expect(await refusal(read(bytes, 'klingon'))).toContain('cannot be read as klingon');
});

test('UTF-8 with a stray byte is refused', async () => {
  const bytes = Buffer.concat([Buffer.from('café “x” naïve\n'), Buffer.of(0xe9, 10)]);
  expect(await refusal(read(bytes))).toContain('cannot be read as utf-8');
});

test('a missing file, a folder and a file past the limit are refused', async () => {
  expect(await refusal(readTextFile(`${newFolder()}/none.txt`))).toMatch(/none\.txt: there is no such file/);
  expect(await refusal(readTextFile(newFolder()))).toContain('it is a folder');
  const huge = save('huge.csv', '');
  truncateSync(huge, 256 * 2 ** 20 + 1);
  expect(await refusal(readTextFile(huge))).toContain('more than 268,435,456 bytes');
});
