import { setTimeout as sleep } from 'node:timers/promises';
import type { Dispatcher } from 'undici';
import { codeOf, messageOf } from '../../errors.js';
import { redact } from '../../log.js';
import { ModelError } from '../backend.js';
import { keyFor, type Key } from './keys.js';
import type { Outage } from './outage.js';

/** With pauses that double, these tries take about six seconds. */
export const MOST_TRIES = 7;
const FIRST_PAUSE_MS = 100;
const LONGEST_QUOTE = 300;
/** The server, or a proxy before it, is there but can't answer now. */
const BUSY_STATUSES = [408, 429, 502, 503, 504];
/** How vLLM says that its engine has died, as it does when memory runs out. */
const CRASH = /EngineCore|EngineDead|Engine loop is not running|Background loop|out of memory/i;

/** In seconds: how long one answer may take, and how long to wait for a server that is out of reach, or busy. */
export interface Patience {
  answer: number;
  unreachable: number;
  busy: number;
}

export interface ConnectionOptions {
  /** The model's id, for errors. */
  id: string;
  endpoint: string;
  outage: Outage;
  patience: Patience;
  signal: AbortSignal;
  /** Hears why the work waits, and undefined when it goes on. */
  onWait?: (note?: string) => void;
  /** Throws `NoReply` in place of sending a request again, which might end the server again. */
  sendsOnce?: boolean;
}

/** An answer that holds no scores. Its message goes on from the server's address. */
export class BadReply extends Error {
  constructor(
    message: string,
    /** Absent where the server called it a success. */
    readonly status?: number,
  ) {
    super(message);
  }

  /** The server won't take the request, so that it is no use to repeat it. */
  get isRefusal(): boolean {
    return this.status !== undefined && this.status < 500;
  }

  /** The server says that it has stopped working. */
  get isCrash(): boolean {
    return this.status === 500 && CRASH.test(this.message);
  }
}

/** The connection failed, here or behind a proxy. */
export class NoReply extends BadReply {}

interface Reply {
  status: number;
  headers: Dispatcher.ResponseData['headers'];
  text: string;
}

let agent: Dispatcher | undefined;

/** The requests of one piece of work to a server. They wait out its outages and rate limits. */
export class Connection {
  private failingSince?: number;

  constructor(readonly options: ConnectionOptions) {}

  /** Gives the answer's JSON. `route` is relative to the endpoint. Without a body, it is a GET. */
  async ask(route: string, body?: object): Promise<unknown> {
    const { endpoint, outage, signal, onWait, sendsOnce } = this.options;
    const url = new URL(route, `${endpoint}/`);
    const key = keyFor(url);
    for (;;) {
      await outage.over(signal);
      const reply = await this.send(url, key, body).catch((error: unknown) => {
        signal.throwIfAborted();
        const cause = codeOf(error) ?? messageOf(error);
        if (sendsOnce) throw new NoReply(`gave no answer (${cause})`);
        this.wait('unreachable', `is out of reach (${cause})`);
      });
      if (!reply) continue;
      if (sendsOnce && reply.status === 502) throw new NoReply('gave no answer (502)');
      if (isBusy(reply)) {
        const what = reply.status === 429 ? 'limits the rate of requests' : "can't answer now";
        this.wait('busy', `${what} (${reply.status})`, retryAfterMs(reply));
        continue;
      }
      const json = this.read(reply, key);
      this.failingSince = undefined;
      outage.end();
      onWait?.();
      return json;
    }
  }

  /** Waits before the next try of a request that failed. It gives false after the last of `most`. */
  async mayRepeat(tries: number, most: number): Promise<boolean> {
    if (tries >= most) return false;
    await sleep(FIRST_PAUSE_MS * 2 ** (tries - 1), undefined, { signal: this.options.signal });
    return true;
  }

  /** Gives the last bad reply in place of throwing it. Unless that is a refusal, it may pass, and gets `most` tries. */
  async attempt<T>(work: () => Promise<T>, most: number): Promise<T | BadReply> {
    for (let tries = 1; ; tries++) {
      try {
        return await work();
      } catch (error) {
        if (!(error instanceof BadReply)) throw error;
        if (error.isRefusal || !(await this.mayRepeat(tries, most))) return error;
      }
    }
  }

  /** Holds the next requests back, or gives up where the patience has run out. */
  wait(kind: 'unreachable' | 'busy', problem: string, askedMs = 0): void {
    const { endpoint, outage, patience, onWait } = this.options;
    this.failingSince ??= Date.now();
    if (Date.now() + askedMs - this.failingSince >= patience[kind] * 1000) {
      const fix =
        kind === 'busy' ? 'Try again later.' : 'Check the address, and that the server has started.';
      throw this.unusable(`${problem}. ${fix}`);
    }
    const note = `${endpoint} ${problem}. Waiting for it: no finished work is lost.`;
    outage.extend(note, askedMs);
    onWait?.(note);
  }

  /** `problem` goes on from the server's address. */
  unusable(problem: string): ModelError {
    return new ModelError(this.options.id, `${this.options.endpoint} ${problem}`);
  }

  private async send(url: URL, key?: Key, body?: object): Promise<Reply> {
    // Unlike `fetch`, `request` follows no redirect, which could lead a key or a user's texts to another host.
    const { Agent, request } = await import('undici');
    const timeout = this.options.patience.answer * 1000;
    const response = await request(url, {
      method: body ? 'POST' : 'GET',
      headers: { 'content-type': body && 'application/json', authorization: key && `Bearer ${key.value}` },
      body: body && JSON.stringify(body),
      dispatcher: (agent ??= new Agent()),
      headersTimeout: timeout,
      bodyTimeout: timeout,
      signal: this.options.signal,
    });
    return { status: response.statusCode, headers: response.headers, text: await response.body.text() };
  }

  private read({ status, headers, text }: Reply, key?: Key): unknown {
    // These answers are not quoted, since servers repeat a key that they refuse, whole or in part.
    if (status === 401 || status === 403) {
      throw this.unusable(
        key
          ? `refused the key in ${key.variable} (${status}). Correct it where the model's worker runs.`
          : `needs a key (${status}). Where the model's worker runs, set SPELLSWEEP_SERVER_KEY to the key, and ` +
              'SPELLSWEEP_SERVER_URL to this address.',
      );
    }
    if (status >= 300 && status < 400) {
      const target = URL.parse(String(headers.location), this.options.endpoint);
      const where = quote(target ? target.origin + target.pathname : 'another address', key);
      throw this.unusable(
        `redirects to ${where}, and no redirect is followed. Name the server's own address.`,
      );
    }
    if (status >= 400) throw new BadReply(`answered ${status} "${quote(messageIn(text), key)}"`, status);
    try {
      return JSON.parse(text);
    } catch {
      // Python writes these values into JSON, which has none such.
      const notFinite = /[[,:]\s*(NaN|-?Infinity)\s*[\],}]/.exec(text);
      throw new BadReply(notFinite ? `gave ${notFinite[1]} as a log-probability` : "didn't answer in JSON");
    }
  }
}

function isBusy({ status, text }: Reply): boolean {
  return BUSY_STATUSES.includes(status) && !text.includes('insufficient_quota');
}

/** The header holds seconds or a date. */
function retryAfterMs({ headers }: Reply): number {
  const written = String(headers['retry-after']);
  return (/^[\d.]+$/.test(written) ? Number(written) * 1000 : Date.parse(written) - Date.now()) || 0;
}

/** The message of an error in the form of OpenAI, SGLang or FastAPI, and else the whole text. */
function messageIn(text: string): string {
  try {
    const body = JSON.parse(text) as { error?: { message?: unknown }; message?: unknown; detail?: unknown };
    const message = body.error?.message ?? body.message ?? body.detail ?? body;
    return typeof message === 'string' ? message : JSON.stringify(message);
  } catch {
    return text;
  }
}

/** The start of what a server said, on one line and without secrets. */
function quote(said: string, key?: Key): string {
  const safe = redact(key ? said.replaceAll(key.value, `<${key.variable}>`) : said);
  return safe
    .replace(/[\s\p{Cc}]+/gu, ' ')
    .trim()
    .slice(0, LONGEST_QUOTE);
}
