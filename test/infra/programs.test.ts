import { execFileSync } from 'node:child_process';
import { createHash } from 'node:crypto';
import { once } from 'node:events';
import { chmodSync, mkdirSync, readFileSync, symlinkSync } from 'node:fs';
import { createServer } from 'node:http';
import path from 'node:path';
import { zipSync } from 'fflate';
import which from 'which';
import { afterAll, beforeAll, beforeEach, expect, test, vi } from 'vitest';
import { freePort } from '../../infra/dev-server.js';
import { existingTemporal, temporalProgram } from '../../infra/programs.js';
import { silentLog } from '../support/tools.js';
import { workspace } from '../support/workspace.js';

const SCRIPT = '#!/bin/sh\necho a stand-in\n';
const source = workspace({ temporal: SCRIPT, 'bin/temporal': SCRIPT });
for (const name of ['temporal', 'bin/temporal']) chmodSync(path.join(source, name), 0o755);
const tar = (...args) => execFileSync('tar', [...args], { cwd: source });

/** A Zstandard frame with one block that is stored as it is. */
function zstd(bytes) {
  const head = Buffer.from([0x28, 0xb5, 0x2f, 0xfd, 0x00, 0x38, 0, 0, 0]);
  head.writeUIntLE((bytes.length << 3) | 1, 6, 3);
  return Buffer.concat([head, bytes]);
}

const ARCHIVES = {
  '/cli.tar.gz': tar('-czf', '-', 'temporal'),
  '/cli.conda': zipSync({
    'info-cli.tar.zst': zstd(Buffer.of()),
    'pkg-cli.tar.zst': zstd(tar('-cf', '-', 'bin')),
  }),
};
let isCut, requests, origin;
const server = createServer(({ url }, response) => {
  requests++;
  const bytes = ARCHIVES[url!];
  if (!bytes) return void response.writeHead(404).end();
  response.writeHead(200, { 'content-length': bytes.length });
  if (isCut) response.write(bytes.subarray(0, 50), () => response.destroy());
  else response.end(bytes);
});

// Only what unpacking needs, so that a Temporal of this machine is not found.
const tools = path.join(source, 'tools');
mkdirSync(tools);
for (const name of ['tar', 'gzip']) symlinkSync(which.sync(name), path.join(tools, name));

beforeAll(async () => {
  const port = await freePort();
  await once(server.listen(port, '127.0.0.1'), 'listening');
  origin = `http://127.0.0.1:${port}`;
});
afterAll(() => void server.close());
beforeEach(() => {
  [isCut, requests] = [false, 0];
  vi.stubEnv('PATH', tools);
  vi.stubEnv('SPELLSWEEP_CACHE', workspace());
});

const buildOf = (name = '/cli.tar.gz', program = 'temporal') => ({
  address: origin + name,
  sha256: createHash('sha256').update(ARCHIVES[name]).digest('hex'),
  program,
});

test.each([
  ['/cli.tar.gz', 'temporal'],
  ['/cli.conda', 'bin/temporal'],
])('%s is downloaded once, and its program runs', async (name, inside) => {
  const program = await temporalProgram(silentLog, buildOf(name, inside));
  expect(execFileSync(program, { encoding: 'utf8' })).toBe('a stand-in\n');
  expect([await temporalProgram(silentLog, buildOf(name, inside)), requests]).toEqual([program, 1]);
});

test('a Temporal on PATH is taken as it is', async () => {
  vi.stubEnv('PATH', source);
  expect([await temporalProgram(silentLog, buildOf()), requests]).toEqual([path.join(source, 'temporal'), 0]);
});

test.each([
  ['another checksum', async () => ({ sha256: '0'.repeat(64) }), /checksum/],
  ['a download that is cut', async () => void (isCut = true), /connection failed/],
  ['a file that is gone', async () => ({ address: `${origin}/gone.tar.gz` }), /404/],
  ['no server', async () => ({ address: `http://127.0.0.1:${await freePort()}/cli.tar.gz` }), /ECONNREFUSED/],
])('with %s, nothing is installed, and the error says what to do', async (_, fault, cause) => {
  const error = await temporalProgram(silentLog, { ...buildOf(), ...(await fault()) }).catch((own) => own);
  expect(error.message).toMatch(cause);
  expect(error.message).toContain('`temporal` is on PATH');
  expect(await existingTemporal(buildOf())).toBeUndefined();
  isCut = false;
  expect(readFileSync(await temporalProgram(silentLog, buildOf()), 'utf8')).toBe(SCRIPT);
});
