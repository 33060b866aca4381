import { resolvePath } from '../paths.js';
import { Place } from './place.js';

export const DEFAULT_STORE = '.spellsweep';

const HAS_SCHEME = /^(?:[a-z][a-z\d+.-]*:\/\/|s3:)/i;
const S3_ADDRESS = /^s3:\/\/([\w.-]+)(\/.*)?$/i;
const CREDENTIALS = /^[^/]*\/\/(?:[^/]*|[^/]*:.*)@|\?/;

/** The store that a command uses: its `--store`, else SPELLSWEEP_STORE, else `.spellsweep` in the working directory. */
export function resolveStore(flag?: string): string {
  if (flag !== undefined) return storeAddress(flag, '.', new Place('--store'));
  return storeAddress(process.env.SPELLSWEEP_STORE || DEFAULT_STORE, '.', new Place('SPELLSWEEP_STORE'));
}

/** An `s3://` address or an absolute folder. Errors never repeat the address, which may hold a secret. */
export function storeAddress(written: string, folder: string, place: Place): string {
  const address = written.trim();
  if (address === '') throw place.error('is empty. Give a folder or s3://bucket/prefix.');
  if (!HAS_SCHEME.test(address)) return resolvePath(folder, address);
  if (CREDENTIALS.test(address)) {
    throw place.error(
      'an address may not hold credentials or options. Write s3://bucket/prefix, and set AWS_ACCESS_KEY_ID and AWS_SECRET_ACCESS_KEY, or AWS_PROFILE.',
    );
  }
  const [, bucket, prefix = ''] = S3_ADDRESS.exec(address) ?? [];
  if (!bucket) {
    throw place.error('must be a folder or s3://bucket/prefix. For another S3 server, set AWS_ENDPOINT_URL.');
  }
  return `s3://${bucket}${prefix.replace(/\/+$/, '')}`;
}
