import { execFile } from 'node:child_process';
import { mkdtemp, writeFile } from 'node:fs/promises';
import path from 'node:path';
import { promisify } from 'node:util';
import { enginePython } from '../lib/backends/engine/python.js';
import type { Log } from '../lib/log.js';
import { packagePath } from '../lib/paths.js';

export const MODEL = 'distilbert/distilgpt2';
export const log: Log = { info: console.error, warn: console.error };

/** What a benchmark is given: a scratch folder, and the built-in tasks that it has data for. */
export interface Bench {
  folder: string;
  tasks: Record<string, { extends: string; data?: { file: string; unlabelled?: true }; prompts?: string }>;
}

export function show(measure: string, value: string): void {
  console.log(`${measure}: ${value}`);
}

export async function timed<T>(work: () => Promise<T>): Promise<{ seconds: number; value: T }> {
  const began = performance.now();
  const value = await work();
  return { seconds: (performance.now() - began) / 1000, value };
}

export async function output(program: string, args: string[], env: NodeJS.ProcessEnv = {}): Promise<string> {
  const options = { env: { ...process.env, ...env }, maxBuffer: 2 ** 30 };
  return (await promisify(execFile)(program, args, options)).stdout;
}

/** Runs the built command, and gives its time. Its CPU time and its peak memory leave out its children's. */
export async function spellsweep(
  args: string[],
  env?: NodeJS.ProcessEnv,
): Promise<{ seconds: number; cpuSeconds: number; megabytes: number; stdout: string }> {
  const peak =
    'data:text/javascript,process.on("exit",()=>process.stdout.write("\\0"+JSON.stringify(process.resourceUsage())))';
  const { seconds, value } = await timed(() =>
    output(process.execPath, ['--import', peak, packagePath('dist/cli/main.js'), ...args], env),
  );
  const [stdout, usage] = value.split('\0');
  const { maxRSS, userCPUTime, systemCPUTime } = JSON.parse(usage) as NodeJS.ResourceUsage;
  return { seconds, cpuSeconds: (userCPUTime + systemCPUTime) / 1e6, megabytes: maxRSS / 1024, stdout };
}

/** Writes a config that has a new store of its own. */
export async function writeConfig(bench: Bench, config: object): Promise<{ file: string; store: string }> {
  const folder = await mkdtemp(path.join(bench.folder, 'sweep-'));
  const [file, store] = [path.join(folder, 'bench.yaml'), path.join(folder, 'store')];
  await writeFile(file, JSON.stringify({ models: [MODEL], store, ...config }));
  return { file, store };
}

/** The settings that make a command use bench/python/idle_engine.py. */
export async function idleEngine(bench: Bench): Promise<NodeJS.ProcessEnv> {
  const launcher = path.join(bench.folder, 'idle-python');
  await writeFile(launcher, '#!/bin/sh\nexec "$REAL_PYTHON" "$IDLE_ENGINE"\n', { mode: 0o755 });
  const script = packagePath('bench/python/idle_engine.py');
  return { SPELLSWEEP_PYTHON: launcher, REAL_PYTHON: await enginePython(log), IDLE_ENGINE: script };
}
