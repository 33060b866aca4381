import { EventEmitter, once } from 'node:events';
import { BadReply } from './connection.js';

/** A server holds a row of logits for every token whose value it echoes. */
const REQUEST_TOKENS = 4096;

/**
 * All of a worker's requests for one served model. vLLM sets no memory aside for echoed values, so too many tokens
 * at once can end it, and every request in flight then fails alike.
 */
export class Traffic {
  /** The most tokens in flight. A longer text still goes, with no other. */
  private mostTokens = Infinity;
  private tokens = 0;
  /** The requests that want the server to themselves, or have it. */
  private lone = 0;
  private readonly events = new EventEmitter().setMaxListeners(0);
  /** The length of the longest text that the server has scored. */
  longestScored = 0;
  /** Set once a text is known to end the server, so that no other shard tries its like. */
  failure?: Error;

  /** The most tokens in a request with several texts. */
  get requestTokens(): number {
    return Math.min(REQUEST_TOKENS, this.mostTokens);
  }

  /** Ends the work of every shard with the first such error, and gives that. */
  fail(error: Error): Error {
    this.failure ??= error;
    this.events.emit('failure');
    return this.failure;
  }

  throwIfFailed(): void {
    if (this.failure) throw this.failure;
  }

  /** Rejects with that error, or when the signal ends the wait. Other shards may be waiting for the dead server. */
  async failed(signal: AbortSignal): Promise<never> {
    for (;;) {
      this.throwIfFailed();
      await once(this.events, 'failure', { signal });
    }
  }

  /** Runs a request once there is room for it. */
  async send<T>(
    { tokens, alone, signal }: { tokens: number; alone: boolean; signal: AbortSignal },
    request: () => Promise<T>,
  ): Promise<T> {
    this.lone += Number(alone);
    try {
      while (!this.hasRoom(tokens, alone)) await once(this.events, 'change', { signal });
      return await this.inFlight(tokens, alone, request);
    } finally {
      this.lone -= Number(alone);
      this.events.emit('change');
    }
  }

  private hasRoom(tokens: number, alone: boolean): boolean {
    if (alone) return this.tokens === 0;
    return this.lone === 0 && (this.tokens === 0 || this.tokens + tokens <= this.mostTokens);
  }

  private async inFlight<T>(tokens: number, alone: boolean, request: () => Promise<T>): Promise<T> {
    const allowed = this.mostTokens;
    this.tokens += tokens;
    try {
      return await request();
    } catch (error) {
      // The first of the requests that fail together sees all that was in flight.
      if (!alone && allowed === this.mostTokens && error instanceof BadReply && error.isCrash)
        this.mostTokens = Math.min(REQUEST_TOKENS, Math.ceil(this.tokens / 2));
      throw error;
    } finally {
      this.tokens -= tokens;
    }
  }
}
