import { onTestFinished, vi } from 'vitest';
import { packagePath } from '../../lib/paths.js';
import { sharedEngine } from './engine.js';

/** Makes the probe cheap, since it fills a pass. */
export const SMALL_PASSES = `
from spellsweep_engine import pass_size
pass_size.CPU_PASS_TOKENS = pass_size.GPU_PASS_TOKENS = 48`;

/** One engine for a file's tests, which first runs the Python in `setup`. A test may `patch` it while it runs. */
export function patchedEngine(setup) {
  vi.stubEnv('PYTHONPATH', packagePath('test/fixtures/engine-faults'));
  const shared = sharedEngine({
    PYTHONDONTWRITEBYTECODE: '1',
    ENGINE_FAULT: `
import sys, torch
from contextlib import ExitStack
from unittest.mock import patch
from spellsweep_engine.session import Session
sys.path.append(${JSON.stringify(packagePath('test/reference'))})
${setup}
patches = ExitStack()
def replace(owner, name, value):
    patches.enter_context(patch.object(owner, name, value))
def run_python(session, code):
    patches.close()
    names = {**globals(), "session": session}
    exec(code, names)
    return names.get("result")
Session.run_python = run_python`,
  });
  const run = async (code) => (await shared.engine.start()).call('run_python', { code });
  return {
    ...shared,
    /** Runs Python, and gives its `result`. What it does by `replace(owner, name, value)` lasts until the next patch. */
    patch(code) {
      onTestFinished(() => run(''));
      return run(code);
    },
  };
}
