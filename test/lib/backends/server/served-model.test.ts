import { setTimeout as sleep } from 'node:timers/promises';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { leavesOf } from '../../../../lib/backends/server/leaves.js';
import { ServedModel } from '../../../../lib/backends/server/served-model.js';
import { Traffic } from '../../../../lib/backends/server/traffic.js';
import { TokenTree } from '../../../../lib/backends/tokens/token-tree.js';
import { range, sumOf } from '../../../../lib/lists.js';
import { until } from '../../../support/cli.js';
import { madeUpLogprobs } from '../../../support/model-server.js';
import { connected } from './support.js';

const START = 9;
const PROBE = [START, 70, 71, 72, 73];
const TEXTS = range(40).map((index) => [1, 2, 10 + (index % 5), 20 + index, ...range(index % 3)]);
const CURSED = 27;

function treeOf(texts) {
  const tree = new TokenTree();
  const ends = texts.map((text) => tree.extend(TokenTree.ROOT, [START, ...text]));
  tree.wantAll();
  return { tree, ends, flat: tree.flatten() };
}

async function served(settings = {}, dialect = 'batches') {
  const found = await connected(settings);
  const { endpoint } = found.server;
  const server: any = {
    endpoint,
    name: 'lab/model',
    dialect,
    probe: PROBE,
    fingerprint: { logprobs: madeUpLogprobs(PROBE), noise: 0 },
  };
  // The tokenizer is needed only to quote a text in an error.
  const held: any = { facts: {}, process: { call: async (_, { texts }) => texts.map(String) } };
  const model = new ServedModel(held, { id: 'lab/model' } as any, server, found.connection, new Traffic());
  const expectRightScores = async (texts = TEXTS) => {
    const { tree, ends, flat } = treeOf(texts);
    const totals = tree.totals(flat, (await model.score(flat)).logprobs);
    expect(ends.map((node) => totals[node])).toEqual(
      texts.map((text) => sumOf(madeUpLogprobs([START, ...text]), Number)),
    );
  };
  return { ...found, model, expectRightScores };
}

test('the leaves are the texts that no other goes on from, and name every edge rightly', () => {
  const texts = fc.array(fc.array(fc.nat(2), { minLength: 1, maxLength: 5 }), { minLength: 1 });
  const property = fc.property(texts, (all) => {
    const { tree, flat } = treeOf(all);
    const leaves = leavesOf(flat);
    const written = [...new Set(all.map((text) => [START, ...text].join('')))];
    const longest = written.filter((text) =>
      written.every((other) => other === text || !other.startsWith(text)),
    );
    expect(leaves.map(({ tokens }) => tokens.join('')).sort()).toEqual(longest.sort());
    for (const { tokens, edges } of leaves) {
      const nodes = range(tokens.length - 1).map((at) =>
        tree.extend(TokenTree.ROOT, tokens.slice(0, at + 2)),
      );
      expect(edges.map((edge) => flat.edgeTargets[edge])).toEqual(nodes);
    }
  });
  fc.assert(property, { seed: 1 });
});

test.each([
  ['batches', 4],
  ['single', TEXTS.length],
])('in %s, several requests are in flight, and choices may come in any order', async (dialect, requests) => {
  const { server, expectRightScores } = await served({}, dialect);
  server.fault = async (_, due) => {
    await until('four are in flight', () => server.mostInFlight === 4);
    await sleep(server.requests.length % 3);
    due.body.choices.reverse();
  };
  await expectRightScores();
  expect(server.requests).toHaveLength(requests);
});

test('a request that is too large is halved', async () => {
  const { expectRightScores } = await served({
    fault: ({ prompts }) => (prompts.length > 3 ? { status: 413 } : undefined),
  });
  await expectRightScores();
});

const withValue = (value) => (choice) => void (choice.logprobs.token_logprobs[2] = value);
const FAULTS: any = [
  ['null', withValue(null), 'gave null as a log-probability'],
  ['-9999', withValue(-9999), 'gave -9999 as a log-probability'],
  ['a logit', withValue(7), 'gave 7 as a log-probability'],
  ['a string', withValue('-1'), 'gave no number'],
  [
    'NaN',
    (choice, due) => (withValue('@')(choice), { body: JSON.stringify(due.body).replace('"@"', 'NaN') }),
    'gave NaN',
  ],
  [
    'a short reply',
    (choice) => void choice.logprobs.token_logprobs.splice(-2),
    'gave 5 log-probabilities for a prompt of 6',
  ],
  ['an added token', (choice) => void choice.logprobs.token_logprobs.push(-1), 'read more tokens'],
  [
    'an added token that only the usage shows',
    (_, due) => void due.body.usage.prompt_tokens++,
    'read more tokens',
  ],
  [
    'a repeated choice',
    (choice, due) => void due.body.choices.push(choice),
    "didn't answer each prompt once",
  ],
  ['a cut reply', (_, due) => ({ body: JSON.stringify(due.body).slice(0, 50) }), "didn't answer in JSON"],
  ['a server error', () => ({ status: 500, body: 'Boom' }), 'answered 500 "Boom"'],
];

/** Spoils the answer for one text, as many times as asked. */
function onOneText(spoil, times) {
  return ({ prompts }, due) => {
    const at = prompts.findIndex((prompt) => prompt.includes(CURSED));
    return at >= 0 && times-- > 0 ? spoil(due.body.choices[at], due) : undefined;
  };
}

test.each<any>(FAULTS)('%s is asked again, and refused if it lasts', async (_, spoil, message) => {
  await (await served({ fault: onOneText(spoil, 6) })).expectRightScores();
  const { expectRightScores } = await served({ fault: onOneText(spoil, Infinity) });
  await expect(expectRightScores()).rejects.toThrow(new RegExp(`${message}.* ends in "1,2,12,${CURSED},0"`));
});

test("a text that the server refuses is the input's fault", async () => {
  const { expectRightScores } = await served({
    fault: onOneText(() => ({ status: 400, body: 'Too long' }), Infinity),
  });
  await expect(expectRightScores()).rejects.toMatchObject({
    name: 'InputError',
    message: expect.stringMatching(/"Too long".*maxInputTokens/),
  });
});

test('a server that fails on every text is waited for', async () => {
  const { server, waits, expectRightScores } = await served({ fault: () => ({ status: 500 }) });
  const scoring = expectRightScores();
  await until('it has waited', () => waits.length > 4);
  server.fault = undefined;
  await scoring;
});

const LONG = [1, 2, 12, ...range(300)];
const sendsOf = (server) =>
  server.requests.filter(({ prompts }) => prompts.some(({ length }) => length > 300));
/** A supervisor starts the server again once the probe has found it dead. */
const restarting =
  (server) =>
  ({ prompts }) => {
    if (String(prompts) === String(PROBE)) server.dead = false;
  };

test("a text that kills vLLM's engine is sent once more, alone, and then ends the model", async () => {
  const { server, expectRightScores } = await served();
  Object.assign(server, { diesOf: (tokens) => tokens > 300, fault: restarting(server) });
  const failure = { name: 'ModelError', message: expect.stringMatching(/went down.*304 tokens.*gpu-memory/) };
  await expect(expectRightScores([...TEXTS, LONG])).rejects.toMatchObject(failure);
  await expect(expectRightScores([LONG])).rejects.toMatchObject(failure);
  expect([server.deaths, sendsOf(server).length]).toEqual([2, 2]);
});

test('so is one that ends the server without an answer', async () => {
  const { server, expectRightScores } = await served();
  server.fault = async (request) => {
    if (!sendsOf(server).includes(request)) return;
    await server.stop();
    if (sendsOf(server).length < 2) setTimeout(server.restart, 500);
  };
  await expect(expectRightScores([...TEXTS, LONG])).rejects.toThrow(/went down.*304 tokens.*gave no answer/);
  expect(sendsOf(server)).toHaveLength(2);
});

test('where only many texts at once kill it, fewer are sent from then on', async () => {
  const { server, expectRightScores } = await served();
  Object.assign(server, { diesOf: (tokens) => tokens > 50, fault: restarting(server) });
  await expectRightScores();
  await expectRightScores();
  await expectRightScores();
  const { deaths } = server;
  await expectRightScores();
  expect(deaths).toBeGreaterThan(0);
  expect(server.deaths).toBe(deaths);
});

test('a server that goes down once, for reasons of its own, costs no text its score', async () => {
  const { server, expectRightScores } = await served();
  server.fault = async () => {
    server.fault = undefined;
    await server.stop();
    setTimeout(server.restart, 300);
  };
  await expectRightScores([...TEXTS, LONG]);
});

test('another model behind the address is refused', async () => {
  const { server, model } = await served();
  await model.checkUnchanged();
  server.logprobsOf = (tokens) => madeUpLogprobs(tokens, 'b');
  await expect(model.checkUnchanged()).rejects.toThrow('serves another model than when the run began');
});

test('a server scores the wanted tokens of a forest, and tells the top ones only where it lists rivals', async () => {
  const { server, model } = await served();
  const tree = new TokenTree();
  const texts = [
    [1, 2, 3, 4],
    [5, 6, 7],
  ];
  const ends = texts.map((text) => tree.extend(TokenTree.ROOT, text));
  for (const node of ends) tree.want(node, 1);
  const flat = { ...tree.flatten(), wantsTop: true };
  const { logprobs, top } = await model.score(flat);
  expect(ends.map((node) => tree.totals(flat, logprobs)[node])).toEqual(
    texts.map((text) => madeUpLogprobs(text).at(-1)),
  );
  expect(top).toBeUndefined();

  server.fault = (_, due) => {
    for (const { logprobs: own } of due.body.choices)
      own.top_logprobs = own.token_logprobs.map(
        (value) => value && { own: value, rival: own.tokens.length === 5 ? 0 : value - 1 },
      );
    return due;
  };
  const { top: told } = await model.score(flat);
  expect(ends.map((node) => tree.totals(flat, told)[node])).toEqual([0, 1]);
});
