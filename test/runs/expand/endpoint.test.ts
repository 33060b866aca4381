import { once } from 'node:events';
import { createServer } from 'node:http';
import { json } from 'node:stream/consumers';
import { afterEach, expect, onTestFinished, test, vi } from 'vitest';
import { paraphraserKeyFor } from '../../../lib/backends/server/keys.js';
import { askEndpoint } from '../../../runs/expand/endpoint.js';
import { PARAPHRASE_BRIEFING } from '../../../runs/expand/requests.js';

const KEY = 'sk-secret-4711';
const request = { text: 'Why? Paraphrase:', limit: 50 };
afterEach(() => vi.unstubAllEnvs());

const REPLY = { choices: [{ message: { content: 'How come?' } }] };
let models = 0;

/** A server that gives one answer, for the faults that a real one can't be made to show. */
function answering(status, body, key = KEY) {
  return serving(() => [status, body], key);
}

/** `answer` gives a status and a body, or deals with the response itself. */
async function serving(answer, key = KEY) {
  vi.stubEnv('OPENAI_API_KEY', key);
  const seen: any[] = [];
  const server = createServer(async (incoming, response) => {
    seen.push({
      url: incoming.url,
      authorization: incoming.headers.authorization,
      body: await json(incoming),
    });
    const [status, body] = answer(seen.at(-1).body, response) ?? [];
    if (!status) return;
    const type = typeof body === 'string' ? 'text/html' : 'application/json';
    response.writeHead(status, { 'content-type': type, 'retry-after-ms': '1' });
    response.end(typeof body === 'string' ? body : JSON.stringify(body));
  }).listen(0, '127.0.0.1');
  await once(server, 'listening');
  onTestFinished(() => void server.close());
  const model = {
    id: `writer-${++models}`,
    endpoint: `http://127.0.0.1:${(server.address() as any).port}/v1`,
  };
  vi.stubEnv('OPENAI_BASE_URL', model.endpoint);
  return { seen, server, ask: () => askEndpoint(model, request) };
}

test("sends the meta-prompt with the environment's key", async () => {
  const { ask, seen } = await answering(200, REPLY);
  expect(await ask()).toBe('How come?');
  expect(seen).toEqual([
    {
      url: '/v1/chat/completions',
      authorization: `Bearer ${KEY}`,
      body: {
        model: `writer-${models}`,
        messages: [...PARAPHRASE_BRIEFING, { role: 'user', content: request.text }],
        max_completion_tokens: 50,
      },
    },
  ]);
});

test.each([
  [
    401,
    { error: { message: `Incorrect key: ${KEY}` } },
    'InputError',
    /^(?!.*4711).*refused the key in OPENAI_API_KEY/,
  ],
  [404, { error: { message: 'No such model' } }, 'InputError', /404 No such model.*Check --paraphraser/],
  [429, { error: { message: 'No credit', code: 'insufficient_quota' } }, 'InputError', /No credit/],
  [200, '<html>Welcome</html>', 'InputError', /most end in \/v1/],
  [
    200,
    { choices: [{ message: { content: '' }, finish_reason: 'length' }] },
    'InputError',
    /doesn't reason first/,
  ],
  [429, { error: { message: 'Slow down' } }, 'ExplainedError', /Slow down/],
  [500, { error: { message: 'Oops' } }, 'ExplainedError', /Oops/],
  [503, { error: { message: 'Loading' } }, 'ExplainedError', /Loading/],
])('%i %j is an %s, and only the latter kind is tried again', async (status, body, name, message) => {
  const { ask } = await answering(status, body);
  await expect(ask()).rejects.toMatchObject({ name, message: expect.stringMatching(message) });
});

test('a key goes only to the addresses that its holder allows', async () => {
  const { ask, seen, server } = await answering(200, { choices: [{ message: { content: 'Which?' } }] });
  const address = `http://127.0.0.1:${(server.address() as any).port}/v1`;
  vi.stubEnv('OPENAI_CUSTOM_HEADERS', 'Authorization: secret');
  for (const allowed of ['', `${address}/other`, 'https://llm.example.org/v1']) {
    vi.stubEnv('OPENAI_BASE_URL', allowed);
    await ask();
  }
  vi.stubEnv('SPELLSWEEP_SERVER_KEY', 'of-this-server');
  vi.stubEnv('SPELLSWEEP_SERVER_URL', address);
  await ask();
  expect(seen.map(({ authorization }) => authorization)).toEqual([
    undefined,
    undefined,
    undefined,
    'Bearer of-this-server',
  ]);
  expect(
    paraphraserKeyFor(new URL('https://api.openai.com/v1/chat/completions'), { OPENAI_API_KEY: KEY })?.value,
  ).toBe(KEY);
  expect(
    paraphraserKeyFor(new URL('http://api.openai.com/v1/chat/completions'), { OPENAI_API_KEY: KEY }),
  ).toBeUndefined();
});

test('says when a key is missing', async () => {
  await expect((await answering(401, {}, '')).ask()).rejects.toThrow('needs a key in OPENAI_API_KEY');
});

test('names the cause where nothing listens', async () => {
  const { ask, server } = await answering(200, {});
  await once(server.close(), 'close');
  await expect(ask()).rejects.toMatchObject({
    name: 'InputError',
    message: expect.stringContaining('ECONNREFUSED'),
  });
});

test("a server that knows only max_tokens, as Mistral's does, is refused once", async () => {
  const forbidden = { detail: [{ type: 'extra_forbidden', loc: ['body', 'max_completion_tokens'] }] };
  const { ask, seen } = await serving((body) =>
    body.max_completion_tokens ? [422, forbidden] : [200, REPLY],
  );
  expect([await ask(), await ask()]).toEqual(['How come?', 'How come?']);
  expect(seen.map(({ body }) => body.max_tokens)).toEqual([undefined, 50, 50]);
});

test('a refusal for another reason is not blamed on max_tokens', async () => {
  const { ask } = await serving(({ max_tokens }) => [
    400,
    { error: { message: max_tokens ? 'Use max_completion_tokens instead' : 'Too long' } },
  ]);
  await expect(ask()).rejects.toThrow('Too long');
});

test.for([
  ['before the answer', (response) => response.destroy()],
  [
    'in the answer',
    (response) =>
      response.writeHead(200, { 'content-type': 'application/json' }).write('{', () => response.destroy()),
  ],
] as const)('a connection cut %s is tried again', async ([, cut]) => {
  const { ask } = await serving((_, response) => void cut(response));
  await expect(ask()).rejects.toMatchObject({
    name: 'ExplainedError',
    message: expect.stringContaining('reach'),
  });
});

test('a server that goes down after it has answered is waited for', async () => {
  const { ask, server } = await answering(200, REPLY);
  await ask();
  await once(server.close(), 'close');
  await expect(ask()).rejects.toMatchObject({ name: 'ExplainedError' });
});
