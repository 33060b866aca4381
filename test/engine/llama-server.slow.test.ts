import { afterAll, beforeAll, expect, onTestFinished, test } from 'vitest';
import { Servers } from '../../lib/backends/server/servers.js';
import { cellPerplexity } from '../../lib/scoring/grid.js';
import { CHAT_MODEL } from '../support/generators.js';
import { startLlamaServer } from '../support/llama-server.js';
import { startReference } from '../support/reference.js';
import { silentLog } from '../support/tools.js';

/** llama.cpp keeps keys and values in float16. */
const TOLERANCE = 0.01;

const servers = new Servers({ log: silentLog });
let reference;
beforeAll(async () => void (reference = await startReference()));
afterAll(async () => {
  reference.stop();
  await servers.close();
});

async function served(options = {}) {
  const { endpoint, model, stop } = await startLlamaServer(options);
  onTestFinished(stop);
  return { id: model, endpoint, pool: 'default' };
}

function expectCloseTo(grid, expected) {
  expect(grid.examples * grid.prompts).toBe(expected.length);
  const differences = expected.flatMap(({ perplexity, tokens, labels }, cell) => {
    expect(grid.contextTokens[cell]).toBe(tokens);
    return [
      Math.log(cellPerplexity(grid, cell) / perplexity),
      ...labels.map((score, label) => grid.labelLogprobs[cell * grid.labels + label] - score),
    ];
  });
  expect(Math.max(...differences.map(Math.abs))).toBeLessThan(TOLERANCE);
}

const frame = {
  kind: 'classification' as const,
  template: '{input} {prompt}',
  labels: ['good', 'dreadful'],
  maxInputTokens: 20,
};
const cellsOf = (inputs, more = {}) => ({
  frame: { ...frame, ...more },
  examples: inputs.map((input) => ({ input })),
  prompts: ['It was'],
});

test("llama-cpp-python's scores are those of a plain computation", async () => {
  const model = await served();
  const pin = await servers.pin(model);
  expect(pin).toMatchObject({ parameters: 134_515_008, server: { dialect: 'text' } });
  expect(await servers.check(model)).toBe(pin.server!.name);

  // The first token is asked for separately, and may be a part of a character.
  const inputs = ['A dull film.', '🙂 Très bien!'];
  const texts = inputs
    .map((input) => `${input} It was`)
    .map((context) => ({ context, labelled: frame.labels.map((label) => `${context} ${label}`) }));
  expectCloseTo((await servers.score(pin, cellsOf(inputs))).grid, await reference.score(model.id, texts));
  await expect(servers.score(pin, cellsOf(['So <|endoftext|>']))).rejects.toThrow('makes other tokens of');
});

test('so are those of a chat, whose template repeats the start token', async () => {
  const model = await served({ model: CHAT_MODEL });
  const cells = cellsOf(['A dull film.'], { chat: true, system: 'Be brief.', labels: ['good'] });
  const lead = '<|im_start|>system\nBe brief.<|im_end|>\n<|im_start|>user\n';
  const context = `${lead}A dull film. It was`;
  const question = `${context}<|im_end|>\n<|im_start|>assistant\n`;
  const expected = await reference.score(model.id, [
    { lead, context, question, labelled: [`${question}good`] },
  ]);
  expectCloseTo((await servers.score(await servers.pin(model), cells)).grid, expected);

  // The base model's texts begin with a token that is not this file's start token.
  await expect(servers.pin({ ...model, id: 'HuggingFaceTB/SmolLM2-135M' })).rejects.toThrow(
    "only after the GGUF file's own start token",
  );
});

test.each([
  [['--kv_overrides', 'tokenizer.ggml.add_bos_token=bool:true'], 'adds a start token of its own'],
  [['--logits_all', 'false'], 'logits_all=False'],
])('a server started with %j is refused', async (args, message) => {
  await expect(servers.pin(await served({ args }))).rejects.toThrow(message);
});
