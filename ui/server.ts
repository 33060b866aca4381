import { once } from 'node:events';
import { createServer, type IncomingMessage } from 'node:http';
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
  address: string;
  stop(): Promise<void>;
}

/** Serves read-only pages over a store, on loopback. `flag` chose the port. */
export async function startDashboard(port: number, flag: string, store?: string): Promise<Dashboard> {
  const reader = new Reader(resolveStore(store));
  await requireFree({ host: LOOPBACK, port }, flag);
  const server = createServer((request, response) => {
    void answer(request, reader).then(([status, html]) => response.writeHead(status, HEADERS).end(html));
  });
  await once(server.listen(port, LOOPBACK), 'listening');
  return {
    address: `http://${LOOPBACK}:${(server.address() as AddressInfo).port}`,
    async stop() {
      server.close().closeAllConnections();
      await once(server, 'close');
    },
  };
}

async function answer(
  { headers, method, url = '/' }: IncomingMessage,
  reader: Reader,
): Promise<[number, string]> {
  const problem = (status: number, text: string): [number, string] => [status, renderView(problemPage(text))];
  if (!OWN_HOST.test(headers.host ?? '')) return problem(403, 'Open this page as localhost or 127.0.0.1.');
  if (method !== 'GET' && method !== 'HEAD') return problem(405, 'These pages are read-only.');
  try {
    const view = await route(new URL(`http://${LOOPBACK}${url}`), reader);
    return [200, typeof view === 'string' ? view : renderView(view)];
  } catch (error) {
    return problem(error instanceof InputError ? 404 : 500, redact(messageOf(error)));
  }
}
