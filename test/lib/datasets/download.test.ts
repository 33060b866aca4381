import { createHash } from 'node:crypto';
import { readdirSync, readFileSync, truncateSync, writeFileSync } from 'node:fs';
import { connect } from 'node:net';
import path from 'node:path';
import { pipeline } from 'node:stream';
import { afterEach, beforeEach, describe, expect, test, vi } from 'vitest';
import { readTable } from '../../../lib/datasets/read-table.js';
import { cachePath } from '../../../lib/paths.js';
import { answer, hubFile, listing, serve, treeAddress, type Route } from './server.js';
import { fixture, newFolder, refusal, resultsOf, sampleOf } from './support.js';

const TOKEN = 'made-up-token';
const SOURCE = { hub: 'acme/reviews', split: 'test' };
const USUAL = '/datasets/acme/reviews/resolve/main/data/test-00000-of-00001.parquet';
const FIRST = [
  ['Dull.', 'neg'],
  ['A joy.', 'pos'],
];
const BOTH = [...FIRST, ['Unseen.', undefined], ['Superb.', 'pos']];

const shard = (n: number) => hubFile(readFileSync(fixture(`shard-${n}.parquet`)));
const CONVERTED = 'refs/convert/parquet';
/** Two listings, and two requests for the file. */
const REQUESTS = 4;
const inTurn =
  (...routes: Route[]): Route =>
  (response) =>
    (routes.length > 1 ? routes.shift() : routes[0])?.(response);
const cached = () =>
  readdirSync(cachePath(), { recursive: true, encoding: 'utf8' }).filter((name) => name.includes('.'));

let hub: Awaited<ReturnType<typeof serve>>;
beforeEach(async () => {
  hub = await serve();
  hub.routes[treeAddress(SOURCE.hub)] = listing(['README.md', 'data/test-00000-of-00001.parquet']);
  for (const name of Object.keys(process.env)) {
    if (/^(HF_|HUGGING_FACE_)|_proxy$/i.test(name)) vi.stubEnv(name, undefined);
  }
  vi.stubEnv('HF_ENDPOINT', `${hub.url}/`)
    .stubEnv('HF_TOKEN', TOKEN)
    .stubEnv('SPELLSWEEP_CACHE', newFolder());
});
afterEach(() => {
  vi.unstubAllEnvs();
  vi.useRealTimers();
});

describe('the Hub', () => {
  test('a split is fetched, and the second run makes no request', async () => {
    hub.routes[USUAL] = shard(0);
    expect(await resultsOf(SOURCE)).toEqual(FIRST);
    expect((await sampleOf(SOURCE)).source).toBe('acme/reviews (test)');
    expect(hub.tokens).toEqual(Array(REQUESTS).fill(`Bearer ${TOKEN}`));
    const key = createHash('sha256')
      .update('{"hub":"acme/reviews","split":"test"}')
      .digest('hex')
      .slice(0, 32);
    expect(cached()).toEqual([path.join('datasets', 'v1', key, '00000.parquet')]);
  });

  test('the token follows a redirect on the Hub, but not one to another host', async () => {
    const cdn = await serve();
    hub.routes[USUAL] = answer(307, { location: '/renamed' });
    hub.routes['/renamed'] = answer(302, { location: `${cdn.url}/blob` });
    cdn.routes['/blob'] = shard(0);
    expect(await resultsOf(SOURCE)).toEqual(FIRST);
    expect(new Set(hub.tokens)).toEqual(new Set([`Bearer ${TOKEN}`]));
    expect(cdn.tokens).toEqual([undefined, undefined]);
  });

  test("the shards of the Hub's own conversion are joined in order", async () => {
    const files = ['en/test/0000.parquet', 'en/test/0001.parquet'];
    hub.routes[treeAddress(SOURCE.hub, CONVERTED)] = listing(files.toReversed());
    files.forEach(
      (file, n) =>
        (hub.routes[`/datasets/acme/reviews/resolve/${encodeURIComponent(CONVERTED)}/${file}`] = shard(n)),
    );
    expect(await resultsOf({ hub: SOURCE.hub })).toEqual(BOTH);
  });

  test('a next page on another host gets no token', async () => {
    const other = await serve();
    hub.routes[treeAddress(SOURCE.hub)] = listing([], { link: `<${other.url}/next>; rel="next"` });
    other.routes['/next'] = listing(['data/test-00000-of-00001.parquet']);
    hub.routes[USUAL] = shard(0);
    expect(await resultsOf(SOURCE)).toEqual(FIRST);
    expect(other.tokens).toEqual([undefined]);
  });

  test("a revision is read from the repository's tree, page by page", async () => {
    const files = ['en/test-00000-of-00002-ab.parquet', 'en/test-00001-of-00002-cd.parquet'];
    hub.routes[treeAddress(SOURCE.hub, 'refs/pr/1')] = listing(
      ['README.md', files[1], 'en/train-00000-of-00001.parquet'],
      { link: `<${hub.url}/page-2>; rel="next"` },
    );
    hub.routes['/page-2'] = listing([files[0]]);
    files.forEach(
      (file, n) => (hub.routes[`/datasets/acme/reviews/resolve/refs%2Fpr%2F1/${file}`] = shard(n)),
    );
    expect(await resultsOf({ ...SOURCE, config: 'en', revision: 'refs/pr/1' })).toEqual(BOTH);
  });

  test('a config or split that is unclear is answered with the choices', async () => {
    hub.routes[treeAddress(SOURCE.hub, CONVERTED)] = listing(
      ['de/train', 'en/train', 'en/validation'].map((split) => `${split}/0000.parquet`),
    );
    expect(await refusal(readTable(SOURCE))).toContain(
      'several configs. Set data.config to one of "de", "en"',
    );
    expect(await refusal(readTable({ ...SOURCE, config: 'en' }))).toMatch(
      /no split "test".*"train", "validation"/,
    );
  });

  test('a short rate limit and a server fault are waited out', async () => {
    hub.routes[USUAL] = inTurn(answer(429, { ratelimit: '"resolvers";r=0;t=0' }), answer(503), shard(0));
    expect(await resultsOf(SOURCE)).toEqual(FIRST);
  });

  test('two downloads at once both succeed', async () => {
    hub.routes[USUAL] = shard(0);
    expect(await Promise.all([resultsOf(SOURCE), resultsOf(SOURCE)])).toEqual([FIRST, FIRST]);
    expect(cached()).toHaveLength(1);
  });

  test('a damaged cache says what to delete', async () => {
    hub.routes[USUAL] = shard(0);
    await readTable(SOURCE);
    const file = cachePath(cached()[0]);
    truncateSync(file, 100);
    expect(await refusal(readTable(SOURCE))).toContain(`${path.dirname(file)}: delete that`);
  });
});

describe("the user's settings", () => {
  test('the token that `hf auth login` saved is used, unless HF_TOKEN has one', async () => {
    const home = newFolder();
    writeFileSync(path.join(home, 'token'), 'saved-token\n');
    hub.routes[USUAL] = shard(0);
    await readTable(SOURCE);
    vi.stubEnv('HF_HOME', home).stubEnv('HF_TOKEN', '').stubEnv('SPELLSWEEP_CACHE', newFolder());
    await readTable(SOURCE);
    vi.stubEnv('HF_HUB_DISABLE_IMPLICIT_TOKEN', '1').stubEnv('SPELLSWEEP_CACHE', newFolder());
    await readTable(SOURCE);
    expect([...new Set(hub.tokens)]).toEqual([`Bearer ${TOKEN}`, 'Bearer saved-token', undefined]);
  });

  test('HF_HUB_OFFLINE uses the cache, and makes no request', async () => {
    hub.routes[USUAL] = shard(0);
    vi.stubEnv('HF_HUB_OFFLINE', '0');
    await readTable(SOURCE);
    vi.stubEnv('HF_HUB_OFFLINE', 'True');
    expect(await resultsOf(SOURCE)).toEqual(FIRST);
    await expect(readTable({ ...SOURCE, split: 'train' })).rejects.toThrow(
      'not in the cache, and HF_HUB_OFFLINE',
    );
    expect(hub.tokens).toHaveLength(REQUESTS);
  });

  test('HF_HUB_OFFLINE leaves a url alone, which may be on the local network', async () => {
    hub.routes['/local.parquet'] = shard(0);
    vi.stubEnv('HF_HUB_OFFLINE', '1');
    expect(await resultsOf({ url: `${hub.url}/local.parquet` })).toEqual(FIRST);
  });

  /** A proxy that lets requests through to the Hub, or else refuses them. */
  async function startProxy(open: boolean) {
    const { server, url } = await serve();
    const tunnels: unknown[] = [];
    server.on('connect', (request, socket) => {
      tunnels.push(request.url);
      if (!open) return socket.end('HTTP/1.1 407 Sign in\r\n\r\n');
      socket.write('HTTP/1.1 200 OK\r\n\r\n');
      return pipeline(socket, connect(Number(new URL(hub.url).port), '127.0.0.1'), socket, () => undefined);
    });
    return { host: new URL(url).host, tunnels };
  }

  test('a download goes through the proxy, except to a host in NO_PROXY', async () => {
    const proxy = await startProxy(true);
    hub.routes[USUAL] = shard(0);
    vi.stubEnv('http_proxy', proxy.host);
    expect(await resultsOf(SOURCE)).toEqual(FIRST);
    vi.stubEnv('NO_PROXY', 'localhost,127.0.0.1').stubEnv('SPELLSWEEP_CACHE', newFolder());
    expect(await resultsOf(SOURCE)).toEqual(FIRST);
    expect(proxy.tunnels).toEqual(Array(REQUESTS).fill(new URL(hub.url).host));
  });

  test('a refusal by HTTPS_PROXY names it, and not its password', async () => {
    const proxy = await startProxy(false);
    vi.stubEnv('HTTPS_PROXY', `http://me:secret@${proxy.host}`).stubEnv(
      'HF_ENDPOINT',
      hub.url.replace('http', 'https'),
    );
    await expect(readTable(SOURCE)).rejects.toThrow(/^(?!.*secret).*the proxy in HTTPS_PROXY/);
    expect(proxy.tunnels).toEqual([new URL(hub.url).host]);
    vi.stubEnv('HTTPS_PROXY', 'http://me:secret@');
    await expect(readTable(SOURCE)).rejects.toThrow(/^(?!.*secret).*HTTPS_PROXY is not a proxy's address/);
  });
});

describe('a failed download', () => {
  const cutShort: Route = (response) =>
    response.writeHead(200, { 'content-length': 999 }).write('PAR1', () => response.destroy());

  test.each([
    ['set HF_TOKEN', answer(401, { 'x-error-code': 'GatedRepo' }), 1],
    ['try again in 280 s', answer(429, { ratelimit: '"resolvers";r=0;t=280' }), 1],
    ['too many requests', answer(429, { 'retry-after': '0' }), 3],
    ['answered 404', answer(404), 1],
    ['a web page', answer(200, { 'content-type': 'text/html' }, 'Sign in'), 1],
    ['no whole Parquet file', hubFile(Buffer.from('PAR1 and no more')), 2],
    ['an unknown form', answer(200), 1],
    ['the connection failed', cutShort, 3],
  ])('says %j and what to fetch, and caches nothing', async (cause, route, requests) => {
    hub.routes[USUAL] = route;
    const message = await readTable({ ...SOURCE, text: 'body' }).then(String, String);
    expect(message).toContain(cause);
    expect(message).toContain(`fetch a file from ${hub.url}/datasets/acme/reviews yourself`);
    expect(message).toContain('data: { "file": "FILE", "text": "body" }');
    expect(message).not.toContain(TOKEN);
    expect(hub.tokens).toHaveLength(2 + requests);
    expect(cached()).toEqual([]);
  });

  test('gives up on a silent server', async () => {
    vi.useFakeTimers({ toFake: ['setTimeout', 'clearTimeout'] });
    hub.routes[USUAL] = () => vi.advanceTimersByTime(20_000);
    await expect(readTable(SOURCE)).rejects.toThrow('no answer for 20 s');
  });

  test('does not repeat a malformed token', async () => {
    vi.stubEnv('HF_TOKEN', `${TOKEN}\nmore`);
    const message = await readTable(SOURCE).then(String, String);
    expect(message).toContain('the token is malformed');
    expect(message).not.toContain(TOKEN);
  });
});

describe('an address', () => {
  const csv = 'text,label\nDull.,neg\nA joy.,pos';

  test('is fetched once, with no token, and checked against its checksum', async () => {
    hub.routes['/a.csv?key=secret'] = answer(200, {}, csv);
    const source = {
      url: `${hub.url}/a.csv?key=secret`,
      sha256: createHash('sha256').update(csv).digest('hex'),
    };
    expect(await resultsOf(source)).toEqual(FIRST);
    expect((await sampleOf(source)).source).toBe('a.csv');
    expect(hub.tokens).toEqual([undefined]);

    const message = await readTable({ ...source, sha256: '0'.repeat(64) }).then(String, String);
    expect(message).toContain(`its SHA-256 is ${source.sha256}`);
    expect(message).not.toContain('secret');
  });
});
