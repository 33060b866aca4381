import { once } from 'node:events';
import { createServer, type ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';
import { onTestFinished } from 'vitest';

export type Route = (response: ServerResponse) => unknown;

export const answer =
  (status: number, headers = {}, body: string | Buffer = ''): Route =>
  (response) =>
    response.writeHead(status, headers).end(body);

/** Stands in for the Hub, or another host of data sets, until the test ends. */
export async function serve() {
  const routes: Record<string, Route> = {};
  const tokens: (string | undefined)[] = [];
  const server = createServer((request, response) => {
    tokens.push(request.headers.authorization);
    (routes[request.url ?? ''] ?? answer(404, { 'x-error-code': 'EntryNotFound' }))(response);
  });
  onTestFinished(() => server.close().closeAllConnections());
  await once(server.listen(0, '127.0.0.1'), 'listening');
  return { server, routes, tokens, url: `http://127.0.0.1:${(server.address() as AddressInfo).port}` };
}

/** A file as the Hub serves it, whole or by a range of its bytes. */
export const hubFile =
  (bytes: Buffer): Route =>
  (response) =>
    response.req.headers.range
      ? answer(
          206,
          { etag: '"1"', 'content-range': `bytes 0-0/${bytes.length}` },
          bytes.subarray(0, 1),
        )(response)
      : answer(200, { etag: '"1"' }, bytes)(response);

export const treeAddress = (repo: string, revision = 'main') =>
  `/api/datasets/${repo}/tree/${encodeURIComponent(revision)}?recursive=true&expand=false`;

export const listing = (paths: string[], headers = {}) =>
  answer(200, headers, JSON.stringify(paths.map((path) => ({ type: 'file', path, size: 1 }))));
