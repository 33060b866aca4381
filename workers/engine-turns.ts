import { setTimeout as sleep } from 'node:timers/promises';
import type { ActivityInterceptorsFactory } from '@temporalio/worker';

const CHECK_MS = 250;
/** A pool with more to do gets its next shard well within this time. */
const PAUSE_MS = 3000;
/** Long enough that loading weights stays a small part of the time, and far below a shard's deadline. */
const LONGEST_TURN_MS = 30 * 60_000;

/** Shares one engine between pools. A pool keeps it while it has work: otherwise each shard would load weights. */
export class EngineTurns {
  private holder?: { pool: string; since: number };
  /** When the engine was last given back; absent while it is in use. */
  private freeSince?: number = -Infinity;
  private readonly waiting = new Set<string>();

  /** Runs `work` when it is the pool's turn. Each pool asks for one thing at a time. */
  async take<T>(pool: string, wait: () => Promise<void>, work: () => Promise<T>): Promise<T> {
    this.waiting.add(pool);
    try {
      while (!this.isTurnOf(pool)) await wait();
    } finally {
      this.waiting.delete(pool);
    }
    if (this.holder?.pool !== pool) this.holder = { pool, since: Date.now() };
    this.freeSince = undefined;
    return work().finally(() => (this.freeSince = Date.now()));
  }

  private isTurnOf(pool: string): boolean {
    if (this.freeSince === undefined) return false;
    const overdue = !this.holder || Date.now() - this.holder.since > LONGEST_TURN_MS;
    if (!overdue && pool === this.holder?.pool) return true;
    const [longestWaiting] = this.waiting;
    return pool === longestWaiting && (overdue || Date.now() - this.freeSince > PAUSE_MS);
  }
}

export function takingTurns(turns: EngineTurns, pool: string): ActivityInterceptorsFactory {
  return (context) => {
    const wait = async (): Promise<void> => {
      context.heartbeat();
      await Promise.race([sleep(CHECK_MS), context.cancelled]);
    };
    return { inbound: { execute: (input, next) => turns.take(pool, wait, () => next(input)) } };
  };
}
