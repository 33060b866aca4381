import { createHash } from 'node:crypto';
import {
  DeleteObjectCommand,
  GetObjectCommand,
  paginateListObjectsV2,
  PutObjectCommand,
  S3Client,
  S3ServiceException,
} from '@aws-sdk/client-s3';
import { codeOf, ExplainedError, InputError, messageOf } from '../errors.js';
import type { Objects } from './objects.js';

// The SDK's version is pinned to one that runs on Node 20.
process.env.AWS_SDK_JS_NODE_VERSION_SUPPORT_WARNING_DISABLED ??= 'true';

const CHECK_CREDENTIALS = 'Check AWS_ACCESS_KEY_ID and AWS_SECRET_ACCESS_KEY, or AWS_PROFILE.';

export class S3Objects implements Objects {
  private readonly client: S3Client;
  private readonly bucket: string;
  private readonly root: string;

  constructor(private readonly location: string) {
    const [bucket, ...folders] = location.slice('s3://'.length).split('/').filter(Boolean);
    this.bucket = bucket;
    this.root = folders.map((folder) => `${folder}/`).join('');
    this.client = new S3Client({
      region: process.env.AWS_REGION || process.env.AWS_DEFAULT_REGION || 'us-east-1',
      followRegionRedirects: true,
      // Servers other than AWS seldom have a host name for each bucket, or check the SDK's newer checksums.
      forcePathStyle: Boolean(process.env.AWS_ENDPOINT_URL || process.env.AWS_ENDPOINT_URL_S3),
      requestChecksumCalculation: 'WHEN_REQUIRED',
      requestHandler: { connectionTimeout: 5000, socketTimeout: 60_000 },
    });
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

  async put(key: string, bytes: Uint8Array, ifNoneMatch?: '*'): Promise<void> {
    const ContentMD5 = createHash('md5').update(bytes).digest('base64');
    const command = new PutObjectCommand({
      ...this.address(key),
      Body: bytes,
      ContentMD5,
      IfNoneMatch: ifNoneMatch,
    });
    await this.client.send(command).catch((error: unknown) => {
      const lostRace = ifNoneMatch && [409, 412].includes(statusOf(error));
      if (!lostRace) throw this.explain(error);
    });
  }

  putIfAbsent(key: string, bytes: Uint8Array): Promise<void> {
    return this.put(key, bytes, '*');
  }

  async list(prefix: string): Promise<string[]> {
    const keys: string[] = [];
    const pages = paginateListObjectsV2(
      { client: this.client },
      { Bucket: this.bucket, Prefix: this.root + prefix },
    );
    try {
      for await (const { Contents = [] } of pages) {
        keys.push(...Contents.map(({ Key = '' }) => Key.slice(this.root.length)));
      }
    } catch (error) {
      throw this.explain(error);
    }
    return keys;
  }

  async remove(key: string): Promise<void> {
    await this.client.send(new DeleteObjectCommand(this.address(key))).catch((error: unknown) => {
      throw this.explain(error);
    });
  }

  private address(key: string): { Bucket: string; Key: string } {
    return { Bucket: this.bucket, Key: this.root + key };
  }

  /** Keeps only the error's name: a server's own message may quote the credentials. */
  private explain(error: unknown): Error {
    const start = `Can't use the store ${this.location}:`;
    const name = error instanceof Error ? error.name : 'Error';
    if (name === 'NoSuchBucket' || name === 'InvalidBucketName') {
      return new InputError(`${start} there is no bucket "${this.bucket}". Create it, or correct the name.`);
    }
    if (name === 'CredentialsProviderError')
      return new InputError(`${start} found no credentials. ${CHECK_CREDENTIALS}`);
    if ([401, 403].includes(statusOf(error))) {
      return new InputError(`${start} the server refused access (${name}). ${CHECK_CREDENTIALS}`);
    }
    if (statusOf(error))
      return new ExplainedError(`${start} the server answered ${statusOf(error)} (${name}).`);
    return new ExplainedError(
      `${start} ${messageOf(error) || codeOf(error)}. Check the network and AWS_ENDPOINT_URL.`,
    );
  }
}

function statusOf(error: unknown): number {
  return (error instanceof S3ServiceException && error.$metadata.httpStatusCode) || 0;
}
