import { cpSync } from 'node:fs';
import path from 'node:path';
import { afterAll, expect, onTestFinished, test } from 'vitest';
import { Servers } from '../../lib/backends/server/servers.js';
import { TokenTree } from '../../lib/backends/tokens/token-tree.js';
import { hashValue } from '../../lib/hash.js';
import { scorerOf } from '../../runs/spec/cells.js';
import { classification, sharedEngine, words } from '../support/engine.js';
import { madeUpLogprobs, startModelServer } from '../support/model-server.js';
import { classificationTexts, expectGridToMatch } from '../support/reference.js';
import { silentLog, testAdapter, testEncoderDecoder, testModel } from '../support/tools.js';
import { workspace } from '../support/workspace.js';

const { engine, load, plain } = sharedEngine();
const servers = new Servers({ log: silentLog });
afterAll(() => servers.close());

async function serverFor(folder, settings = {}) {
  const server = await startModelServer({ models: [{ id: folder }], ...settings });
  onTestFinished(async () => void (await server.stop()));
  return { server, model: { id: folder, folder, endpoint: server.endpoint, pool: 'default' } };
}

/** A folder with only these of the tiny model's files. */
async function copyOfTiny(...names) {
  const folder = workspace();
  for (const name of names) cpSync(path.join(await testModel(), name), path.join(folder, name));
  return folder;
}

test('token ids from a tokenizer alone give the scores of a plain computation, for each kind of task', async () => {
  const weights = await load('tiny');
  const logprobsOf = async (tokens) => {
    const text = new TokenTree();
    text.extend(TokenTree.ROOT, tokens);
    text.wantAll();
    return [...(await weights.scoreBy('alone', text.flatten())).logprobs];
  };
  const { model } = await serverFor(await copyOfTiny('tokenizer.json', 'tokenizer_config.json'), {
    logprobsOf,
  });
  const pin = await servers.pin(model);
  expect(pin).toMatchObject({ parameters: 0, server: { dialect: 'batches' } });

  const [inputs, prompts, labels] = [
    ['Rain <|endoftext|> fell. 🙂', 'one two three four five six seven eight nine ten a b c d e f'],
    ['What is it?', 'What now?'],
    ['news', 'old gossip'],
  ];
  const { grid } = await servers.score(pin, classification(inputs, prompts, labels, { maxInputTokens: 14 }));
  expectGridToMatch(
    grid,
    await plain('tiny', classificationTexts([inputs[0], inputs[1].slice(0, -4)], prompts, labels)),
  );
  expect([...grid.inputTruncated]).toEqual([0, 0, 1, 1]);

  const context = 'The opposite of hot is';
  const antonym = await servers.score(pin, words([['hot', 'cold']], ['The opposite of {word} is']));
  expectGridToMatch(antonym.grid, await plain('tiny', [{ context, labelled: [`${context} cold`] }]));

  const choice = await servers.score(pin, {
    frame: {
      kind: 'choice',
      maxInputTokens: 50,
      demonstrations: [{ input: 'Fire?', options: ['no', 'yes'], gold: 1, label: 'yes' }],
    },
    examples: [{ input: 'Ice?', options: ['hot', 'very cold', 'very'] }],
    prompts: [{ template: 'Q: {input}\nA:' }],
  });
  const asked = 'Q: Fire?\nA: yes\n\nQ: Ice?\nA:';
  const labelled = ['hot', 'very cold', 'very'].map((option) => `${asked} ${option}`);
  expectGridToMatch(choice.grid, await plain('tiny', [{ context: asked, labelled }]));
});

test("the server's limit holds, less the token that it writes", async () => {
  const folder = await copyOfTiny('config.json', 'tokenizer.json', 'tokenizer_config.json');
  const { server, model } = await serverFor(folder, { models: [{ id: folder, max_model_len: 30 }] });
  const pin = await servers.pin(model);
  expect(pin).toMatchObject({ positions: 30, parameters: (await load('tiny')).pin.parameters });
  const cellsOf = (count) => words([['a', 'b']], [`{word}${' a'.repeat(count)}`]);
  await servers.score(pin, cellsOf(26));
  expect(Math.max(...server.requests.flatMap(({ prompts }) => prompts.map(({ length }) => length)))).toBe(29);
  await expect(servers.score(pin, cellsOf(27))).rejects.toThrow(
    'the text has 30 tokens, and the model takes 29',
  );
});

test("cells are known by the server's values, and are never the local engine's", async () => {
  const folder = await testModel();
  const { server, model } = await serverFor(folder);
  const identity = (pin) => hashValue(scorerOf(pin));
  const first = await servers.pin(model);
  expect(identity(first)).not.toBe(identity(await engine.pin({ id: folder, folder, pool: 'default' })));
  expect(identity(await servers.pin((await serverFor(folder)).model))).toBe(identity(first));

  server.logprobsOf = (tokens) => madeUpLogprobs(tokens).map((value) => value - 1e-4);
  expect(identity(await servers.pin(model, first))).toBe(identity(first));
  server.logprobsOf = (tokens) => madeUpLogprobs(tokens, 'b');
  expect(identity(await servers.pin(model, first))).not.toBe(identity(first));
  await expect(servers.score(first, words([['a', 'b']], ['{word} is']))).rejects.toThrow(
    'serves another model',
  );
});

test('an adapter needs a name of its own on the server, and an encoder-decoder is refused', async () => {
  const adapter = await testAdapter('lora');
  const { server, model } = await serverFor(adapter, { models: [{ id: 'base' }] });
  await expect(servers.pin(model)).rejects.toThrow('It serves "base"');
  server.models!.push({ id: 'tuned', root: adapter, parent: 'base' });
  await servers.score(await servers.pin(model), words([['a', 'b']], ['{word} is']));
  expect(server.requests.at(-1).body.model).toBe('tuned');

  server.logprobsOf = (tokens) => madeUpLogprobs(tokens);
  await expect(servers.pin(model)).rejects.toThrow("the very scores of its base, so it doesn't apply it");

  await expect(servers.pin((await serverFor(await testEncoderDecoder('t5'))).model)).rejects.toThrow(
    'encoder-decoder',
  );
});

test("cells that hold the base's scores under an adapter's name are not gone on with", async () => {
  const adapter = await testAdapter('lora');
  const { model } = await serverFor(adapter, {
    style: 'sglang',
    models: [{ id: 'base' }, { id: 'tuned', root: adapter, parent: 'base' }],
    // Within every tolerance of the base.
    logprobsOf: (tokens, applied) => madeUpLogprobs(tokens).map((value) => value - (applied ? 5e-4 : 0)),
  });
  const right = await servers.pin(model);
  const fingerprint = { logprobs: madeUpLogprobs(right.server!.probe), noise: 0 };
  const wrong = { ...right, server: { ...right.server!, name: 'tuned', fingerprint } };
  expect(right.server!.name).toBe('base:tuned');
  expect(scorerOf(await servers.pin(model, wrong))).toEqual(scorerOf(right));
  expect(scorerOf(right)).not.toEqual(scorerOf(wrong));
  await expect(servers.pin({ ...model, fingerprint })).rejects.toThrow('serves another model');

  const doubted = { ...right, server: { ...right.server!, doubt: 'It is taken to be this model.' } };
  for (const pin of [wrong, doubted])
    await expect(servers.score(pin, words([['a', 'b']], ['{word} is']))).rejects.toThrow(
      'in place of `resume`',
    );
});

test('a text that kills the server ends every shard, even one that is waiting for it', async () => {
  const { server, model } = await serverFor(await testModel());
  const pin = await servers.pin(model);
  server.diesOf = (tokens) => tokens > 100;
  server.fault = ({ prompts }) => {
    if (server.deaths === 1 && String(prompts) === String(pin.server!.probe)) server.dead = false;
  };
  const shards = ['a', 'b'].map((word) =>
    servers.score(pin, words([[word, 'c']], [`{word}${' a'.repeat(120)}`])),
  );
  for (const shard of await Promise.allSettled(shards))
    expect(shard).toMatchObject({
      reason: { name: 'ModelError', message: expect.stringMatching('went down') },
    });
  expect(server.deaths).toBe(2);
});
