// Stand-ins on loopback for what only AWS does, which answer as its documentation says.
import { once } from 'node:events';
import { createServer } from 'node:http';
import { buffer } from 'node:stream/consumers';
import { afterEach, beforeEach, expect, onTestFinished, test, vi } from 'vitest';
import { describeFailure } from '../../../activities/guard.js';
import { Stores } from '../../../activities/stores.js';
import { gc } from '../../../client/cleanup.js';
import { distinct } from '../../../lib/lists.js';
import { S3Objects } from '../../../lib/store/s3-objects.js';
import { Store } from '../../../lib/store/store.js';

const BYTES = Buffer.from('first');
const KEYS = '<AccessKeyId>k</AccessKeyId><SecretAccessKey>s</SecretAccessKey><SessionToken>t</SessionToken>';

beforeEach(() => {
  for (const name of Object.keys(process.env))
    if (/^(AWS_(?!EC2_METADATA|SDK_JS)|TEMPORAL_)|_proxy$/i.test(name)) vi.stubEnv(name, undefined);
  vi.stubEnv('AWS_CONFIG_FILE', '/dev/null').stubEnv('AWS_SHARED_CREDENTIALS_FILE', '/dev/null');
  vi.stubEnv('AWS_ACCESS_KEY_ID', 'key').stubEnv('AWS_SECRET_ACCESS_KEY', 'secret');
});
afterEach(() => void vi.unstubAllEnvs().useRealTimers());

async function listen(handle) {
  const server = createServer(handle).listen(0, '127.0.0.1');
  await once(server, 'listening');
  onTestFinished(() => server.close().closeAllConnections());
  return { server, address: `http://127.0.0.1:${(server.address() as any).port}` };
}

const refusal = (status, code) => [status, `<Error><Code>${code}</Code></Error>`];

/** One bucket. `special` may answer a request in its place, with a status, a body and headers. */
async function bucket(special: (request, query: URLSearchParams) => any = () => undefined) {
  const stored = new Map<string, Buffer>();
  const list = (prefix, delimiter) => {
    const keys = [...stored.keys()].filter((key) => key.startsWith(prefix));
    const entries = keys.map((key) => {
      const end = delimiter ? key.indexOf('/', prefix.length) : -1;
      return end < 0
        ? `<Contents><Key>${key}</Key><Size>${stored.get(key)!.length}</Size></Contents>`
        : `<CommonPrefixes><Prefix>${key.slice(0, end + 1)}</Prefix></CommonPrefixes>`;
    });
    return [200, `<ListBucketResult>${distinct(entries).join('')}</ListBucketResult>`];
  };
  const usual = ({ method }, key, query, body) => {
    if (query.has('list-type')) return list(query.get('prefix'), query.get('delimiter'));
    if (method === 'GET') return stored.has(key) ? [200, stored.get(key)] : refusal(404, 'NoSuchKey');
    if (method === 'PUT') stored.set(key, body);
    else stored.delete(key);
    return [200];
  };
  const { address } = await listen(async (request, response) => {
    const { pathname, searchParams: query } = new URL(request.url, 'http://bucket');
    const [key, sent] = [pathname.split('/').filter(Boolean).slice(1).join('/'), await buffer(request)];
    const [status, body, headers] = special(request, query) ?? usual(request, key, query, sent);
    response.writeHead(status, headers).end(body);
  });
  vi.stubEnv('AWS_ENDPOINT_URL', address);
  return stored;
}

test('a write that meets a conflict is made again', async () => {
  let conflicts = 2;
  const stored = await bucket(() =>
    conflicts-- > 0 ? refusal(409, 'ConditionalRequestConflict') : undefined,
  );
  await new S3Objects('s3://sweeps/lab').putIfAbsent('a', BYTES);
  expect(stored.get('lab/a')).toEqual(BYTES);
});

test('requests go through HTTPS_PROXY, except to the hosts in NO_PROXY', async () => {
  const tunnels: string[] = [];
  const { server, address } = await listen(() => undefined);
  server.on('connect', ({ url }, socket) => {
    tunnels.push(url);
    socket.end('HTTP/1.1 502 Bad Gateway\r\n\r\n');
  });
  const target = (await listen(() => undefined)).address.replace('http://', '');
  vi.stubEnv('HTTPS_PROXY', address)
    .stubEnv('AWS_ENDPOINT_URL', `https://${target}`)
    .stubEnv('AWS_MAX_ATTEMPTS', '1');
  await expect(new S3Objects('s3://sweeps').get('a')).rejects.toThrow("Can't use the store");
  vi.stubEnv('NO_PROXY', '127.0.0.1');
  await expect(new S3Objects('s3://sweeps').get('a')).rejects.toThrow("Can't use the store");
  expect(tunnels).toEqual([target]);
});

test.each([
  ['says so', [200, '<VersioningConfiguration><Status>Enabled</Status></VersioningConfiguration>'], true],
  ['may not be asked', refusal(403, 'AccessDenied'), false],
])('gc claims no space in a versioned bucket that %s', async (_, versioning, dryRun) => {
  const stored = await bucket(({ method }, query) => {
    if (query.has('versioning')) return versioning;
    if (method === 'DELETE') return [204, '', { 'x-amz-delete-marker': 'true', 'x-amz-version-id': 'v2' }];
  });
  const store = await Store.openOrCreate('s3://sweeps');
  const { length } = stored.get(`v1/blobs/${await store.putBlob({ needed: false })}.json`)!;
  const collected = await gc({ store: store.location, grace: 0, dryRun });
  expect(collected).toMatchObject({ files: 1, bytes: 0, bytesInVersions: length });
});

test('a directory bucket is listed by whole folders, and is sent no MD5', async () => {
  await bucket(({ headers }, query) => {
    const expiry = `<Expiration>${new Date(Date.now() + 300_000).toISOString()}</Expiration>`;
    if (query.has('session'))
      return [200, `<CreateSessionResult><Credentials>${KEYS}${expiry}</Credentials></CreateSessionResult>`];
    if (headers['content-md5']) return refusal(501, 'NotImplemented');
    if (/[^/]$/.test(query.get('prefix') ?? '')) return refusal(400, 'InvalidRequest');
  });
  const { objects } = await Store.openOrCreate('s3://sweeps--usw2-az1--x-s3/lab');
  const keys = [
    'v1/runs/ab-1/spec.json',
    'v1/runs/ab-2/x/y.json',
    'v1/runs/ab.json',
    'v1/runs/b-1/spec.json',
  ];
  for (const key of keys) await objects.put(key, BYTES);
  expect((await objects.list('v1/runs/ab')).sort()).toEqual(keys.slice(0, 3));
});

test("a worker tries again where its role's service fails, and then keeps its credentials", async () => {
  await bucket();
  const { ref } = await Store.openOrCreate('s3://sweeps');
  vi.stubEnv('AWS_ACCESS_KEY_ID', undefined).stubEnv('AWS_SECRET_ACCESS_KEY', undefined);
  const stores = new Stores();
  expect(await stores.open(ref).catch(describeFailure)).toMatchObject({ nonRetryable: true });

  let [isUp, asked] = [false, 0];
  const role = { AccessKeyId: 'k', SecretAccessKey: 's', Token: 't', Expiration: '2099-01-01T00:00:00Z' };
  const { address } = await listen((_, response) => {
    asked += Number(isUp);
    response.writeHead(isUp ? 200 : 500).end(JSON.stringify(role));
  });
  vi.stubEnv('AWS_CONTAINER_CREDENTIALS_FULL_URI', address);
  expect(await stores.open(ref).catch(describeFailure)).toMatchObject({ nonRetryable: false });
  isUp = true;
  const first = await stores.open(ref);
  vi.useFakeTimers({ toFake: ['Date'], now: Date.now() + 61_000 });
  expect(await stores.open(ref)).not.toBe(first);
  expect(asked).toBe(1);
});
