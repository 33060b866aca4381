// The process that asks lm-evaluation-harness. It runs task files' Python, so only a user's own command starts it.
import { spawn } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { createInterface } from 'node:readline';
import { HARNESS_VERSION } from '../config/metrics.js';
import { ExplainedError, InputError, StoppedError } from '../errors.js';
import { hashBytes } from '../hash.js';
import { redact, type Log } from '../log.js';
import { packagePath } from '../paths.js';
import { cached, installOnce } from '../processes/cache.js';
import { buildEnvironment, namedPython, pythonIn } from '../processes/python.js';
import type { IndexEntry, Operations } from './protocol.js';

const REQUIREMENTS = packagePath('harness/requirements.txt');
const SCRIPT = packagePath('harness/bridge.py');
const KEPT_CHARACTERS = 2000;
const QUIET = {
  HF_UPDATE_DOWNLOAD_COUNTS: '0',
  HF_HUB_DISABLE_TELEMETRY: '1',
  HF_DATASETS_DISABLE_PROGRESS_BARS: '1',
  TQDM_DISABLE: '1',
  // So that a user's task folder stays as it is.
  PYTHONDONTWRITEBYTECODE: '1',
};

/** The harness failed on a request. The message is its own. */
export class HarnessError extends Error {}

/** Changes with all that decides what the bridge answers. */
export function bridgeIdentity(): string {
  return hashBytes(Buffer.concat([readFileSync(REQUIREMENTS), readFileSync(SCRIPT)]));
}

/** The Python that SPELLSWEEP_LM_EVAL_PYTHON names, or the pinned environment, built on first use. */
export async function harnessPython(log: Log): Promise<string> {
  const build = async (folder: string): Promise<void> => {
    log.info(`Installing lm-evaluation-harness ${HARNESS_VERSION} in ${folder}. This happens once.`);
    await buildEnvironment(folder, REQUIREMENTS, log);
  };
  const name = `lm-eval-${hashBytes(readFileSync(REQUIREMENTS)).slice(0, 12)}`;
  return (await namedPython('SPELLSWEEP_LM_EVAL_PYTHON')) ?? pythonIn(await installOnce(name, log, build));
}

export class Bridge {
  /** The harness's own tasks, groups and tags. */
  entries: IndexEntry[] = [];
  private readonly child;
  private readonly lines: AsyncIterator<string, undefined>;
  private readonly ended: Promise<unknown>;
  private printed = '';

  private constructor(
    python: string,
    private readonly signal?: AbortSignal,
  ) {
    this.child = spawn(python, [SCRIPT], {
      env: { ...process.env, ...QUIET },
      signal,
      killSignal: 'SIGKILL',
    });
    this.lines = createInterface({ input: this.child.stdout })[Symbol.asyncIterator]();
    this.ended = new Promise((resolve) => this.child.on('close', resolve).on('error', resolve));
    this.child.stderr.on(
      'data',
      (bytes: Buffer) => (this.printed = (this.printed + bytes.toString()).slice(-KEPT_CHARACTERS)),
    );
    // Its end shows as a reply that never comes.
    this.child.stdin.on('error', () => undefined);
  }

  static async start(log: Log, signal?: AbortSignal): Promise<Bridge> {
    const python = await harnessPython(log);
    const bridge = new Bridge(python, signal);
    try {
      const [{ version }] = await bridge.ask('use_index', { entries: [] });
      if (version !== HARNESS_VERSION)
        throw new InputError(`${python} has lm-eval ${version}. Install lm-eval==${HARNESS_VERSION} there.`);
      bridge.entries = await cached('lm-eval-index', [bridgeIdentity(), python], () =>
        bridge.ask('index', {}),
      );
      await bridge.ask('use_index', { entries: bridge.entries });
      return bridge;
    } catch (error) {
      await bridge.close();
      throw error;
    }
  }

  async ask<Op extends keyof Operations>(
    op: Op,
    args: Operations[Op]['args'],
  ): Promise<Operations[Op]['item'][]> {
    this.child.stdin.write(`${JSON.stringify({ op, args })}\n`);
    const items = [];
    for (;;) {
      const { value: line } = await this.lines.next();
      if (line === undefined) {
        await this.ended;
        if (this.signal?.aborted)
          throw new StoppedError('Stopped while reading the data. Nothing was changed.');
        const cause = redact(this.printed).trim().split('\n').at(-1) || 'it may have run out of memory';
        throw new ExplainedError(`lm-evaluation-harness stopped, in ${this.child.spawnfile}: ${cause}`);
      }
      const { item, error } = JSON.parse(line) as { item?: Operations[Op]['item']; error?: string };
      if (error !== undefined) throw new HarnessError(redact(error));
      if (!item) return items;
      items.push(item);
    }
  }

  async close(): Promise<void> {
    this.child.kill('SIGKILL');
    await this.ended;
  }
}
