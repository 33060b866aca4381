import { defaultPayloadConverter as converter } from '@temporalio/common';
import { expect, test } from 'vitest';
import { clientConverter, newKey, workerConverter } from '../../workers/sealing.js';

const key = newKey();
const codecOf = (made) => made.payloadCodecs[0];
const read = async (made, payloads) =>
  (await codecOf(made).decode(payloads)).map((own) => converter.fromPayload(own));

test('a worker reads only what is sealed with its key', async () => {
  const values = [{ run: 'tickets' }, undefined];
  const plain = values.map((value) => converter.toPayload(value));
  const sealed = await codecOf(clientConverter(key)).encode(plain);
  expect(Buffer.from(sealed[0].data).toString()).not.toContain('tickets');
  expect(await read(workerConverter(key), sealed)).toEqual(values);

  const changed = { ...sealed[0], data: sealed[0].data.map((byte, at) => (at === 14 ? byte ^ 1 : byte)) };
  const foreign = await codecOf(clientConverter(newKey())).encode([plain[0]]);
  expect(await read(workerConverter(key), [plain[0], changed, ...foreign])).toEqual(Array(3).fill(undefined));
  expect(await read(clientConverter(key), plain)).toEqual(values);
});
