import { afterEach, expect, test, vi } from 'vitest';
import { keyFor } from '../../../../lib/backends/server/keys.js';
import { redact } from '../../../../lib/log.js';
import { until } from '../../../support/cli.js';
import { connected } from './support.js';

afterEach(() => void vi.unstubAllEnvs());

function setKey(key, address) {
  vi.stubEnv('SPELLSWEEP_SERVER_KEY', key);
  vi.stubEnv('SPELLSWEEP_SERVER_URL', address);
}

test.each([
  ['https://a.test/v1/completions', 'one'],
  ['https://a.test/extras/tokenize', 'one'],
  ['http://b.test:8000/v1/models', 'one'],
  ['https://a.test/lab/v1/models', 'two'],
  ['https://c.test/lab/v1/models', 'two'],
  ['http://a.test/v1/models', undefined],
  ['https://a.test:8443/v1/models', undefined],
  ['https://a.test.other.test/v1/models', undefined],
  ['https://other.test/https://a.test/v1/models', undefined],
  ['http://b.test:800/v1/models', undefined],
  ['https://c.test/lab2/v1/models', undefined],
  ['https://c.test/lab/../v1/models', undefined],
])('the key for %s is %s', (address, expected) => {
  const env = {
    SPELLSWEEP_SERVER_KEY: 'one\n',
    SPELLSWEEP_SERVER_URL: 'https://A.test:443/v1/, http://b.test:8000',
    SPELLSWEEP_SERVER_KEY_LAB: 'two',
    SPELLSWEEP_SERVER_URL_LAB: 'https://a.test/lab/v1 https://c.test/lab',
    SPELLSWEEP_SERVER_KEY_NOWHERE: 'three',
    OPENAI_API_KEY: 'four',
  };
  expect(keyFor(new URL(address), env)?.value).toBe(expected);
});

test('a bad key or address in the environment is named, and not shown', () => {
  const url = new URL('https://a.test/v1/models');
  expect(() => keyFor(url, { SPELLSWEEP_SERVER_KEY: 'a b', SPELLSWEEP_SERVER_URL: url.origin })).toThrow(
    /^SPELLSWEEP_SERVER_KEY holds a space/,
  );
  expect(() => keyFor(url, { SPELLSWEEP_SERVER_KEY: 'a', SPELLSWEEP_SERVER_URL: 'gpu7:8000' })).toThrow(
    'SPELLSWEEP_SERVER_URL must list web addresses',
  );
  vi.stubEnv('SPELLSWEEP_SERVER_KEY_LAB', 'a-long-secret');
  expect(redact('a-long-secret')).toBe('<SPELLSWEEP_SERVER_KEY_LAB>');
});

test('a key goes only to its own address, not after a redirect, and into no error', async () => {
  const [own, other] = [await connected({ key: 'k/1' }), await connected({ key: 'theirs' })];
  setKey('k/1', own.server.endpoint);
  expect(await own.connection.ask('models')).toMatchObject({ object: 'list' });
  await expect(other.connection.ask('models')).rejects.toThrow(/needs a key \(401\).*SPELLSWEEP_SERVER_URL/);

  own.server.fault = () => ({
    status: 307,
    headers: { location: `${other.server.endpoint}/models?key=k/1` },
  });
  await expect(own.connection.ask('models')).rejects.toThrow(
    `redirects to ${other.server.endpoint}/models, and`,
  );
  expect(other.server.requests.map(({ key }) => key)).toEqual([undefined]);

  own.server.fault = () => ({ status: 400, body: '{"message": "Bad: Bearer k\\/1"}' });
  await expect(own.connection.ask('models')).rejects.toThrow(
    'answered 400 "Bad: Bearer <SPELLSWEEP_SERVER_KEY>"',
  );
  own.server.fault = undefined;
  setKey('wrong', own.server.endpoint);
  await expect(own.connection.ask('models')).rejects.toThrow(
    /refused the key in SPELLSWEEP_SERVER_KEY \(401\)\. [^:]*$/,
  );
});

test.each([
  ['seconds', () => '1'],
  ['a date', () => new Date(Date.now() + 2000).toUTCString()],
])('a rate limit holds every request back for its Retry-After, in %s', async (_, retryAfter) => {
  const { server, connection, messages, waits } = await connected();
  server.fault = () =>
    server.requests.length === 1 ? { status: 429, headers: { 'retry-after': retryAfter() } } : undefined;
  const first = connection.ask('models');
  await until('the limit is met', () => waits.length > 0);
  await Promise.all([first, connection.ask('models')]);
  const [limited, ...later] = server.requests.map(({ time }) => time);
  expect(Math.min(...later) - limited).toBeGreaterThanOrEqual(1000);
  expect(messages).toEqual([
    expect.stringContaining('limits the rate of requests (429)'),
    `${server.endpoint} answers again.`,
  ]);
  expect(waits.at(-1)).toBeUndefined();
});

test('an outage is waited out, until the work is cancelled', async () => {
  const { server, connection, waits, cancel } = await connected();
  await server.stop();
  const asked = connection.ask('models');
  await until('it has failed twice', () => waits.length > 1);
  expect(waits[0]).toContain('is out of reach (ECONNREFUSED). Waiting for it');
  await server.restart();
  expect(await asked).toMatchObject({ object: 'list' });

  server.fault = () => ({ status: 503, headers: { 'retry-after': '3600' } });
  const waiting = connection.ask('models');
  await until('it waits', () => waits.at(-1)?.includes('503'));
  cancel.abort();
  await expect(waiting).rejects.toThrow('aborted');
});

test('without patience, a wrong address and a used-up quota are errors', async () => {
  const { server, connection } = await connected({}, { unreachable: 0 });
  server.fault = () => ({
    status: 429,
    body: { error: { message: 'No credit.', code: 'insufficient_quota' } },
  });
  await expect(connection.ask('models')).rejects.toThrow('answered 429 "No credit."');
  await server.stop();
  await expect(connection.ask('models')).rejects.toThrow(/is out of reach \(\w+\)\. Check the address/);
});
