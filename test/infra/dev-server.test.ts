import { writeFileSync } from 'node:fs';
import path from 'node:path';
import { expect, onTestFinished, test, vi } from 'vitest';
import { localTemporal, requireNamespace, withClient } from '../../client/temporal/connection.js';
import { startDevServer } from '../../infra/dev-server.js';
import { log } from '../support/tools.js';
import { workspace } from '../support/workspace.js';

test("a server answers on a port that the system can't hand to its inner services", async () => {
  const server = await startDevServer(log);
  onTestFinished(server.stop);
  await withClient(localTemporal(server.address), requireNamespace);
  expect(Number(server.address.split(':')[1])).toBeLessThan(32_768);
});

test('a server that crashes as it starts is reported with its last words', async () => {
  const folder = workspace();
  writeFileSync(path.join(folder, 'temporal'), '#!/bin/sh\necho out of memory\nexit 2\n', { mode: 0o755 });
  vi.stubEnv('PATH', `${folder}:${process.env.PATH}`);
  vi.stubEnv('SPELLSWEEP_CACHE', folder);
  await expect(startDevServer(log)).rejects.toThrow(/didn't start on port \d+:\nout of memory/);
});
