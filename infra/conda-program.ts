import path from 'node:path';
import which from 'which';
import type { Log } from '../lib/log.js';
import { findInstalled, installOnce } from '../lib/processes/install-once.js';
import { runLeashed } from '../lib/processes/leashed.js';

/** Finds a program on PATH or in the cache folder, else installs it from conda-forge where micromamba exists. */
export async function condaProgram(
  program: string,
  condaPackage: string,
  log: Log,
): Promise<string | undefined> {
  const onPath = await which(program, { nothrow: true });
  if (onPath) return onPath;
  if (!(await findInstalled(condaPackage)) && !(await which('micromamba', { nothrow: true })))
    return undefined;
  const folder = await installOnce(condaPackage, log, async (empty) => {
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
  return path.join(folder, 'env', 'bin', program);
}
