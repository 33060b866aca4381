import { readdir } from 'node:fs/promises';
import path from 'node:path';
import { ExplainedError, messageOf } from '../lib/errors.js';
import type { Log } from '../lib/log.js';
import { findInstalled, installOnce } from '../lib/processes/install-once.js';
import { condaProgram, existingProgram } from './conda-program.js';

const DOWNLOAD = 'temporal-download';
const CONDA = ['temporal', 'temporalio-cli'] as const;

/** The Temporal CLI, if it needs no installing. */
export async function existingTemporal(): Promise<string | undefined> {
  const downloaded = await findInstalled(DOWNLOAD);
  return downloaded ? programIn(downloaded) : existingProgram(...CONDA);
}

/** The Temporal CLI, which holds the dev server: from PATH, the cache folder, conda-forge or the SDK's download. */
export async function temporalProgram(log: Log): Promise<string> {
  return (
    (await existingTemporal()) ??
    (await condaProgram(...CONDA, log)) ??
    programIn(await installOnce(DOWNLOAD, log, (empty) => download(empty, log)))
  );
}

async function programIn(folder: string): Promise<string> {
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
