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
const listing = async (model, models, isAdapter = false) =>
  findListing((await connected({ models })).connection, model, isAdapter);

test.each<any>([
  [HUB, [{ id: 'x' }, { id: 'lab/model', max_model_len: 4096 }], { name: 'lab/model', positions: 4096 }],
  [HUB, [{ id: 'x' }, { id: 'alias', root: 'lab/model' }], { name: 'alias' }],
  [HUB, [{ id: 'x' }, { id: '/models/Model.gguf' }], { name: '/models/Model.gguf' }],
  [HUB, undefined, { name: 'lab/model' }],
  [
    HUB,
    [{ id: 'alias' }],
    { name: 'alias', doubt: expect.stringContaining('serves alias, which is taken to be lab/model') },
  ],
  [
    HUB,
    [{ id: 'lab/model', root: 'lab/model-AWQ' }],
    { name: 'lab/model', doubt: expect.stringContaining('lab/model-AWQ') },
  ],
  [{ ...HUB, servedName: 'b' }, [{ id: 'lab/model' }, { id: 'b', root: 'lab/other' }], { name: 'b' }],
  [
    FOLDER,
    [
      { id: 'base', max_model_len: 99 },
      { id: 'lora', root: '/work/step-9', parent: 'base' },
    ],
    { name: 'lora', positions: 99 },
  ],
  [FOLDER, [{ id: '/mnt/step-8/' }, { id: '/mnt/step-9/' }], { name: '/mnt/step-9/' }],
])('%j is found in %j', async (model, models, expected) => {
  expect(await listing(model, models)).toEqual(expected);
});

test.each<any>([
  [HUB, [{ id: 'lab/model-8B' }], false],
  [HUB, [{ id: 'alias', root: 'lab/other' }], false],
  [HUB, [{ id: 'a' }, { id: 'b' }], false],
  [{ ...HUB, servedName: 'typo' }, [{ id: 'lab/model' }], false],
  [FOLDER, [{ id: 'base' }], true],
])('%j is not taken for any of %j', async (model, models, isAdapter) => {
  await expect(listing(model, models, isAdapter)).rejects.toThrow(`It serves "${models[0].id}"`);
});
