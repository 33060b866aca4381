import { createHash } from 'node:crypto';
import canonicalize from 'canonicalize';

/** The first 128 bits of SHA-256 in hex: short enough for three of them in a file name. */
export function hashBytes(bytes: Uint8Array | string): string {
  return createHash('sha256').update(bytes).digest('hex').slice(0, 32);
}

/** Hashes canonical JSON (RFC 8785). Undefined fields are omitted, so new optional fields keep old hashes. */
export function hashValue(value: unknown): string {
  return hashBytes(canonicalize(value) ?? '');
}
