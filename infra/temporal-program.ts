import { readdir } from 'node:fs/promises';
import path from 'node:path';
import { ExplainedError, messageOf } from '../lib/errors.js';
import type { Log } from '../lib/log.js';
import { findInstalled, installOnce } from '../lib/processes/install-once.js';
import { condaProgram } from './conda-program.js';

const DOWNLOAD = 'temporal-download';

/** The Temporal CLI, which holds the dev server: from PATH, the cache folder, conda-forge or the SDK's download. */
export async function temporalProgram(log: Log): Promise<string> {
  const downloaded = await findInstalled(DOWNLOAD);
  const installed = downloaded ? undefined : await condaProgram('temporal', 'temporalio-cli', log);
  if (installed) return installed;
  const folder = downloaded ?? (await installOnce(DOWNLOAD, log, (empty) => download(empty, log)));
  return path.join(folder, (await readdir(folder)).find((name) => name.startsWith('temporal')) ?? 'temporal');
}

/** The SDK downloads only as part of starting a server. That one is stopped: it would outlive a killed owner. */
async function download(downloadDir: string, log: Log): Promise<void> {
  log.info('Downloading the Temporal CLI. This happens once.');
  const { TestWorkflowEnvironment } = await import('@temporalio/testing');
  try {
    const server = { executable: { type: 'cached-download', downloadDir } } as const;
    await (await TestWorkflowEnvironment.createLocal({ server })).teardown();
  } catch (error) {
    throw new ExplainedError(
      `Can't download the Temporal CLI (${messageOf(error)}). ` +
        'Put `temporal` or `micromamba` on PATH, or set TEMPORAL_ADDRESS to a server.',
    );
  }
}
