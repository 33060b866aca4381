import { setTimeout as sleep } from 'node:timers/promises';
import type { Dispatcher, Headers, Response } from 'undici';
import { codeOf, messageOf } from '../../errors.js';
import { LIMITS } from '../../limits.js';

const SILENCE_SECONDS = 20;
const ATTEMPTS = 3;
const LONGEST_WAIT_SECONDS = 60;
const PROXY_VARIABLES = ['https_proxy', 'HTTPS_PROXY', 'http_proxy', 'HTTP_PROXY'];

/** A download that failed. Its message is a cause, to follow a colon, and never holds a credential. */
export class DownloadError extends Error {
  override name = 'DownloadError';
  constructor(
    message: string,
    readonly status?: number,
    /** Seconds after which another attempt may succeed. */
    readonly retryAfter?: number,
  ) {
    super(message);
  }
}

export interface Download {
  bytes: Buffer;
  status: number;
  headers: Headers;
}

/** `fetch` follows redirects, and drops the token at one that leaves the origin. */
export async function download(url: string, headers: Record<string, string> = {}): Promise<Download> {
  for (let attempt = 1; ; attempt++) {
    try {
      return await downloadOnce(url, headers);
    } catch (error) {
      const wait = error instanceof DownloadError ? error.retryAfter : undefined;
      if (wait === undefined || wait > LONGEST_WAIT_SECONDS || attempt === ATTEMPTS) throw error;
      await sleep(wait * 1000);
    }
  }
}

async function downloadOnce(url: string, headers: Record<string, string>): Promise<Download> {
  // Node's own fetch uses no proxy.
  const { fetch } = await import('undici');
  const dispatcher = await proxyAgent();
  const stop = new AbortController();
  const silence = setTimeout(
    () => stop.abort(new DownloadError(`no answer for ${SILENCE_SECONDS} s`)),
    SILENCE_SECONDS * 1000,
  );
  try {
    const response = await fetch(url, { headers, dispatcher, signal: stop.signal });
    if (!response.ok) throw refusal(response);
    // A sign-in page or a moved site answers 200 too, and must not be cached as data.
    if (response.headers.get('content-type')?.startsWith('text/html')) {
      throw new DownloadError('the server sent a web page instead of data');
    }
    const chunks = [];
    let size = 0;
    for await (const chunk of (response.body ?? []) as AsyncIterable<Uint8Array>) {
      silence.refresh();
      chunks.push(chunk);
      size += chunk.length;
      checkDownloadSize(size);
    }
    return { bytes: Buffer.concat(chunks), status: response.status, headers: response.headers };
  } catch (error) {
    throw error instanceof DownloadError ? error : networkFault(error);
  } finally {
    clearTimeout(silence);
    stop.abort();
    await dispatcher.destroy();
  }
}

/** Goes through the proxy in HTTPS_PROXY or HTTP_PROXY, except to the hosts in NO_PROXY. */
async function proxyAgent(): Promise<Dispatcher> {
  const { EnvHttpProxyAgent } = await import('undici');
  return new EnvHttpProxyAgent({ httpProxy: proxyIn('HTTP_PROXY'), httpsProxy: proxyIn('HTTPS_PROXY') });
}

function proxyIn(variable: string): string {
  const written = process.env[variable.toLowerCase()] || process.env[variable];
  if (!written) return '';
  // curl and Python take a bare host:port too.
  const address = written.includes('://') ? written : `http://${written}`;
  if (/^(https?|socks5):$/.test(URL.parse(address)?.protocol ?? '')) return address;
  throw new DownloadError(`${variable} is not a proxy's address, such as http://proxy:3128`);
}

export function checkDownloadSize(bytes: number): void {
  if (bytes > LIMITS.bytes) {
    throw new DownloadError(
      `it is over the limit of ${LIMITS.bytes / 2 ** 20} MiB, so only a part of it can be used`,
      413,
    );
  }
}

function refusal({ status, headers }: Response): DownloadError {
  const code = /^\w+$/.exec(headers.get('x-error-code') ?? '');
  const answer = `the server answered ${status}${code ? ` (${code[0]})` : ''}`;
  if (status !== 429) return new DownloadError(answer, status, status >= 500 ? 0.5 : undefined);
  const stated =
    /\bt=(\d+)/.exec(headers.get('ratelimit') ?? '') ?? /^(\d+)$/.exec(headers.get('retry-after') ?? '');
  const wait = stated ? Number(stated[1]) : 2;
  return new DownloadError(`${answer}, too many requests: try again in ${wait} s`, status, wait);
}

/** Only the cause is quoted: `fetch`'s own message repeats a malformed address or header, secrets and all. */
function networkFault(error: unknown): DownloadError {
  const cause = (error as Error).cause;
  if (!cause) return new DownloadError('the address or the token is malformed');
  const code = codeOf(cause);
  const wasCut = code === 'ECONNRESET' || code === 'UND_ERR_SOCKET';
  const proxy = PROXY_VARIABLES.find((variable) => process.env[variable]);
  return new DownloadError(
    `the connection failed (${code || messageOf(cause)})${proxy ? `, perhaps at the proxy in ${proxy}` : ''}`,
    undefined,
    wasCut ? 0.5 : undefined,
  );
}

/** An address without its password and query, either of which may be a secret. */
export function publicAddress(url: string): string {
  return url.replace(/\/\/[^/]*@/, '//').replace(/[?#].*/, '');
}
