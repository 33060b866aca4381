import { createHash, randomBytes, timingSafeEqual } from 'node:crypto';
import { once } from 'node:events';
import { createServer, type IncomingMessage, type ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';
import { LOOPBACK, requireFree } from '../client/ports.js';
import { resolveStore } from '../lib/config/store-address.js';
import { InputError, messageOf } from '../lib/errors.js';
import { redact } from '../lib/log.js';
import { problemPage, renderView } from './layout.js';
import { Reader } from './reader.js';
import { route } from './routes.js';

/** Any port will do, for an SSH tunnel's sake. Another name could be a stranger's page that resolves to loopback. */
const OWN_HOST = /^(127\.0\.0\.1|localhost|\[::1\])(:\d+)?$/i;

const HEADERS = {
  'content-type': 'text/html; charset=utf-8',
  'cache-control': 'no-store',
  'x-content-type-options': 'nosniff',
  'x-frame-options': 'DENY',
  'referrer-policy': 'no-referrer',
};

export interface Dashboard {
  /** Without the token, and so fit for a log. */
  address: string;
  /** The address that lets a browser in. */
  link: string;
  stop(): Promise<void>;
}

/** Serves read-only pages over a store, on loopback. `flag` chose the port. */
export async function startDashboard(port: number, flag: string, store?: string): Promise<Dashboard> {
  const reader = new Reader(resolveStore(store));
  await requireFree({ host: LOOPBACK, port }, flag);
  const token = process.env.SPELLSWEEP_DASHBOARD_TOKEN || randomBytes(24).toString('hex');
  const server = createServer((request, response) => {
    void answer(request, reader, () => admits(request, response, token)).then(([status, html]) =>
      response.writeHead(status, HEADERS).end(html),
    );
  });
  await once(server.listen(port, LOOPBACK), 'listening');
  const address = `http://${LOOPBACK}:${(server.address() as AddressInfo).port}`;
  return {
    address,
    link: `${address}/?${new URLSearchParams({ token }).toString()}`,
    async stop() {
      server.close().closeAllConnections();
      await once(server, 'close');
    },
  };
}

const digest = (text: string): Buffer => createHash('sha256').update(text).digest();

/** Other users of a machine can reach loopback too. A token in the address sets a cookie, which serves the other pages. */
function admits({ headers, url = '' }: IncomingMessage, response: ServerResponse, token: string): boolean {
  // Cookies don't tell ports apart, so each token has its own.
  const [name, value] = ['name', 'value'].map((part) => digest(part + token).toString('hex'));
  const cookie = `spellsweep-${name.slice(0, 8)}=${value}`;
  const isRight = (given: string | null | undefined, right: string) =>
    timingSafeEqual(digest(given ?? ''), digest(right));
  if (isRight(new URLSearchParams(url.split('?')[1]).get('token'), token)) {
    response.setHeader('set-cookie', `${cookie}; Path=/; HttpOnly; SameSite=Lax`);
    return true;
  }
  const cookies = headers.cookie?.split(/; */) ?? [];
  return (
    cookies.some((own) => isRight(own, cookie)) ||
    isRight(/^(?:token|bearer) (.+)$/i.exec(headers.authorization ?? '')?.[1], token)
  );
}

async function answer(
  { headers, method, url = '/' }: IncomingMessage,
  reader: Reader,
  isAdmitted: () => boolean,
): Promise<[number, string]> {
  const problem = (status: number, text: string): [number, string] => [status, renderView(problemPage(text))];
  if (!OWN_HOST.test(headers.host ?? '')) return problem(403, 'Open this page as localhost or 127.0.0.1.');
  if (!isAdmitted())
    return problem(
      403,
      'This dashboard needs its token. Open the whole address that was printed when it started.',
    );
  if (method !== 'GET' && method !== 'HEAD') return problem(405, 'These pages are read-only.');
  try {
    const view = await route(new URL(`http://${LOOPBACK}${url}`), reader);
    return [200, typeof view === 'string' ? view : renderView(view)];
  } catch (error) {
    return problem(error instanceof InputError ? 404 : 500, redact(messageOf(error)));
  }
}
