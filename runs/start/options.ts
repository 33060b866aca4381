import type { Warn } from '../../lib/datasets/warnings.js';
import { wordWith, type KeyNamer } from '../../lib/errors.js';
import type { Log } from '../../lib/log.js';
import { Start } from '../../lib/store/leases.js';

export interface Progress {
  type: 'progress';
  /** In a race, `total` counts the rounds so far. */
  cells: { total: number; done: number };
  /** What `cells` counts, where that is something else. */
  unit?: 'generations';
  /** Absent until enough has been computed to tell. */
  tokensPerSecond?: number;
  /** In a race, this is the most: it holds if no prompt stops from here on. */
  secondsLeft?: number;
  /** While a race goes on: the most cells that it may need, and the time left if it ends with this round. */
  race?: { mostCells: number; leastSecondsLeft?: number };
}

export interface Message {
  type: 'message';
  level: 'info' | 'warning';
  text: string;
}

export type RunEvent = Progress | Message;

/** What every call that runs a workflow takes. */
export interface JobOptions {
  onEvent?: (event: RunEvent) => void;
  /** Stops a local run, and detaches from one on a Temporal server. Finished shards are kept either way. */
  signal?: AbortSignal;
  /** Lets a local run execute code that comes with a model. On a fleet each worker decides that. */
  allowRemoteCode?: boolean;
}

export function logOf({ onEvent }: JobOptions): Log {
  return {
    info: (text) => onEvent?.({ type: 'message', level: 'info', text }),
    warn: (text) => onEvent?.({ type: 'message', level: 'warning', text }),
  };
}

/** Passes on each warning about the data once. `key` names a config's key as the user knows it. */
export function warnerOf(options: JobOptions, key: KeyNamer = (name) => name): Warn {
  const told = new Set<string>();
  return (warning) => {
    const text = wordWith(key, [warning]);
    if (!told.has(text)) logOf(options).warn(text);
    told.add(text);
  };
}

export interface StoreOptions {
  /** A folder or an `s3://` address. Default: SPELLSWEEP_STORE, else `.spellsweep`. */
  store?: string;
}

/** Runs a command that starts work. It tells the user if it has to wait for `gc`. */
export function starting<T>(options: JobOptions, work: (start: Start) => Promise<T>): Promise<T> {
  const onWait = (holder: string): void => logOf(options).info(`Waiting for gc (${holder}) to finish.`);
  return Start.during({ onWait, signal: options.signal }, work);
}
