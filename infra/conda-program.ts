import path from 'node:path';
import which from 'which';
import type { Log } from '../lib/log.js';
import { findInstalled, installOnce } from '../lib/processes/install-once.js';
import { runLeashed } from '../lib/processes/leashed.js';

/** Finds a program on PATH or in the cache folder. */
export async function existingProgram(program: string, condaPackage: string): Promise<string | undefined> {
  const folder = await findInstalled(condaPackage);
  return (await which(program, { nothrow: true })) ?? (folder && path.join(folder, 'env', 'bin', program));
}

/** Finds a program, else installs it from conda-forge where micromamba exists. */
export async function condaProgram(
  program: string,
  condaPackage: string,
  log: Log,
): Promise<string | undefined> {
  const existing = await existingProgram(program, condaPackage);
  if (existing || !(await which('micromamba', { nothrow: true }))) return existing;
  await installOnce(condaPackage, log, async (empty) => {
    log.info(`Installing ${condaPackage} from conda-forge. This happens once.`);
    const where = ['--root-prefix', path.join(empty, 'root'), '--prefix', path.join(empty, 'env')];
    await runLeashed('micromamba', [
      'create',
      '--yes',
      '--quiet',
      ...where,
      '--override-channels',
      '-c',
      'conda-forge',
      condaPackage,
    ]);
  });
  return existingProgram(program, condaPackage);
}
