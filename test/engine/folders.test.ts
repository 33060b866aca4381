// Model folders as people have them: each gives the right scores, or is refused with its cause.
import { execFileSync } from 'node:child_process';
import { mkdirSync, symlinkSync } from 'node:fs';
import path from 'node:path';
import { describe, expect, test } from 'vitest';
import { loadGenerator } from '../../lib/backends/engine/generator.js';
import { enginePython } from '../../lib/backends/engine/python.js';
import { classification, sharedEngine } from '../support/engine.js';
import { COMMIT, filesIn } from '../support/hub.js';
import { classificationSides, classificationTexts, expectGridToMatch } from '../support/reference.js';
import { log, testAdapter, testEncoderDecoder, testFolder } from '../support/tools.js';
import { workspace, writeFiles } from '../support/workspace.js';

const { engine, plain } = sharedEngine();

const [INPUTS, PROMPTS, LABELS] = [
  ['The parcel came late.', 'A warm coat.'],
  ['Was it good?'],
  ['yes', 'no'],
];
const POINTER = `version https://git-lfs.github.com/spec/v1\noid sha256:${'0'.repeat(64)}\nsize 12345\n`;

const pin = (folder) => engine.pin({ id: './model', folder, pool: 'default' });
const load = async (folder) => engine.load(await pin(folder));
const score = async (folder, inputs = INPUTS, frame = {}) =>
  engine.score(await pin(folder), classification(inputs, PROMPTS, LABELS, frame));

async function expectScoresOf(name, folder) {
  const expected = await plain(await testFolder(name), classificationTexts(INPUTS, PROMPTS, LABELS));
  expectGridToMatch((await score(folder)).grid, expected);
}

function expectRefusal(folder, cause) {
  const refusal = { name: 'ModelError', message: expect.stringMatching(cause) };
  return expect(score(folder)).rejects.toMatchObject(refusal);
}

const gone = () => undefined;
const pointer = () => POINTER;
const firstHalf = (content) => content.subarray(0, content.length / 2);
const setting = (settings) => (content) => JSON.stringify({ ...JSON.parse(content ?? '{}'), ...settings });

/** A copy of a test folder, with each of the named files changed by its function. */
async function copyOf(name, changes = {}) {
  const files: any = filesIn(await testFolder(name));
  for (const [file, change] of Object.entries<any>(changes)) files[file] = change(files[file]);
  return workspace(Object.fromEntries(Object.entries(files).filter(([, content]) => content !== undefined)));
}

describe('only tokenizer.model', () => {
  test('scores as the same tokenizer in tokenizer.json does', async () => {
    await expectScoresOf('llama', await testFolder('sentencepiece'));
  });

  test.each([
    ['sentencepiece', {}],
    ['unigram', {}],
    ['unigram', { 'tokenizer_config.json': gone }],
  ])("gives SentencePiece's own tokens: %s %o", async (name, changes) => {
    const folder = await copyOf(name, changes);
    const text = 'The box was wet,  and naïve.</s>\nAnswer: no';
    const script =
      'import sys, sentencepiece as s; print(s.SentencePieceProcessor(sys.argv[1]).encode(sys.argv[2]))';
    const own = execFileSync(await enginePython(log), [
      '-c',
      script,
      path.join(folder, 'tokenizer.model'),
      text,
    ]);
    const model = await load(folder);
    expect(await model.tokenize([text])).toEqual([JSON.parse(String(own))]);
    expect(model.startToken).toBe(1);
  });
});

describe('a tokenizer without offsets', () => {
  test('cuts an input before the character of the first token too many', async () => {
    const folder = await testFolder('no-offsets');
    // A token is a byte here, and 犬 has three.
    const { grid } = await score(folder, ['The parcel came late.', 'A good 犬 barks', 'A coat.'], {
      maxInputTokens: 9,
    });
    const texts = classificationTexts(['The parce', 'A good', 'A coat.'], PROMPTS, LABELS);
    expectGridToMatch(grid, await plain(folder, texts));
    expect([...grid.inputTruncated]).toEqual([1, 1, 0]);
  });

  test('reads special tokens as text, and other added tokens as tokens', async () => {
    const model = await load(await testFolder('no-offsets'));
    const bytes = [...Buffer.from('a</s>')].map((byte) => byte + 3);
    expect(await model.tokenize(['a</s>[note]'])).toEqual([[...bytes, 384]]);
  });
});

test.each([
  ['shards', 'sharded', {}],
  ['a pointer for weights that are not read', 'llama', { 'pytorch_model.bin': pointer }],
  ['a pointer for tokenizer.model beside tokenizer.json', 'llama', { 'tokenizer.model': pointer }],
])('a folder with %s gives the same scores', async (_, name, changes) => {
  await expectScoresOf('llama', await copyOf(name, changes));
});

test.each([
  ['llama', 'config.json', pointer, /config\.json is only a Git LFS pointer.*git lfs pull/],
  ['llama', 'model.safetensors', pointer, /model\.safetensors is only a Git LFS pointer/],
  ['llama', 'tokenizer.json', pointer, /tokenizer\.json is only a Git LFS pointer/],
  ['sentencepiece', 'tokenizer.model', pointer, /tokenizer\.model is only a Git LFS pointer/],
  ['sharded', 'model-00002-of-00002.safetensors', pointer, /00002\.safetensors is only a Git LFS pointer/],
  ['llama', 'config.json', firstHalf, /config\.json is not valid JSON/],
  ['llama', 'tokenizer.json', firstHalf, /tokenizer\.json is not valid JSON/],
  ['sentencepiece', 'tokenizer.model', firstHalf, /tokenizer\.model is damaged/],
  ['llama', 'model.safetensors', firstHalf, /model\.safetensors is damaged or cut short/],
  ['pickled', 'pytorch_model.bin', firstHalf, /pytorch_model\.bin is damaged or cut short/],
  ['llama', 'model.safetensors', gone, /it has no weights/],
  ['sharded', 'model-00001-of-00002.safetensors', gone, /00001-of-00002\.safetensors is missing/],
  ['llama', 'tokenizer.json', gone, /it has no tokenizer/],
  ['two-way', 'tokenizer.json', gone, /it has no tokenizer/],
  ['llama', 'config.json', setting({ vocab_size: 500 }), /has the shape \[400, 32\], not \[500, 32\]/],
  ['llama', 'config.json', setting({ num_hidden_layers: 3 }), /lacks weights, such as model\.layers\.2/],
  ['llama', 'config.json', setting({ hidden_act: 'odd' }), /can't build it from its config\.json: 'odd'/],
  ['llama', 'adapter_config.json', setting({ peft_type: 'LORA' }), /adapter_model\.safetensors is missing/],
  ['llama', 'adapter_model.safetensors', () => 'weights', /adapter_config\.json is missing/],
])('%s with a bad %s is refused: %#', async (name, file, change, cause) => {
  await expectRefusal(await copyOf(name, { [file]: change }), cause);
});

test.each([
  ['encoder', /roberta model, which doesn't predict text left to right/],
  ['two-way', /doesn't predict text left to right: each token sees those after it/],
  ['unmerged', /an adapter \(.*lora_A.*merge_and_unload/],
  ['few-tokens', /its weights know only 100 tokens/],
])('%s is refused', async (name, cause) => expectRefusal(await testFolder(name), cause));

test('an adapter scores as its merged model does', async () => {
  const expected = await plain(
    await testAdapter('lora-merged'),
    classificationTexts(INPUTS, PROMPTS, LABELS),
  );
  expectGridToMatch((await score(await testAdapter('lora'))).grid, expected);
});

test('an encoder-decoder scores as in training', async () => {
  const folder = await testEncoderDecoder('bart');
  expectGridToMatch(
    (await score(folder)).grid,
    await plain(folder, classificationSides(INPUTS, PROMPTS, LABELS)),
  );
});

test('an encoder that was saved as a decoder is scored', async () => {
  await expectScoresOf('decoder', await testFolder('decoder'));
});

test('an adapter without a base, a parent folder and a file are each named for what they are', async () => {
  await expectRefusal(workspace({ 'adapter_config.json': {} }), /an adapter.*Name its base/);
  const parent = workspace({ 'step-9/config.json': {}, 'model.gguf': 'GGUF' });
  await expectRefusal(parent, /no config\.json.*such as .*step-9/);
  await expectRefusal(path.join(parent, 'model.gguf'), /is a file/);
});

test('stored weights that the model leaves out are reported', async () => {
  const { note } = await score(await copyOf('llama', { 'config.json': setting({ num_hidden_layers: 1 }) }));
  expect(note).toMatch(/scored without 9 of its stored weights, such as model\.layers\.1/);
});

test.each(['config.json', 'model.safetensors', 'tokenizer_config.json'])(
  'a broken link to %s is refused',
  async (file) => {
    const folder = await copyOf('llama', { [file]: gone });
    symlinkSync('../../blobs/abc', path.join(folder, file));
    await expectRefusal(folder, `${file} is a broken link to ../../blobs/abc`);
  },
);

test('a broken link that loading never reads changes nothing', async () => {
  const folder = await copyOf('llama');
  symlinkSync('step-9', path.join(folder, 'latest'));
  expect((await pin(folder)).revision).toBe((await pin(await testFolder('llama'))).revision);
});

test("a Hub cache's models--… folder is its current snapshot", async () => {
  const folder = path.join(workspace(), 'models--lab--llama');
  const files = filesIn(await testFolder('llama'));
  writeFiles(path.join(folder, 'blobs'), files);
  mkdirSync(path.join(folder, 'snapshots', COMMIT), { recursive: true });
  for (const name of Object.keys(files))
    symlinkSync(`../../blobs/${name}`, path.join(folder, 'snapshots', COMMIT, name));
  const { revision } = await pin(await testFolder('llama'));
  expect((await pin(folder)).revision).toBe(revision);

  writeFiles(folder, { 'snapshots/0ld/config.json': {} });
  await expectRefusal(folder, /Name one of the folders in .*snapshots/);
  writeFiles(folder, { 'refs/main': COMMIT });
  expect((await pin(folder)).revision).toBe(revision);
  await expectScoresOf('llama', folder);
});

test("the dtype of a config.json that names none is the weights' own", async () => {
  const process = await engine.start();
  const pickled = { model: await testFolder('pickled') };
  expect(await process.call('describe', pickled)).toMatchObject({ dtype: null });
  expect(await process.call('stored_dtype', pickled)).toBe('bfloat16');
});

describe('writing text', () => {
  async function write(changes) {
    const model = { id: './model', folder: await copyOf('llama', changes) };
    const generator = await loadGenerator(engine, { ...model, revision: await engine.revisionOf(model) });
    return generator.generate(INPUTS, { limits: [40, 40] });
  }

  test("is greedy, whatever the model's generation settings say", async () => {
    const settings = setting({
      repetition_penalty: 5,
      no_repeat_ngram_size: 1,
      num_return_sequences: 2,
      do_sample: true,
    });
    expect(await write({ 'generation_config.json': settings })).toEqual(await write({}));
  });

  test('switches thinking off', async () => {
    const template = (ending) => ({ 'chat_template.jinja': () => `{{ messages[0].content }}${ending}` });
    const thinking = await write(template('{% if enable_thinking is not false %}<think>{% endif %}'));
    expect(thinking).toEqual(await write(template('')));
    expect(thinking).not.toEqual(await write(template('<think>')));
  });
});
