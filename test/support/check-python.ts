// Runs ruff and mypy, installing them first if need be. With --fix, ruff rewrites the files.
import { execFileSync } from 'node:child_process';
import { toolsPython } from './tools.js';

const python = await toolsPython();
const fix = process.argv.includes('--fix');
const checks = [
  ['ruff', 'check', ...(fix ? ['--fix'] : [])],
  ['ruff', 'format', ...(fix ? [] : ['--check'])],
  ['mypy', '--config-file', 'engine/pyproject.toml', 'engine/spellsweep_engine', 'harness', 'bench/python'],
];
try {
  for (const check of checks) execFileSync(python, ['-m', ...check], { stdio: 'inherit' });
} catch {
  process.exit(1);
}
