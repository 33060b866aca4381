// A command that runs a run itself says so in the store, again and again. Other commands, on any host, go by that.
import { randomUUID } from 'node:crypto';
import { setTimeout as sleep } from 'node:timers/promises';
import { StoppedError } from '../../lib/errors.js';
import { thisProcess } from '../../lib/pids.js';
import { recordKey } from '../../lib/store/keys.js';
import { stillHolds, type Holder, type Waiting } from '../../lib/store/leases.js';
import { unlessDamaged } from '../../lib/store/store.js';
import type { Failure, Run } from './run.js';

export const EXPIRY_MS = 120_000;
const RENEW_MS = 10_000;
/** How often the holder looks whether it has been cancelled or replaced. */
const LOOK_MS = 2000;
const TICK_MS = 1000;

export type RunAddress = Pick<Run, 'store' | 'id'>;

/** What only the process that runs a run knows of it. */
export interface Live {
  /** What it does, where that is not scoring: `starting`, `loading MODEL` or `writing its file`. */
  step?: string;
  rate?: { tokensPerSecond?: number; secondsLeft?: number; leastSecondsLeft?: number };
  failures?: Failure[];
  warnings?: string[];
}

export interface LeaseRecord extends Holder {
  id: string;
  live: Live;
}

const keyOf = ({ id }: RunAddress): string => recordKey(id, 'lease');

export function readLease(run: RunAddress): Promise<LeaseRecord | undefined> {
  return run.store.read<LeaseRecord>(keyOf(run)).catch(unlessDamaged);
}

/** Waits until no command holds a run, and says whether one did. */
export async function waitForHolder(run: RunAddress, { onWait, signal }: Waiting): Promise<boolean> {
  for (let attempt = 0; !signal?.aborted; attempt++) {
    const lease = await readLease(run);
    if (!lease || !stillHolds(lease, EXPIRY_MS)) return attempt > 0;
    if (attempt === 0) onWait?.(`${lease.pid}@${lease.host}`);
    await sleep(250);
  }
  throw new StoppedError('Stopped while waiting. Nothing was changed.');
}

export class RunLease {
  /** Aborts on the caller's signal, when the run is cancelled in the store, and when the lease is lost. */
  readonly signal: AbortSignal;
  /** Rejects once others may have taken the run for interrupted. Its records are then no longer ours to write. */
  readonly lost: Promise<never>;
  isLost = false;
  readonly live: Live;

  private readonly id = randomUUID();
  private readonly stopping = new AbortController();
  private readonly ended = new AbortController();
  private reject: (error: Error) => void = () => undefined;
  private renewed = { time: Date.now(), news: '' };
  private awake = Date.now();

  private constructor(
    private readonly run: Run,
    step: string,
    signal?: AbortSignal,
  ) {
    this.live = { step };
    this.signal = AbortSignal.any([this.stopping.signal, ...(signal ? [signal] : [])]);
    this.lost = new Promise((_, reject) => (this.reject = reject));
    this.lost.catch(() => undefined);
  }

  static async during<T>(
    run: Run,
    step: string,
    waiting: Waiting,
    work: (lease: RunLease) => Promise<T>,
  ): Promise<T> {
    await waitForHolder(run, waiting);
    const lease = new RunLease(run, step, waiting.signal);
    const before = await run.read('status').catch(unlessDamaged);
    await lease.renew();
    const ticks = setInterval(() => lease.noteAwake(), TICK_MS).unref();
    const keeping = lease.keep(before?.updatedAt);
    try {
      return await work(lease);
    } finally {
      clearInterval(ticks);
      lease.ended.abort();
      await keeping;
      // One that can't be removed expires.
      await lease.release().catch(() => undefined);
    }
  }

  /** `before` dates the status that an earlier start left. An outage is waited out, since the store then tells what others did. */
  private async keep(before?: string): Promise<void> {
    const { signal } = this.ended;
    while (await sleep(LOOK_MS, true, { signal, ref: false }).catch(() => false))
      await this.look(before).catch(() => undefined);
  }

  private async look(before?: string): Promise<void> {
    const isOurs = await this.isOurs();
    const status = await this.run.read('status').catch(unlessDamaged);
    this.noteAwake();
    if (!isOurs) this.lose('another command has taken it over, or removed it');
    if (this.isLost) return;
    if (status?.state === 'cancelled' && status.updatedAt !== before) this.stopping.abort();
    if (this.news !== this.renewed.news || Date.now() - this.renewed.time >= RENEW_MS) await this.renew();
  }

  private noteAwake(): void {
    const now = Date.now();
    if (now - this.awake > RENEW_MS && now - this.renewed.time >= EXPIRY_MS)
      this.lose('this command was held up for over two minutes');
    this.awake = now;
  }

  private lose(reason: string): void {
    const { run } = this;
    this.isLost = true;
    this.reject(
      new StoppedError(
        `The run ${run.id} was stopped, since ${reason}. Its finished shards are kept: ${run.command('resume')} goes on.`,
      ),
    );
    this.stopping.abort();
  }

  /** What others should learn at once. The rate changes all the time, and can wait. */
  private get news(): string {
    return JSON.stringify({ ...this.live, rate: Boolean(this.live.rate?.tokensPerSecond) });
  }

  private async renew(): Promise<void> {
    const now = new Date();
    const { id, live, news } = this;
    const record: LeaseRecord = { ...thisProcess(), id, renewedAt: now.toISOString(), live };
    await this.run.store.write(keyOf(this.run), record);
    this.renewed = { time: now.getTime(), news };
  }

  /** A damaged one is written again. */
  private isOurs(): Promise<boolean> {
    return this.run.store.read<LeaseRecord>(keyOf(this.run)).then(
      (stored) => stored?.id === this.id,
      (error: unknown) => unlessDamaged(error) ?? true,
    );
  }

  private async release(): Promise<void> {
    if (await this.isOurs()) await this.run.store.objects.remove(keyOf(this.run));
  }
}
