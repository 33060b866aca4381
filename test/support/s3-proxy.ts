import { once } from 'node:events';
import { createServer, request as send } from 'node:http';
import { buffer } from 'node:stream/consumers';
import { setTimeout as sleep } from 'node:timers/promises';

const UNAVAILABLE = '<Error><Code>ServiceUnavailable</Code><Message>Try again.</Message></Error>';
const SLOW_MS = 2000;

const refuse = (response) => response.writeHead(503, { 'content-type': 'application/xml' }).end(UNAVAILABLE);
const whole = (response, { status, headers, body }) => response.writeHead(status, headers).end(body);
const half = (response, { status, headers, body }, then?) =>
  response.writeHead(status, headers).write(body.subarray(0, body.length >> 1), then);

/** What can befall one request. `forward` has the real server carry it out. */
const MISHAPS = {
  refused: (response) => refuse(response),
  slow: async (response, forward) => whole(response, await sleep(SLOW_MS).then(forward)),
  unanswered: (response, forward) => forward().then(() => response.destroy()),
  cut: async (response, forward) => half(response, await forward(), () => response.destroy()),
  silent: async (response, forward) => half(response, await forward()),
};

/** Stands between clients and an S3 server, to spoil requests. `onChange` hears of each write and deletion. */
export async function startS3Proxy(endpoint, onChange) {
  let next: keyof typeof MISHAPS | undefined;
  let downUntil = 0;
  let unspoilt = 0;

  const server = createServer(async (request, response) => {
    const { method, url, headers } = request;
    const forward = async () => {
      const [answer] = await once(send(endpoint + url, { method, headers }).end(await sent), 'response');
      const body = await buffer(answer);
      const key = decodeURIComponent(url!.split('?')[0].split('/').slice(2).join('/'));
      if (method !== 'GET' && answer.statusCode < 300) await onChange(method, key);
      return { status: answer.statusCode, headers: answer.headers, body };
    };
    const sent = buffer(request);
    try {
      await sent;
      if (Date.now() < downUntil) return void refuse(response);
      // Only the answer to a GET has a body.
      const mishap = method === 'GET' || (next !== 'cut' && next !== 'silent') ? next : undefined;
      unspoilt = mishap ? 0 : unspoilt + 1;
      if (!mishap) return void whole(response, await forward());
      next = undefined;
      await MISHAPS[mishap](response, forward);
    } catch {
      response.destroy();
    }
  });
  // An idle connection that is closed would be a fault that no one planned.
  server.keepAliveTimeout = 0;
  await once(server.listen(0, '127.0.0.1'), 'listening');

  return {
    endpoint: `http://127.0.0.1:${(server.address() as any).port}`,
    /** How many requests have passed since the last mishap. */
    unspoilt: () => unspoilt,
    /** Spoils the next request that it can befall. Without a mishap, it takes that back. */
    spoil: (mishap?: keyof typeof MISHAPS) => void (next = mishap),
    isWaiting: () => next !== undefined,
    refuseAllFor: (milliseconds) => void (downUntil = Date.now() + milliseconds),
    stop: () => server.close().closeAllConnections(),
  };
}
