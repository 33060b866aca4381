import { createHash } from 'node:crypto';
import { Readable } from 'node:stream';
import { buffer } from 'node:stream/consumers';
import { setTimeout as sleep } from 'node:timers/promises';
import {
  DeleteObjectCommand,
  GetBucketVersioningCommand,
  GetObjectCommand,
  paginateListObjectsV2,
  PutObjectCommand,
  S3Client,
  S3ServiceException,
} from '@aws-sdk/client-s3';
import { loadConfig, NODE_REGION_CONFIG_FILE_OPTIONS, NODE_REGION_CONFIG_OPTIONS } from '@smithy/core/config';
import pMap from 'p-map';
import { ProxyAgent } from 'proxy-agent';
import { codeOf, ExplainedError, InputError, messageOf, PermanentError } from '../errors.js';
import {
  NoCredentialsError,
  StoreFullError,
  StoreReadOnlyError,
  type Objects,
  type StoredFile,
} from './objects.js';

// The SDK's version is pinned to one that runs on Node 20.
process.env.AWS_SDK_JS_NODE_VERSION_SUPPORT_WARNING_DISABLED ??= 'true';

const CHECK_CREDENTIALS = 'Check AWS_ACCESS_KEY_ID and AWS_SECRET_ACCESS_KEY, or AWS_PROFILE.';
const CONFLICT = 409;
const PRECONDITION_FAILED = 412;
const NOT_IMPLEMENTED = 501;
const INSUFFICIENT_STORAGE = 507;
/** Such as MinIO's XMinioStorageFull and XMinioAdminBucketQuotaExceeded, and Ceph's QuotaExceeded. */
const FULL_NAME = /StorageFull|QuotaExceeded/;
const CONFLICT_ATTEMPTS = 5;

export class S3Objects implements Objects {
  private readonly client: S3Client;
  private readonly bucket: string;
  private readonly root: string;
  /** A directory bucket of S3 Express, which lists only whole folders and takes no MD5. */
  private readonly isExpress: boolean;
  private hasMarkedDeletion = false;

  constructor(private readonly location: string) {
    const [bucket, ...folders] = location.slice('s3://'.length).split('/').filter(Boolean);
    this.bucket = bucket;
    this.root = folders.map((folder) => `${folder}/`).join('');
    this.isExpress = bucket.endsWith('--x-s3');
    // The SDK's own agents ignore HTTPS_PROXY, HTTP_PROXY and NO_PROXY.
    const agent = new ProxyAgent({ keepAlive: true, maxSockets: 50 });
    // The SDK awaits a function here as it does for any endpoint parameter, though its type allows only a boolean.
    const hasOwnEndpoint = async (): Promise<boolean> =>
      Boolean(await this.client.config.serviceConfiguredEndpoint?.());
    this.client = new S3Client({
      region: configuredRegion(),
      followRegionRedirects: true,
      // Servers other than AWS seldom have a host name for each bucket, or check the SDK's newer checksums.
      forcePathStyle: hasOwnEndpoint as unknown as boolean,
      requestChecksumCalculation: 'WHEN_REQUIRED',
      requestHandler: { connectionTimeout: 5000, socketTimeout: 60_000, httpAgent: agent, httpsAgent: agent },
    });
    // Reads each body within the SDK's retries, so that one that is cut short is asked for again.
    this.client.middlewareStack.add(
      (next) => async (args) => {
        const answered = await next(args);
        const response = answered.response as { body: Readable };
        response.body = Readable.from([await buffer(response.body)]);
        return answered;
      },
      { step: 'deserialize', priority: 'low' },
    );
  }

  async get(key: string): Promise<Uint8Array | undefined> {
    try {
      const { Body } = await this.client.send(new GetObjectCommand(this.address(key)));
      return await Body?.transformToByteArray();
    } catch (error) {
      if (error instanceof S3ServiceException && error.name === 'NoSuchKey') return undefined;
      throw this.explain(error);
    }
  }

  async put(key: string, bytes: Uint8Array): Promise<void> {
    await this.upload(key, bytes).catch((error: unknown) => {
      throw this.explainWrite(error);
    });
  }

  async putIfAbsent(key: string, bytes: Uint8Array, attempt = 1): Promise<void> {
    try {
      await this.upload(key, bytes, '*');
    } catch (error) {
      if (statusOf(error) === PRECONDITION_FAILED) return;
      // The request that it met may yet fail, or be a deletion.
      if (statusOf(error) === CONFLICT && attempt < CONFLICT_ATTEMPTS) {
        await sleep(100 * 2 ** attempt * Math.random());
        return this.putIfAbsent(key, bytes, attempt + 1);
      }
      if (statusOf(error) !== NOT_IMPLEMENTED) throw this.explainWrite(error);
      // The server has no conditional writes, as at Backblaze B2.
      if (!(await this.get(key))) await this.put(key, bytes);
    }
  }

  async list(prefix: string): Promise<string[]> {
    return (await this.inventory(prefix)).map(({ key }) => key);
  }

  async inventory(prefix: string): Promise<StoredFile[]> {
    const files: StoredFile[] = [];
    const folders: string[] = [];
    const whole = this.root + prefix;
    const asked =
      this.isExpress && !whole.endsWith('/')
        ? { Prefix: whole.slice(0, whole.lastIndexOf('/') + 1), Delimiter: '/' }
        : { Prefix: whole };
    const pages = paginateListObjectsV2({ client: this.client }, { Bucket: this.bucket, ...asked });
    try {
      for await (const { Contents = [], CommonPrefixes = [] } of pages) {
        for (const { Key = '', Size = 0, LastModified = new Date() } of Contents)
          files.push({ key: Key.slice(this.root.length), bytes: Size, modified: LastModified.getTime() });
        for (const { Prefix = '' } of CommonPrefixes) folders.push(Prefix.slice(this.root.length));
      }
    } catch (error) {
      throw this.explain(error);
    }
    const within = folders.filter((folder) => folder.startsWith(prefix));
    const below = await pMap(within, (folder) => this.inventory(folder), { concurrency: 16 });
    return [files.filter(({ key }) => key.startsWith(prefix)), ...below].flat();
  }

  async remove(key: string): Promise<void> {
    const deleted = await this.client
      .send(new DeleteObjectCommand(this.address(key)))
      .catch((error: unknown) => {
        throw this.explainWrite(error);
      });
    if (deleted.DeleteMarker) this.hasMarkedDeletion = true;
  }

  /** The credentials may not allow asking the bucket, but a deletion tells too. */
  async keepsRemoved(): Promise<boolean> {
    if (this.hasMarkedDeletion) return true;
    const asking = this.client.send(new GetBucketVersioningCommand({ Bucket: this.bucket }));
    return (await asking.catch(() => undefined))?.Status === 'Enabled';
  }

  private upload(key: string, Body: Uint8Array, IfNoneMatch?: '*'): Promise<unknown> {
    const digest = (algorithm: string) => createHash(algorithm).update(Body).digest('base64');
    const checksum = this.isExpress ? { ChecksumSHA256: digest('sha256') } : { ContentMD5: digest('md5') };
    return this.client.send(new PutObjectCommand({ ...this.address(key), Body, ...checksum, IfNoneMatch }));
  }

  private address(key: string): { Bucket: string; Key: string } {
    return { Bucket: this.bucket, Key: this.root + key };
  }

  private explainWrite(error: unknown): Error {
    const [status, name] = [statusOf(error), nameOf(error)];
    const cause = `the server answered ${status} ${name}`;
    if (status === INSUFFICIENT_STORAGE || FULL_NAME.test(name))
      return new StoreFullError(this.location, cause);
    if (![403, 405].includes(status)) return this.explain(error);
    const fix = 'Check that the credentials may write there and that the bucket has room';
    return new StoreReadOnlyError(this.location, cause, fix);
  }

  /** Keeps only the error's name: a server's own message may quote the credentials. */
  private explain(error: unknown): Error {
    const start = `Can't use the store ${this.location}:`;
    const name = nameOf(error);
    if (name === 'NoSuchBucket' || name === 'InvalidBucketName') {
      return new InputError(`${start} there is no bucket "${this.bucket}". Create it, or correct the name.`);
    }
    if (name === 'CredentialsProviderError')
      return new NoCredentialsError(`${start} found no credentials. ${CHECK_CREDENTIALS}`, mayAskForRole());
    if ([401, 403].includes(statusOf(error))) {
      return new InputError(`${start} the server refused access (${name}). ${CHECK_CREDENTIALS}`);
    }
    if (statusOf(error)) {
      const answer = `${start} the server answered ${statusOf(error)} (${name}).`;
      return statusOf(error) === NOT_IMPLEMENTED ? new PermanentError(answer) : new ExplainedError(answer);
    }
    return new ExplainedError(
      `${start} ${messageOf(error) || codeOf(error)}. Check the network, AWS_ENDPOINT_URL and any proxy.`,
    );
  }
}

/** The SDK's own search, but for its last resort: asking EC2's metadata service, which stalls on other machines. */
function configuredRegion(): () => Promise<string> {
  return loadConfig(
    {
      ...NODE_REGION_CONFIG_OPTIONS,
      environmentVariableSelector: (env) => env.AWS_REGION || env.AWS_DEFAULT_REGION || undefined,
      default: 'us-east-1',
    },
    NODE_REGION_CONFIG_FILE_OPTIONS,
  );
}

/** On EC2, and in a container with a role, the credentials come from a service that gets one second to answer. */
function mayAskForRole({ env } = process): boolean {
  const hasRole = Object.keys(env).some((name) => /^AWS_(CONTAINER_CREDENTIALS|WEB_IDENTITY)_/.test(name));
  return hasRole || env.AWS_EC2_METADATA_DISABLED !== 'true';
}

function nameOf(error: unknown): string {
  return error instanceof Error ? error.name : 'Error';
}

function statusOf(error: unknown): number {
  return (error instanceof S3ServiceException && error.$metadata.httpStatusCode) || 0;
}
