import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { CreateBucketCommand, PutObjectCommand, S3Client } from '@aws-sdk/client-s3';
import getPort, { portNumbers } from 'get-port';
import which from 'which';
import { findInstalled, installOnce } from '../../lib/processes/cache.js';
import { runProgram, startProgram } from '../../lib/processes/programs.js';
import { until } from './cli.js';
import { log } from './tools.js';

export const BUCKET = 'sweeps';
const CREDENTIALS = { accessKeyId: 'test-access-key-4711', secretAccessKey: 'test-secret-key-0815' };

/** SeaweedFS, from PATH, conda-forge or its makers' release. */
export async function weedProgram() {
  const download = async (folder) => {
    const archive = `${process.platform}_${process.arch === 'x64' ? 'amd64' : process.arch}.tar.gz`;
    const address = `https://github.com/seaweedfs/seaweedfs/releases/download/4.18/${archive}`;
    await runProgram('curl', ['-fsSL', '-o', path.join(folder, archive), address]);
    await runProgram('tar', ['-xzf', path.join(folder, archive), '-C', folder]);
  };
  const fromConda = (folder) =>
    runProgram('micromamba', [
      ...['create', '--yes', '--quiet', '--override-channels', '-c', 'conda-forge', 'seaweedfs'],
      ...['--root-prefix', path.join(folder, 'root'), '--prefix', path.join(folder, 'env')],
    ]);
  const onPath = await which('weed', { nothrow: true });
  if (onPath) return onPath;
  if ((await findInstalled('seaweedfs')) ?? (await which('micromamba', { nothrow: true })))
    return path.join(await installOnce('seaweedfs', log, fromConda), 'env/bin/weed');
  return path.join(await installOnce('weed', log, download), 'weed');
}

/** Starts an S3 server on loopback with one bucket. It takes about 16 s before it accepts writes. */
export async function startS3Server() {
  const program = await weedProgram();
  const folder = mkdtempSync(path.join(tmpdir(), 'spellsweep-s3-'));
  const ports: string[] = [];
  // Below the ports that the system hands out, so that a restart finds them free.
  const first = 10_000 + (process.pid % 1000) * 10;
  for (const part of ['master', 'volume', 'filer', 's3']) {
    const free = () => getPort({ host: '127.0.0.1', port: portNumbers(first, 30_000) });
    ports.push(`-${part}.port.grpc=${await free()}`, `-${part}.port=${await free()}`);
  }
  const env = {
    AWS_ENDPOINT_URL: `http://127.0.0.1:${ports.at(-1)!.split('=')[1]}`,
    AWS_ACCESS_KEY_ID: CREDENTIALS.accessKeyId,
    AWS_SECRET_ACCESS_KEY: CREDENTIALS.secretAccessKey,
    AWS_REGION: 'us-east-1',
  };
  const args = [
    ...[
      'server',
      `-dir=${folder}`,
      '-ip=127.0.0.1',
      '-ip.bind=127.0.0.1',
      '-s3',
      '-s3.port.iceberg=0',
      ...ports,
    ],
    ...['-master.telemetry=false', '-master.peers=none', '-master.volumeSizeLimitMB=128', '-volume.max=0'],
  ];
  const client = new S3Client({
    endpoint: env.AWS_ENDPOINT_URL,
    region: env.AWS_REGION,
    credentials: CREDENTIALS,
    forcePathStyle: true,
  });
  const succeeds = (command) => client.send(command).then(Boolean, () => false);
  const writable = () => succeeds(new PutObjectCommand({ Bucket: BUCKET, Key: 'ready', Body: 'ready' }));
  let server = startProgram(program, args, { env });
  await until('the S3 server makes a bucket', () => succeeds(new CreateBucketCommand({ Bucket: BUCKET })));
  await until('the S3 server takes writes', writable);
  return {
    env,
    client,
    /** Kills it as kill -9 would, and starts it again on its data. */
    async crash() {
      await server.stop();
      server = startProgram(program, args, { env });
      await until('the S3 server takes writes again', writable);
    },
    async stop() {
      await server.stop();
      rmSync(folder, { recursive: true, force: true });
    },
  };
}
