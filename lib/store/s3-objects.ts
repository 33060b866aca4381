import { createHash } from 'node:crypto';
import { Readable } from 'node:stream';
import { buffer } from 'node:stream/consumers';
import {
  DeleteObjectCommand,
  GetObjectCommand,
  paginateListObjectsV2,
  PutObjectCommand,
  S3Client,
  S3ServiceException,
} from '@aws-sdk/client-s3';
import { loadConfig, NODE_REGION_CONFIG_FILE_OPTIONS, NODE_REGION_CONFIG_OPTIONS } from '@smithy/core/config';
import { codeOf, ExplainedError, InputError, messageOf, PermanentError } from '../errors.js';
import { StoreFullError, StoreReadOnlyError, type Objects, type StoredFile } from './objects.js';

// The SDK's version is pinned to one that runs on Node 20.
process.env.AWS_SDK_JS_NODE_VERSION_SUPPORT_WARNING_DISABLED ??= 'true';

const CHECK_CREDENTIALS = 'Check AWS_ACCESS_KEY_ID and AWS_SECRET_ACCESS_KEY, or AWS_PROFILE.';
const NOT_IMPLEMENTED = 501;
const INSUFFICIENT_STORAGE = 507;
/** Such as MinIO's XMinioStorageFull and XMinioAdminBucketQuotaExceeded, and Ceph's QuotaExceeded. */
const FULL_NAME = /StorageFull|QuotaExceeded/;

export class S3Objects implements Objects {
  private readonly client: S3Client;
  private readonly bucket: string;
  private readonly root: string;

  constructor(private readonly location: string) {
    const [bucket, ...folders] = location.slice('s3://'.length).split('/').filter(Boolean);
    this.bucket = bucket;
    this.root = folders.map((folder) => `${folder}/`).join('');
    // The SDK awaits a function here as it does for any endpoint parameter, though its type allows only a boolean.
    const hasOwnEndpoint = async (): Promise<boolean> =>
      Boolean(await this.client.config.serviceConfiguredEndpoint?.());
    this.client = new S3Client({
      region: configuredRegion(),
      followRegionRedirects: true,
      // Servers other than AWS seldom have a host name for each bucket, or check the SDK's newer checksums.
      forcePathStyle: hasOwnEndpoint as unknown as boolean,
      requestChecksumCalculation: 'WHEN_REQUIRED',
      requestHandler: { connectionTimeout: 5000, socketTimeout: 60_000 },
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

  async putIfAbsent(key: string, bytes: Uint8Array): Promise<void> {
    try {
      await this.upload(key, bytes, '*');
    } catch (error) {
      const lostRace = [409, 412].includes(statusOf(error));
      if (lostRace) return;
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
    const pages = paginateListObjectsV2(
      { client: this.client },
      { Bucket: this.bucket, Prefix: this.root + prefix },
    );
    try {
      for await (const { Contents = [] } of pages) {
        for (const { Key = '', Size = 0, LastModified = new Date() } of Contents)
          files.push({ key: Key.slice(this.root.length), bytes: Size, modified: LastModified.getTime() });
      }
    } catch (error) {
      throw this.explain(error);
    }
    return files;
  }

  async remove(key: string): Promise<void> {
    await this.client.send(new DeleteObjectCommand(this.address(key))).catch((error: unknown) => {
      throw this.explainWrite(error);
    });
  }

  private upload(key: string, Body: Uint8Array, IfNoneMatch?: '*'): Promise<unknown> {
    const ContentMD5 = createHash('md5').update(Body).digest('base64');
    return this.client.send(new PutObjectCommand({ ...this.address(key), Body, ContentMD5, IfNoneMatch }));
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
      return new InputError(`${start} found no credentials. ${CHECK_CREDENTIALS}`);
    if ([401, 403].includes(statusOf(error))) {
      return new InputError(`${start} the server refused access (${name}). ${CHECK_CREDENTIALS}`);
    }
    if (statusOf(error)) {
      const answer = `${start} the server answered ${statusOf(error)} (${name}).`;
      return statusOf(error) === NOT_IMPLEMENTED ? new PermanentError(answer) : new ExplainedError(answer);
    }
    return new ExplainedError(
      `${start} ${messageOf(error) || codeOf(error)}. Check the network and AWS_ENDPOINT_URL.`,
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

function nameOf(error: unknown): string {
  return error instanceof Error ? error.name : 'Error';
}

function statusOf(error: unknown): number {
  return (error instanceof S3ServiceException && error.$metadata.httpStatusCode) || 0;
}
