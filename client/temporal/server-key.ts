// The key of `serve` is a file that only its owner can read. This is how that owner's other commands find it.
import { mkdir, readFile, writeFile } from 'node:fs/promises';
import path from 'node:path';
import type { Client } from '@temporalio/client';
import { codeOf, InputError } from '../../lib/errors.js';
import { hashValue } from '../../lib/hash.js';
import { cachePath, unwritableCache } from '../../lib/paths.js';
import { isAlive, thisProcess, type ProcessName } from '../../lib/pids.js';
import { newKey } from '../../workers/sealing.js';

const ON_LOOPBACK = /^(?:127\.0\.0\.1|localhost|\[::1\])(?::(\d+))?$/i;
const USUAL_PORT = '7233';

type Service = Client['workflowService'];

/** What a private server says of its key. */
type Notice = { spellsweepKeyFile?: string; spellsweepKeyHash?: string };

/** The key in a server's folder, which is made on first use. */
export async function keyIn(folder: string): Promise<{ key: string; file: string }> {
  const file = path.join(folder, 'temporal.key');
  await writeFile(file, `${newKey()}\n`, { flag: 'wx', mode: 0o600, flush: true }).catch((error: unknown) => {
    if (codeOf(error) !== 'EEXIST') throw error;
  });
  const key = (await readFile(file, 'utf8')).trim();
  if (/^[\da-f]{64}$/.test(key)) return { key, file };
  throw new InputError(`${file} is damaged. Restore it, or name another folder with --dir.`);
}

/** Anyone can change what the server says, so the notice is also kept in the owner's cache. */
export async function announceKey(
  service: Service,
  port: number,
  { key, file }: { key: string; file: string },
): Promise<void> {
  const notice: Notice = { spellsweepKeyFile: file, spellsweepKeyHash: hashValue(key) };
  await mkdir(cachePath('servers'), { recursive: true })
    .then(() =>
      writeFile(cachePath('servers', String(port)), JSON.stringify({ ...thisProcess(), ...notice })),
    )
    .catch(unwritableCache);
  await service.updateNamespace({ namespace: 'default', updateInfo: { data: notice } });
}

/** The key that a server needs. Only `serve` has one, and it listens on loopback. */
export async function keyOf(service: Service, address = ''): Promise<string | undefined> {
  const match = ON_LOOPBACK.exec(address);
  if (!match) return undefined;
  const { spellsweepKeyFile: file, spellsweepKeyHash: hash } =
    (await ownNotice(match[1] ?? USUAL_PORT)) ?? (await serversNotice(service));
  if (!file) return undefined;
  const keys = [process.env.SPELLSWEEP_TEMPORAL_KEY, await readFile(file, 'utf8').catch(() => undefined)];
  const key = keys.map((written) => written?.trim()).find((own) => own && hashValue(own) === hash);
  if (key) return key;
  throw new InputError(
    `The server at ${address} is private to the user who started it. ` +
      `To use it as another user or from another machine, set SPELLSWEEP_TEMPORAL_KEY to what is in its ${file}.`,
  );
}

async function ownNotice(port: string): Promise<Notice | undefined> {
  const notice = await readFile(cachePath('servers', port), 'utf8')
    .then((text) => JSON.parse(text) as Notice & ProcessName)
    .catch(() => undefined);
  return notice && isAlive(notice) ? notice : undefined;
}

/** Another kind of server may have no such namespace, or not show it. */
async function serversNotice(service: Service): Promise<Notice> {
  const described = await service.describeNamespace({ namespace: 'default' }).catch(() => undefined);
  return described?.namespaceInfo?.data ?? {};
}
