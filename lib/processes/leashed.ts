import { spawn, type ChildProcessWithoutNullStreams } from 'node:child_process';
import { createInterface } from 'node:readline';
import { ExplainedError } from '../errors.js';
import { packagePath } from '../paths.js';

const KEPT_LINES = 12;

export interface Leashed {
  /** Settles with the exit code when the program has ended. */
  ended: Promise<number | null>;
  /** Its last lines of output. */
  output(): string;
  stop(): Promise<void>;
}

export interface LeashOptions {
  env?: NodeJS.ProcessEnv;
  onLine?: (line: string) => void;
}

/** Starts a program that ends with this process, even after `kill -9`. */
export function startLeashed(command: string, args: string[], options: LeashOptions = {}): Leashed {
  const child: ChildProcessWithoutNullStreams = spawn(
    process.execPath,
    [packagePath('dist/lib/processes/leash.js'), command, ...args],
    { detached: true, env: { ...process.env, ...options.env } },
  );
  const lines: string[] = [];
  for (const input of [child.stdout, child.stderr]) {
    createInterface({ input }).on('line', (line) => {
      if (lines.push(line) > KEPT_LINES) lines.shift();
      options.onLine?.(line);
    });
  }
  const ended = new Promise<number | null>((resolve) => child.on('close', resolve));
  return {
    ended,
    output: () => lines.join('\n'),
    async stop() {
      child.stdin.destroy();
      await ended;
    },
  };
}

/** Runs a program to its end, and throws with its last lines where it fails. */
export async function runLeashed(command: string, args: string[], options?: LeashOptions): Promise<void> {
  const program = startLeashed(command, args, options);
  if ((await program.ended) !== 0) {
    throw new ExplainedError(`${[command, ...args].join(' ')} failed:\n${program.output()}`);
  }
}
