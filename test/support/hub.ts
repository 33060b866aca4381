import { createHash } from 'node:crypto';
import { once } from 'node:events';
import { readdirSync, readFileSync } from 'node:fs';
import { createServer } from 'node:http';
import path from 'node:path';
import { afterAll } from 'vitest';

export const COMMIT = 'c0ffee'.padEnd(40, '0');

export function filesIn(folder) {
  return Object.fromEntries(readdirSync(folder).map((name) => [name, readFileSync(path.join(folder, name))]));
}

const digest = (content) => createHash('sha1').update(content).digest('hex');

/** Stands in for the Hub, to serve models that it doesn't have and to fail at will. */
export async function startHub() {
  const hub = {
    url: '',
    /** Each model's files by name. */
    models: {} as Record<string, Record<string, Buffer | string>>,
    /** The [status, error code] to answer for "model/file". */
    faults: {} as Record<string, [number, string?]>,
    downloads: [] as string[],
  };
  const server = createServer(({ method, url = '' }, response) => {
    const [, model, name] = /^(?:\/api\/models)?\/(lab\/[^/?]+)(?:\/resolve\/\w+\/(.+))?/.exec(url) ?? [];
    const files = hub.models[model] ?? {};
    response.setHeader('X-Repo-Commit', /\/resolve\/([0-9a-f]{40})\//.exec(url)?.[1] ?? COMMIT);
    if (!name) {
      const listing = Object.entries(files).map(([file, content]) => {
        return { type: 'file', path: file, size: content.length, oid: digest(content) };
      });
      const facts = { id: model, sha: COMMIT, siblings: listing.map((file) => ({ rfilename: file.path })) };
      const inFolder = /\/tree\/\w+\/\w/.test(url);
      return response.end(JSON.stringify(url.includes('/tree/') ? (inFolder ? [] : listing) : facts));
    }
    const [status, code = ''] =
      hub.faults[`${model}/${name}`] ?? (name in files ? [] : [404, 'EntryNotFound']);
    if (status) return response.writeHead(status, { 'X-Error-Code': code, 'Retry-After': '0' }).end();
    if (method === 'GET') hub.downloads.push(`${model}/${name}`);
    const content = Buffer.from(files[name]);
    response.writeHead(200, { ETag: `"${digest(content)}"`, 'Content-Length': content.length }).end(content);
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  afterAll(() => void server.close().closeAllConnections());
  hub.url = `http://127.0.0.1:${(server.address() as any).port}`;
  return hub;
}
