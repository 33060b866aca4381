import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { json } from 'node:stream/consumers';

/** A webhook on loopback. `answer` gives the status for a post, or nothing to hang up. */
export async function startWebhook(answer: () => any) {
  const secret = `secret-${randomUUID()}`;
  const posts: any[] = [];
  const server = createServer(async (request, response) => {
    if (request.url !== `/${secret}`) return response.writeHead(404).end();
    posts.push(await json(request));
    const status = await answer();
    return status ? response.writeHead(status, { location: '/elsewhere' }).end() : response.destroy();
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const address = `http://127.0.0.1:${(server.address() as AddressInfo).port}/${secret}`;
  const stop = () => new Promise((resolve) => server.close(resolve).closeAllConnections());
  return { address, secret, posts, stop };
}
