// Temporal's development server asks nobody who they are. So on a server that we start, every payload is encrypted.
import { createCipheriv, createDecipheriv, randomBytes } from 'node:crypto';
import type { DataConverter, Payload } from '@temporalio/common';
import { packagePath } from '../lib/paths.js';

const CIPHER = 'aes-256-gcm';
const [NONCE_BYTES, TAG_BYTES] = [12, 16];
const SEALED = Buffer.from('binary/spellsweep-sealed');
const NOTHING: Payload = { metadata: { encoding: Buffer.from('binary/null') } };

/** In hexadecimal. */
export function newKey(): string {
  return randomBytes(32).toString('hex');
}

/** A client reads what is not sealed as it is, since a schedule may be older than its server's key. */
export function clientConverter(key?: string): DataConverter | undefined {
  return key === undefined ? undefined : sealing(key, (payload) => payload);
}

/** To a worker, what is not sealed with its key is nothing, so nobody else can give it work. */
export function workerConverter(key?: string): DataConverter | undefined {
  if (key === undefined) return undefined;
  const failureConverterPath = packagePath('dist/workers/failure-converter.cjs');
  return { ...sealing(key, () => NOTHING), failureConverterPath };
}

function sealing(key: string, otherwise: (payload: Payload) => Payload): DataConverter {
  const secret = Buffer.from(key, 'hex');
  const decode = (payload: Payload) => unseal(payload, secret) ?? otherwise(payload);
  return {
    payloadCodecs: [
      {
        encode: (payloads) => Promise.resolve(payloads.map((payload) => seal(payload, secret))),
        decode: (payloads) => Promise.resolve(payloads.map(decode)),
      },
    ],
  };
}

function seal({ metadata, data }: Payload, secret: Buffer): Payload {
  const [nonce, inner] = [randomBytes(NONCE_BYTES), metadata?.encoding ?? Buffer.of()];
  const cipher = createCipheriv(CIPHER, secret, nonce).setAAD(inner);
  const sealed = [cipher.update(data ?? Buffer.of()), cipher.final()];
  return {
    metadata: { encoding: SEALED, inner },
    data: Buffer.concat([nonce, ...sealed, cipher.getAuthTag()]),
  };
}

function unseal({ metadata, data }: Payload, secret: Buffer): Payload | undefined {
  if (!metadata?.inner || !data) return undefined;
  try {
    const cipher = createDecipheriv(CIPHER, secret, data.subarray(0, NONCE_BYTES), {
      authTagLength: TAG_BYTES,
    })
      .setAAD(metadata.inner)
      .setAuthTag(data.subarray(-TAG_BYTES));
    const opened = [cipher.update(data.subarray(NONCE_BYTES, -TAG_BYTES)), cipher.final()];
    return { metadata: { encoding: metadata.inner }, data: Buffer.concat(opened) };
  } catch {
    return undefined;
  }
}
