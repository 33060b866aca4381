import { spawn, type ChildProcessWithoutNullStreams } from 'node:child_process';
import { createInterface } from 'node:readline';
import { ExplainedError, PermanentError } from '../../errors.js';
import { packagePath } from '../../paths.js';
import { ModelError } from '../backend.js';
import type { Operations } from './protocol.js';

/** The first four are given by failures.py. The last two say that the process ended by itself, or was told to. */
export type FailureKind = 'model' | 'memory' | 'transient' | 'permanent' | 'died' | 'stopped';

export class EngineError extends ExplainedError {
  override name = 'EngineError';
  constructor(
    readonly kind: FailureKind,
    message: string,
  ) {
    super(message);
  }
}

export interface ProcessOptions {
  allowRemoteCode?: boolean;
  env?: NodeJS.ProcessEnv;
}

/** Without an id, it only shows that the engine is making progress. */
interface Reply {
  id?: number;
  result?: unknown;
  error?: { kind: FailureKind; message: string };
}

interface Pending {
  op: keyof Operations;
  resolve(result: unknown): void;
  reject(error: Error): void;
}

/** The longest silence before the engine counts as hung. It speaks after every forward pass. */
function patienceSeconds(op: keyof Operations): number {
  return ['download', 'find_difference', 'stored_dtype', 'load', 'load_generator'].includes(op)
    ? Number(process.env.SPELLSWEEP_LOAD_SECONDS) || 7200
    : Number(process.env.SPELLSWEEP_STALL_SECONDS) || 600;
}

const QUIET_ENGINE = {
  HF_HUB_DISABLE_TELEMETRY: '1',
  HF_HUB_DISABLE_PROGRESS_BARS: '1',
  TRANSFORMERS_VERBOSITY: 'error',
  // Otherwise transformers asks the Hub to convert .bin checkpoints, such as OPT's, in the background.
  DISABLE_SAFETENSORS_CONVERSION: '1',
};

// Makes glibc reuse a pass's large buffers instead of mapping and faulting in fresh ones. A single malloc
// arena would save a few more page faults, but slows the tokenizer's threads.
const REUSE_BUFFERS = {
  MALLOC_MMAP_MAX_: '0',
  MALLOC_TRIM_THRESHOLD_: String(2 ** 30),
};

/** One Python process. It ends when its pipe closes. */
export class EngineProcess {
  private readonly child: ChildProcessWithoutNullStreams;
  private readonly pending = new Map<number, Pending>();
  private lastId = 0;
  private readonly closed: Promise<void>;
  private watchdog?: NodeJS.Timeout;
  private stderr = '';
  private death?: EngineError;

  constructor(python: string, options: ProcessOptions) {
    const args = ['-m', 'spellsweep_engine', ...(options.allowRemoteCode ? ['--allow-remote-code'] : [])];
    this.child = spawn(python, args, {
      // Its own process group: Ctrl-C is the owner's to handle.
      detached: true,
      env: { ...QUIET_ENGINE, ...REUSE_BUFFERS, ...process.env, ...options.env, PYTHONPATH: pythonPath() },
    });
    createInterface({ input: this.child.stdout }).on('line', (line) => this.receive(line));
    this.child.stderr.on(
      'data',
      (chunk: Buffer) => (this.stderr = (this.stderr + chunk.toString()).slice(-500)),
    );
    // A broken pipe is reported by the process's end.
    this.child.stdin.on('error', () => undefined);
    this.child.on('error', (error) => this.end(`could not start: ${error.message}`));
    this.closed = new Promise((resolve) =>
      this.child.on('close', (code, signal) => {
        this.end(`ended (${signal ?? `exit code ${code}`}). ${this.stderr.trim().split('\n').at(-1)}`);
        resolve();
      }),
    );
  }

  get alive(): boolean {
    return !this.death;
  }

  call<Op extends keyof Operations>(op: Op, args: Operations[Op]['args']): Promise<Operations[Op]['result']> {
    return new Promise((resolve, reject) => {
      if (this.death) return reject(this.death);
      const id = ++this.lastId;
      this.pending.set(id, { op, resolve, reject });
      if (this.pending.size === 1) this.watch();
      this.child.stdin.write(`${JSON.stringify({ id, op, args })}\n`);
    });
  }

  async close(): Promise<void> {
    this.end('was stopped.', 'stopped');
    await this.closed;
  }

  private receive(line: string): void {
    // A process that is killed while it writes leaves half a line.
    if (!line.endsWith('}')) return;
    const { id = 0, result, error } = JSON.parse(line) as Reply;
    if (error) this.pending.get(id)?.reject(new EngineError(error.kind, error.message));
    else this.pending.get(id)?.resolve(result);
    this.pending.delete(id);
    // A device error can poison every later call, so the next one gets a new process.
    if (error?.kind === 'transient') this.end(`failed: ${error.message}`, 'transient');
    this.watch();
  }

  private watch(): void {
    clearTimeout(this.watchdog);
    this.watchdog = undefined;
    if (this.pending.size === 0) return;
    const seconds = Math.max(...[...this.pending.values()].map(({ op }) => patienceSeconds(op)));
    const watchdog = setTimeout(() => {
      // It may be this process that stood still, with the engine's answers unread in the pipe.
      setImmediate(
        () => this.watchdog === watchdog && this.end(`made no progress for ${seconds} s and was killed.`),
      );
    }, seconds * 1000);
    this.watchdog = watchdog;
  }

  private end(how: string, kind: FailureKind = 'died'): void {
    this.death ??= new EngineError(kind, `The engine ${how}`.trim());
    clearTimeout(this.watchdog);
    this.child.kill('SIGKILL');
    for (const request of this.pending.values()) request.reject(this.death);
    this.pending.clear();
  }
}

function pythonPath(): string {
  return [packagePath('engine'), process.env.PYTHONPATH].filter(Boolean).join(':');
}

/** Names the model in a lasting fault that the engine met while using it. */
export function asModelError(id: string, error: unknown): unknown {
  if (!(error instanceof EngineError)) return error;
  if (error.kind === 'permanent') return new PermanentError(`The model ${id} failed: ${error.message}`);
  return error.kind === 'model' ? new ModelError(id, error.message) : error;
}
