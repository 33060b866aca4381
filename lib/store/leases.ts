import { randomUUID } from 'node:crypto';
import { setTimeout as sleep } from 'node:timers/promises';
import { ExplainedError, StoppedError } from '../errors.js';
import { isAlive, thisProcess, type ProcessName } from '../pids.js';
import { leaseKey, LEASES } from './keys.js';
import { Store, unlessDamaged } from './store.js';

const RENEW_MS = 15_000;
/** A holder gives its lease up after half of this, which leaves the rest for clocks that differ. */
const EXPIRY_MS = 180_000;

/** Commands that start work exclude `gc`, and it excludes them. Several of one side may hold leases at once. */
type Side = 'start' | 'gc';

export interface Holder extends ProcessName {
  renewedAt: string;
}

/** A holder that can be seen to have ended needn't be waited for. */
export function stillHolds(holder: Holder, expiryMs: number): boolean {
  return isAlive(holder) !== false && Date.now() - Date.parse(holder.renewedAt) < expiryMs;
}

export interface Waiting {
  onWait?: (holder: string) => void;
  signal?: AbortSignal;
}

/** Each side writes its own lease before it looks for the other's, so at least one of two sees the other. */
export class Lease {
  private readonly key: string;
  private renewed = 0;
  private renewal = Promise.resolve();
  private timer?: NodeJS.Timeout;

  private constructor(
    private readonly store: Store,
    side: Side,
  ) {
    this.key = leaseKey(`${side}-${randomUUID()}`);
  }

  static async take(store: Store, side: Side, { onWait, signal }: Waiting = {}): Promise<Lease> {
    for (let attempt = 0; !signal?.aborted; attempt++) {
      const lease = new Lease(store, side);
      await lease.write();
      const other = await livingHolder(store, side === 'gc' ? 'start' : 'gc');
      if (!other) {
        lease.timer = setInterval(() => lease.renew(), RENEW_MS).unref();
        return lease;
      }
      await lease.release();
      if (attempt === 0) onWait?.(`${other.pid}@${other.host}`);
      await sleep(250 + 1000 * Math.random());
    }
    throw new StoppedError('Stopped while waiting. Nothing was changed.');
  }

  /** Throws if others may have taken the holder for dead, as after its process was suspended. */
  check(): void {
    if (!this.isFresh) throw new ExplainedError('This command was held up for too long. Repeat it.');
  }

  /** One that can't be removed expires. */
  async release(): Promise<void> {
    clearInterval(this.timer);
    await this.renewal;
    await this.store.objects.remove(this.key).catch(() => undefined);
  }

  private get isFresh(): boolean {
    return Date.now() - this.renewed < EXPIRY_MS / 2;
  }

  private renew(): void {
    this.renewal = this.renewal.then(() => (this.isFresh ? this.write() : undefined)).catch(() => undefined);
  }

  private async write(): Promise<void> {
    const now = new Date();
    const holder: Holder = { ...thisProcess(), renewedAt: now.toISOString() };
    await this.store.write(this.key, holder);
    this.renewed = now.getTime();
  }
}

/** Removes the leases of killed commands on the way. */
async function livingHolder(store: Store, side: Side): Promise<Holder | undefined> {
  for (const key of await store.objects.list(LEASES + side)) {
    const holder = await store.read<Holder>(key).catch(unlessDamaged);
    if (holder && stillHolds(holder, EXPIRY_MS)) return holder;
    await store.objects.remove(key);
  }
  return undefined;
}

export type OpenStore = (location: string) => Promise<Store>;

/** From storing a job's first blob until the store says that the job needs it, this keeps `gc` away. */
export class Start {
  private readonly leases: Lease[] = [];

  private constructor(private readonly waiting: Waiting) {}

  static async during<T>(waiting: Waiting, work: (start: Start) => Promise<T>): Promise<T> {
    const start = new Start(waiting);
    try {
      const result = await work(start);
      await start.finish();
      return result;
    } finally {
      await start.end();
    }
  }

  /** Opens or creates a store, once no `gc` runs on it. */
  readonly open: OpenStore = async (location) => this.hold(await Store.openOrCreate(location));

  async hold(store: Store): Promise<Store> {
    this.leases.push(await Lease.take(store, 'start', this.waiting));
    return store;
  }

  /** Once the store says what the job needs. Throws if `gc` may have had its turn before that. */
  async finish(): Promise<void> {
    for (const lease of this.leases) lease.check();
    await this.end();
  }

  async end(): Promise<void> {
    await Promise.all(this.leases.splice(0).map((lease) => lease.release()));
  }
}
