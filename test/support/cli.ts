import { spawn } from 'node:child_process';
import { setTimeout as sleep } from 'node:timers/promises';
import { packagePath } from '../../lib/paths.js';

/** The user's own servers, stores and keys must never be reached by a test. */
const OWN_SETTINGS = /^(TEMPORAL_|AWS_|OPENAI_|SPELLSWEEP_(STORE|WEBHOOK|SERVER))/;

export function cleanEnvironment(extra = {}) {
  return {
    ...Object.fromEntries(Object.entries(process.env).filter(([name]) => !OWN_SETTINGS.test(name))),
    AWS_EC2_METADATA_DISABLED: 'true',
    AWS_CONFIG_FILE: '/dev/null',
    AWS_SHARED_CREDENTIALS_FILE: '/dev/null',
    TEMPORAL_CONFIG_FILE: packagePath('test/no-such-profile.toml'),
    // Several small engines share the cores.
    OMP_NUM_THREADS: '1',
    ...extra,
  };
}

/** Starts the built command. `output` grows as it runs, and `ended` gives it with the exit code. */
export function startCli(args: string[], options: { cwd?: string; env?: object; main?: string } = {}) {
  const { cwd, env, main = packagePath('dist/cli/main.js') } = options;
  const child = spawn(process.execPath, [main, ...args], {
    cwd,
    env: cleanEnvironment(env),
    stdio: ['ignore', 'pipe', 'pipe'],
  });
  const output = { stdout: '', stderr: '' };
  child.stdout.setEncoding('utf8').on('data', (text) => (output.stdout += text));
  child.stderr.setEncoding('utf8').on('data', (text) => (output.stderr += text));
  const ended = new Promise<typeof output & { code: number | null }>((resolve) =>
    child.on('close', (code) => resolve({ code, ...output })),
  );
  const kill = (signal: NodeJS.Signals = 'SIGKILL') => {
    child.kill(signal);
    return ended;
  };
  return { child, output, ended, kill };
}

export function cli(args: string[], options?: Parameters<typeof startCli>[1]) {
  return startCli(args, options).ended;
}

/** Runs a command with --json, and throws with its stderr unless it succeeds. */
export async function cliJson(args: string[], options?: Parameters<typeof startCli>[1]) {
  const { code, stdout, stderr } = await cli([...args, '--json'], options);
  if (code !== 0) throw new Error(`spellsweep ${args.join(' ')} exited with ${code}:\n${stderr}`);
  return JSON.parse(stdout);
}

/** Waits until `check` gives something, and returns it. The limit only ends a test that hangs. */
export async function until(what: string, check: () => any, seconds = 180) {
  for (const deadline = Date.now() + seconds * 1000; Date.now() < deadline; await sleep(50)) {
    const found = await check();
    if (found) return found;
  }
  throw new Error(`Gave up waiting until ${what}.`);
}
