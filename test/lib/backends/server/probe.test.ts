import { expect, test } from 'vitest';
import { echoesOfTokens } from '../../../../lib/backends/server/completions.js';
import { findDialect } from '../../../../lib/backends/server/dialects.js';
import { findListing } from '../../../../lib/backends/server/listing.js';
import { isSameModel, takeFingerprint, TOLERANCE } from '../../../../lib/backends/server/probe.js';
import { madeUpLogprobs } from '../../../support/model-server.js';
import { connected, inChoices } from './support.js';

const WORDS = ['<s>', 'The', ' night', ' train', ' left', ' late', ',', ' and', ' why', '?'];
const PROBE = { tokens: [...WORDS.keys()], words: WORDS.slice(1) };

async function probe(settings) {
  const { connection } = await connected(settings);
  const dialect = await findDialect(connection, 'lab/model', PROBE.tokens);
  const ask = echoesOfTokens(connection, 'lab/model', dialect === 'batches');
  return { dialect, ...(await takeFingerprint(connection, ask, PROBE)) };
}

const ifBatch =
  (reply) =>
  ({ body }, due) =>
    Array.isArray(body.prompt?.[0]) ? reply(due) : undefined;
const times = (count, reply) => () => (count-- > 0 ? reply : undefined);

test.each<any>([
  ['vLLM', { wordOf: (token) => WORDS[token] ?? '.' }, 'batches'],
  ['SGLang', { style: 'sglang', wordOf: (token) => WORDS[token]?.replace(' ', 'Ġ') ?? '.' }, 'batches'],
  ['a server that spells ids', {}, 'batches'],
  ['one that writes no token', { fault: inChoices(({ token_logprobs }) => token_logprobs.pop()) }, 'batches'],
  ['one that fails twice', { fault: times(2, { status: 500 }) }, 'batches'],
  ['one that refuses lists', { fault: ifBatch(() => ({ status: 400 })) }, 'single'],
  ['one that fails on lists', { fault: ifBatch(() => ({ status: 500 })) }, 'single'],
  [
    'one that answers the first of a list',
    { fault: ifBatch((due) => void due.body.choices.pop()) },
    'single',
  ],
])('the probe accepts %s', async (_, settings, dialect) => {
  expect(await probe(settings)).toMatchObject({ dialect, logprobs: madeUpLogprobs(PROBE.tokens), noise: 0 });
});

const everyPost =
  (reply) =>
  ({ url }) =>
    url.endsWith('completions') ? reply : undefined;
const addStart = ({ token_logprobs, tokens }) => [token_logprobs.splice(1, 0, -3), tokens.unshift('<s>')];
const addStartOnly = (logprobs) => [addStart(logprobs), logprobs.token_logprobs.pop(), logprobs.tokens.pop()];

test.each<any>([
  ["llama.cpp's own server", { style: 'llama.cpp' }, /ignores `echo`.*vLLM, SGLang or llama-cpp-python/],
  [
    'no log-probabilities',
    { fault: (_, due) => due.body.choices?.forEach((choice) => (choice.logprobs = null)) },
    'ignores `echo`',
  ],
  [
    "only the new token's",
    { fault: inChoices((logprobs) => (logprobs.token_logprobs = [-1])) },
    'ignores `echo`',
  ],
  [
    'a refusal of echo',
    { fault: everyPost({ status: 500, body: { error: { message: 'Only no echo is supported' } } }) },
    /"Only no echo is supported".*vLLM/,
  ],
  ['zeros', { logprobsOf: (tokens) => tokens.slice(1).fill(0) }, 'gave every token the same'],
  ['an added start token', { fault: inChoices(addStart) }, 'as if it added a start token'],
  [
    'one that only the words show',
    { wordOf: (token) => WORDS[token] ?? '.', fault: inChoices(addStartOnly) },
    'shifts the tokens',
  ],
  ['another tokenizer', { wordOf: (token) => WORDS.at(-token) ?? '.' }, "Its tokenizer is not this model's"],
  ['a web page', { fault: () => ({ body: '<html>' }) }, "didn't answer in JSON"],
  ['a wrong path', { fault: () => ({ status: 404 }) }, 'most end in /v1'],
])('the probe refuses %s', async (_, settings, message) => {
  await expect(probe(settings)).rejects.toThrow(message);
});

test("a server's own noise is not taken for another model", async () => {
  let calls = 0;
  const noisy = (weights) => ({
    logprobsOf: (tokens) => madeUpLogprobs(tokens, weights).map((value) => value + 0.02 * Math.sin(calls++)),
  });
  const tuned = { logprobsOf: (tokens) => madeUpLogprobs(tokens).map((value) => value - 0.01) };
  const isSame = async (a, b) => isSameModel(await probe(a), await probe(b), TOLERANCE.betweenRuns);
  expect(await isSame(noisy('a'), noisy('a'))).toBe(true);
  expect(await isSame(noisy('a'), {})).toBe(true);
  expect(await isSame(noisy('a'), noisy('b'))).toBe(false);
  expect(await isSame({}, tuned)).toBe(false);
});

const HUB = { id: 'lab/model' };
const FOLDER = { id: './step-9', folder: '/work/step-9' };
const listing = async (model, models, settings = {}) =>
  findListing((await connected({ models, ...settings })).connection, model);

test.each<any>([
  [HUB, [{ id: 'x' }, { id: 'lab/model', max_model_len: 4096 }], { name: 'lab/model', positions: 4096 }],
  [HUB, [{ id: 'x' }, { id: 'alias', root: 'lab/model' }], { name: 'alias' }],
  [HUB, [{ id: 'x' }, { id: '/models/Model.gguf' }], { name: '/models/Model.gguf' }],
  [{ ...HUB, servedName: 'alias' }, [{ id: 'alias' }], { name: 'alias' }],
  [{ ...HUB, servedName: 'b' }, [{ id: 'lab/model' }, { id: 'b', root: 'lab/other' }], { name: 'b' }],
  [
    FOLDER,
    [
      { id: 'base', max_model_len: 99 },
      { id: 'lora', root: '/work/step-9', parent: 'base' },
    ],
    { name: 'lora', base: 'base', positions: 99 },
  ],
  [FOLDER, [{ id: '/mnt/step-8/' }, { id: '/mnt/step-9/' }], { name: '/mnt/step-9/' }],
])('%j is found in %j', async (model, models, expected) => {
  expect(await listing(model, models)).toEqual(expected);
});

test.each<any>([
  [HUB, [{ id: 'lab/model-8B' }]],
  [HUB, [{ id: 'alias' }]],
  [HUB, [{ id: 'alias', root: '/models/other' }]],
  [HUB, [{ id: 'alias', root: 'lab/other' }]],
  [HUB, [{ id: 'a' }, { id: 'b' }]],
  [{ ...HUB, servedName: 'typo' }, [{ id: 'lab/model' }]],
  [FOLDER, [{ id: '/work/step-8' }]],
  [FOLDER, [{ id: 'lab/model' }]],
])('%j is not taken for any of %j', async (model, models) => {
  await expect(listing(model, models)).rejects.toThrow(`It serves "${models[0].id}"`);
});

test.each<any>([
  [{ id: 'lab/model', root: 'lab/model-AWQ' }, {}, 'lab/model-AWQ'],
  [{ id: 'other/model' }, {}, 'other/model'],
  [
    { id: 'lab/model', root: 'lab/model' },
    { style: 'sglang', info: { model_path: 'lab/tuned' } },
    'lab/tuned',
  ],
])('%j is another Hub model, unless servedName vouches for it', async (entry, settings, source) => {
  await expect(listing(HUB, [entry], settings)).rejects.toThrow(`serves ${source} as "${entry.id}"`);
  expect(await listing({ ...HUB, servedName: entry.id }, [entry], settings)).toEqual({ name: entry.id });
});

test('without a list, the id is the name only where the server refuses other names', async () => {
  const strict = { fault: ({ body }) => (body.model === HUB.id ? undefined : { status: 404 }) };
  expect(await listing(HUB, undefined, strict)).toEqual({ name: HUB.id });
  await expect(listing(HUB, undefined)).rejects.toThrow('answers to any name');
  expect(await listing({ ...HUB, servedName: 'x' }, undefined)).toEqual({ name: 'x' });
});

test.each([undefined, 'tuned', 'llama:8b:tuned'])(
  "SGLang's adapter is asked for after a colon: %s",
  async (servedName) => {
    const models = [{ id: 'llama:8b' }, { id: 'tuned', root: FOLDER.folder, parent: 'llama:8b' }];
    const { connection } = await connected({ style: 'sglang', models });
    const { name } = await findListing(connection, { ...FOLDER, servedName });
    const [{ logprobs }] = await echoesOfTokens(connection, name, true)([PROBE.tokens]);
    expect(logprobs).toEqual(madeUpLogprobs(PROBE.tokens, 'tuned'));
  },
);

test.each<any>([
  [{ max_req_input_len: 4090 }, { positions: 4096, longestPrompt: 4089 }],
  [{ max_req_input_len: 994 }, { positions: 1000, longestPrompt: 993 }],
  [undefined, { positions: 4096, longestPrompt: 4089 }],
])("SGLang's limit is its real one: %j", async (info, limits) => {
  const models = [{ id: HUB.id, max_model_len: 4096 }];
  expect(await listing(HUB, models, { style: 'sglang', info })).toEqual({ name: HUB.id, ...limits });
});

test('the token that a server writes is not taken for one that it cut off', async () => {
  const info = { max_req_input_len: PROBE.tokens.length - 1, allow_auto_truncate: true };
  const { connection } = await connected({ style: 'sglang', info });
  await expect(echoesOfTokens(connection, HUB.id, true)([PROBE.tokens])).rejects.toThrow(
    'cut a prompt short',
  );
});
