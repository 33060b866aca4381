import { readFileSync } from 'node:fs';
import { ExplainedError, messageOf } from '../../errors.js';
import { hashBytes } from '../../hash.js';
import type { Log } from '../../log.js';
import { packagePath } from '../../paths.js';
import { findInstalled, installOnce } from '../../processes/cache.js';
import { buildEnvironment, namedPython, pythonIn } from '../../processes/python.js';

const REQUIREMENTS = packagePath('engine/requirements.txt');

const ON_A_MAC =
  'PyTorch has builds only for Apple silicon with macOS 14 or later. On another Mac, set TEMPORAL_ADDRESS to a fleet.';

export function environmentName(): string {
  return `python-${hashBytes(readFileSync(REQUIREMENTS)).slice(0, 12)}`;
}

/** The engine's Python, if it needs no building. */
export async function existingPython(): Promise<string | undefined> {
  const named = await namedPython('SPELLSWEEP_PYTHON');
  if (named) return named;
  const folder = await findInstalled(environmentName());
  return folder && pythonIn(folder);
}

/** The engine's Python: the one that SPELLSWEEP_PYTHON names, or the pinned environment, built on first use. */
export async function enginePython(log: Log): Promise<string> {
  const build = async (folder: string): Promise<void> => {
    log.info(
      `Building the Python environment in ${folder}. This happens once: a few minutes, and up to 6 GB.`,
    );
    await buildEnvironment(folder, REQUIREMENTS, log).catch((error: unknown) => {
      throw process.platform === 'darwin' ? new ExplainedError(`${messageOf(error)}\n${ON_A_MAC}`) : error;
    });
  };
  return (await existingPython()) ?? pythonIn(await installOnce(environmentName(), log, build));
}
