import { readFileSync } from 'node:fs';
import { hashBytes } from '../../hash.js';
import type { Log } from '../../log.js';
import { packagePath } from '../../paths.js';
import { findInstalled, installOnce } from '../../processes/cache.js';
import { buildEnvironment, namedPython, pythonIn } from '../../processes/python.js';

const REQUIREMENTS = packagePath('engine/requirements.txt');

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
    await buildEnvironment(folder, REQUIREMENTS, log);
  };
  return (await existingPython()) ?? pythonIn(await installOnce(environmentName(), log, build));
}
