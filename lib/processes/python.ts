import { execFile } from 'node:child_process';
import path from 'node:path';
import { promisify } from 'node:util';
import which from 'which';
import { InputError } from '../errors.js';
import type { Log } from '../log.js';
import { runProgram } from './programs.js';

const PYTHON_NAMES = ['python3', 'python3.14', 'python3.13', 'python3.12', 'python3.11'];
const INSTALL_STEP = /^(Downloading|Installing|Prepared|Installed|Bytecode)/;

export function pythonIn(folder: string): string {
  return path.join(folder, 'bin', 'python');
}

export async function systemPython(): Promise<string> {
  for (const name of PYTHON_NAMES) {
    const suitable = await promisify(execFile)(name, [
      '-c',
      'import sys; sys.exit(sys.version_info < (3, 11))',
    ]).then(
      () => true,
      () => false,
    );
    if (suitable) return name;
  }
  throw new InputError(
    'Found no Python 3.11 or later. Install one, or install uv, or set SPELLSWEEP_PYTHON.',
  );
}

/** Builds a virtual environment from the user's configured package index, and gives its Python. */
export async function buildEnvironment(folder: string, requirements: string, log: Log): Promise<string> {
  const python = pythonIn(folder);
  const onLine = (line: string): void => {
    // The steps show a person that the wait goes on. In a log they are only noise.
    if (process.stderr.isTTY && INSTALL_STEP.test(line.trim())) log.info(`  ${line.trim().slice(0, 100)}`);
  };
  if (await which('uv', { nothrow: true })) {
    await runProgram('uv', ['venv', '--no-project', '--python', '>=3.11', folder]);
    await runProgram('uv', ['pip', 'install', '--python', python, '--compile-bytecode', '-r', requirements], {
      onLine,
    });
  } else {
    await runProgram(await systemPython(), ['-m', 'venv', folder]);
    await runProgram(python, ['-m', 'pip', 'install', '--no-input', '-r', requirements], { onLine });
  }
  return python;
}

/** The Python that an environment variable names, if it is set. */
export async function namedPython(variable: string): Promise<string | undefined> {
  const named = process.env[variable];
  if (!named) return undefined;
  const found = await which(named, { nothrow: true });
  if (found) return path.resolve(found);
  throw new InputError(`${variable} names ${named}, which is not a program. Correct it or unset it.`);
}
