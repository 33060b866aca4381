import { execFileSync } from 'node:child_process';
import path from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { GetObjectCommand, ListObjectsV2Command } from '@aws-sdk/client-s3';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { packagePath } from '../../lib/paths.js';
import { cli, cliJson } from '../support/cli.js';
import { BUCKET, startS3Server } from '../support/s3-server.js';
import { ticketSweep } from '../support/tickets.js';
import { testModel, toolsPython } from '../support/tools.js';
import { workspace, writeFiles } from '../support/workspace.js';

const STORE = `s3://${BUCKET}/a team/é`;

let s3, cwd;
beforeAll(async () => {
  s3 = await startS3Server();
  cwd = workspace(ticketSweep([await testModel()], { shard: { prompts: 1 }, store: STORE }));
});
afterAll(() => s3?.stop());

test('two different runs at once on one S3 store succeed, and pyarrow reads their shards', async () => {
  const options = { cwd, env: s3.env };
  const [whole, part] = await Promise.all([
    cliJson(['run', 'sweep.yaml'], options),
    cliJson(['run', 'sweep.yaml', '--examples', '5'], options),
  ]);
  expect([whole.cells.total, part.cells.total]).toEqual([48, 20]);
  expect(await cliJson(['plan', 'sweep.yaml'], options)).toMatchObject({ cells: { stored: 48, missing: 0 } });
  const exported = await cliJson(['export', whole.run, '--level', 'cells', '--store', STORE], options);

  const { Contents } = await s3.client.send(
    new ListObjectsV2Command({ Bucket: BUCKET, Prefix: 'a team/é/v1/cells/' }),
  );
  const files: string[] = [];
  for (const { Key } of Contents) {
    const { Body } = await s3.client.send(new GetObjectCommand({ Bucket: BUCKET, Key }));
    writeFiles(cwd, { [path.basename(Key)]: await Body.transformToByteArray() });
    files.push(path.join(cwd, path.basename(Key)));
  }
  const shards = JSON.parse(
    String(execFileSync(await toolsPython(), [packagePath('test/reference/read_arrow.py'), ...files])),
  );
  for (const { metadata, rows } of shards) {
    expect(metadata).toMatchObject({ format: '1', device: 'cpu', torch: expect.any(String) });
    expect(new Set(rows.map(({ prompt }) => prompt)).size).toBe(1);
  }
  const stored = shards.flatMap(({ rows }) => rows);
  expect(exported).toHaveLength(48);
  for (const { context_logprob, context_tokens, label_logprobs } of exported) {
    const cell = { context_logprob, context_tokens, label_logprobs, label_merged: [false, false, false] };
    expect(stored).toContainEqual(expect.objectContaining({ ...cell, input_truncated: false }));
  }
});

test.each([
  ['bucket', ['--store', 's3://no-such-bucket/x'], {}, /no bucket "no-such-bucket"/],
  ['secret', [], { AWS_SECRET_ACCESS_KEY: 'a-wrong-secret-key' }, /refused access.*AWS_SECRET_ACCESS_KEY/],
  ['set-up', [], { AWS_ACCESS_KEY_ID: '', AWS_SECRET_ACCESS_KEY: '' }, /found no credentials/],
])('a wrong %s fails with the cause before anything starts', async (_, args, env, cause) => {
  const { code, stderr } = await cli(['run', 'sweep.yaml', ...args], { cwd, env: { ...s3.env, ...env } });
  expect({ code, stderr }).toEqual({ code: 2, stderr: expect.stringMatching(cause) });
  expect(stderr.trim().split('\n')).toHaveLength(1);
  expect(stderr).not.toContain('a-wrong-secret-key');
});

test('gc, again and again beside a run on S3, frees a removed run and takes nothing from the other', async () => {
  const store = ['--store', `s3://${BUCKET}/tidy`];
  const json = (...args) => cliJson([...args, ...store], { cwd, env: s3.env });
  const old = await json('run', 'sweep.yaml', '--models', await testModel('other'));
  await json('rm', old.run);
  let isRunning = true;
  const running = json('run', 'sweep.yaml').finally(() => (isRunning = false));
  let freed = 0;
  for (let isLast = false; !isLast; await sleep(1000)) {
    isLast = !isRunning;
    freed += (await json('gc', '--grace', '0')).files;
  }
  const { run, cells } = await running;
  expect(cells).toEqual({ total: 48, computed: 48, reused: 0 });
  expect(await json('export', run, '--level', 'cells')).toHaveLength(48);
  const { Contents } = await s3.client.send(
    new ListObjectsV2Command({ Bucket: BUCKET, Prefix: 'tidy/v1/cells/' }),
  );
  expect(Contents).toHaveLength(4);
  expect(freed).toBeGreaterThan(4);
});
