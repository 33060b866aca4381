import { setTimeout as sleep } from 'node:timers/promises';
import type { Log } from '../../log.js';

const FIRST_PAUSE_MS = 250;
const LONGEST_PAUSE_MS = 30_000;
const REMINDER_MS = 60_000;

/** Holds back all of a worker's requests to one server, while that is down or limits their rate. */
export class Outage {
  private until = 0;
  private pauses = 0;
  private toldAt = -Infinity;
  private told = false;

  constructor(
    private readonly endpoint: string,
    private readonly log: Log,
  ) {}

  /** Resolves when a request may go out. */
  async over(signal: AbortSignal): Promise<void> {
    while (Date.now() < this.until)
      await sleep(Math.min(this.until - Date.now(), REMINDER_MS), undefined, { signal });
  }

  /** `askedMs` is the pause that the server asked for. */
  extend(note: string, askedMs = 0): void {
    const now = Date.now();
    // The requests that were in flight fail together, and count once.
    const pause = now < this.until ? 0 : Math.min(FIRST_PAUSE_MS * 2 ** this.pauses++, LONGEST_PAUSE_MS);
    this.until = Math.max(this.until, now + Math.max(pause, askedMs));
    if (now - this.toldAt < REMINDER_MS) return;
    this.log.warn(note);
    this.toldAt = now;
    this.told = true;
  }

  end(): void {
    // The answer to an earlier request says nothing about a pause that is still running.
    if (Date.now() < this.until) return;
    if (this.told) this.log.info(`${this.endpoint} answers again.`);
    this.told = false;
    this.pauses = 0;
  }
}
