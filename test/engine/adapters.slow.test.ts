// LoRA adapters as people have them: each scores as the model with the adapter merged by hand, or is refused.
import { appendFileSync, symlinkSync } from 'node:fs';
import path from 'node:path';
import { describe, expect, test } from 'vitest';
import { folderHash } from '../../lib/backends/folder-hash.js';
import { revisionOnDisk } from '../../lib/backends/revision.js';
import { classification, faultyEngine, sharedEngine } from '../support/engine.js';
import { COMMIT, filesIn, startHub } from '../support/hub.js';
import { classificationSides, classificationTexts, expectGridToMatch } from '../support/reference.js';
import { adapterFor, testAdapter, testEncoderDecoder, testModel } from '../support/tools.js';
import { workspace, writeFiles } from '../support/workspace.js';

const hub = await startHub();
const hubSettings = { HF_ENDPOINT: hub.url, HF_HUB_CACHE: workspace() };
const { engine, plain } = sharedEngine(hubSettings);

const TASK = [
  ['The parcel came late.', 'A warm coat.'],
  ['Was it good?', 'Happy?'],
  ['yes', 'no'],
] as const;
const CELLS = classification(...TASK);
const [base, lora, merged] = await Promise.all(
  ['base', 'lora', 'lora-merged'].map(async (name) => filesIn(await testAdapter(name))),
);

const pin = (folder, settings = {}) => engine.pin({ id: './lora', folder, pool: 'default', ...settings });
const score = async (folder, settings = {}) => engine.score(await pin(folder, settings), CELLS);
const expected = async (name = 'lora') =>
  plain(await testAdapter(`${name}-merged`), classificationTexts(...TASK));
const refusal = (cause) => ({ name: 'ModelError', message: expect.stringMatching(cause) });
const loraWith = (settings) => ({
  ...lora,
  'adapter_config.json': JSON.stringify({ ...JSON.parse(String(lora['adapter_config.json'])), ...settings }),
});
const loraOn = (name, settings = {}) => loraWith({ base_model_name_or_path: name, ...settings });
const inFolder = (folder, files) =>
  Object.fromEntries(Object.entries(files).map(([name, content]) => [`${folder}/${name}`, content]));

test.each(['lora', 'dora', 'tied-head', 'added-tokens', 'saved-embeddings', 'adapted-embeddings'])(
  '%s scores as its merged model does',
  async (name) => {
    const { grid, note } = await score(await testAdapter(name));
    expectGridToMatch(grid, await expected(name));
    expect(note).toBeUndefined();
  },
);

test('a setting from a later peft is not passed over in silence', async () => {
  expect((await score(workspace(loraWith({ use_novelty: true })))).note).toMatch(
    /without its setting use_novelty/,
  );
});

test('in half precision it is applied without merging', async () => {
  const [exact] = await expected();
  const [own, without] = [
    await score(await testAdapter('lora'), { dtype: 'float16' }),
    await score(await testAdapter('base'), { dtype: 'float16' }),
  ].map(({ grid }) => Math.abs(grid.labelLogprobs[0] - exact.labels[0]));
  expect(own).toBeLessThan(without / 5);
});

test('on a 4-bit base it scores as transformers does, without merging', async () => {
  const quantised = await testModel('quantised');
  const tokenizer = Object.fromEntries(
    Object.entries(filesIn(quantised)).filter(([name]) => name.startsWith('tokenizer')),
  );
  const adapter = filesIn((await adapterFor(await testModel('opt'))).adapter);
  const settings = {
    ...JSON.parse(String(adapter['adapter_config.json'])),
    base_model_name_or_path: quantised,
  };
  const folder = workspace({ ...tokenizer, ...adapter, 'adapter_config.json': settings });
  expectGridToMatch((await score(folder)).grid, await plain(folder, classificationTexts(...TASK)));
});

test('on an encoder-decoder', async () => {
  const { adapter, merged } = await adapterFor(await testEncoderDecoder('t5'));
  expectGridToMatch((await score(adapter)).grid, await plain(merged, classificationSides(...TASK)));
});

describe('beside weights', () => {
  test.each([
    ['of its base', { ...base, ...lora }, /Weights beside the adapter are not read/],
    ['that it is merged into', { ...merged, ...lora }, /Weights beside the adapter are not read/],
    ['that it names as its base', { ...base, ...loraOn('.') }, /^$/],
    ['and without the name of a base', { ...base, ...loraOn(null) }, /on top of the weights beside it/],
  ])('%s, it is applied once', async (_, files, warning) => {
    const { grid, note = '' } = await score(workspace(files));
    expectGridToMatch(grid, await expected());
    expect(note).toMatch(warning);
  });

  test('the weights are not taken for a base that is gone', async () => {
    await expect(pin(workspace({ ...merged, ...loraOn('/gone/base') }))).rejects.toMatchObject(
      refusal(/base model \/gone\/base .*doesn't exist.*Set that to "\."/),
    );
  });

  test('the cells and the runs of a release that ignored the adapter are not gone on with', async () => {
    const folder = workspace({ ...base, ...lora });
    const now = await pin(folder);
    const released = { ...now, revision: await folderHash(folder), baseFolder: undefined };
    expect([now.revision, await revisionOnDisk(released)]).not.toContain(released.revision);
    await expect(engine.score(released, CELLS)).rejects.toMatchObject(refusal(/this run began without/));
  });
});

test('a base folder is found from where the trainer ran, and a change to it is noticed', async () => {
  const root = workspace({
    ...inFolder('models/base', base),
    ...inFolder('out/step-5', loraOn('./models/base')),
  });
  const folder = path.join(root, 'out/step-5');
  const first = await pin(folder);
  expectGridToMatch((await engine.score(first, CELLS)).grid, await expected());
  expect(await revisionOnDisk(first)).toBe(first.revision);

  appendFileSync(path.join(root, 'models/base/config.json'), '\n');
  const second = await pin(folder);
  expect(second.revision).not.toBe(first.revision);
  expect(await revisionOnDisk(first)).toBe(second.revision);
  await engine.load(second);
  const changed = refusal(/its base, the folder .*models\/base, has changed/);
  await expect(engine.score(first, CELLS)).rejects.toMatchObject(changed);
  await expect(pin(folder, { revision: first.revision })).rejects.toMatchObject(changed);
});

describe('on the Hub', () => {
  hub.models['lab/base'] = base;

  test('fetch gets the adapter and its base, which then load offline', async () => {
    hub.models['lab/lora'] = loraOn('lab/base');
    const model = { id: 'lab/lora', pool: 'default' };
    const pinned = await engine.pin(model);
    expect(pinned.revision).toBe(`${COMMIT}+${COMMIT}`);
    await engine.download(pinned);
    const offline = faultyEngine('', { ...hubSettings, HF_HUB_OFFLINE: '1' }).engine;
    expectGridToMatch((await offline.score(await offline.pin(model), CELLS)).grid, await expected());
  });

  test('beside merged weights, those are not even fetched', async () => {
    hub.models['lab/both'] = { ...merged, ...loraOn('lab/base') };
    const { grid, note } = await engine.score(await engine.pin({ id: 'lab/both', pool: 'default' }), CELLS);
    expectGridToMatch(grid, await expected());
    expect(note).toMatch(/scored as lab\/base with the adapter/);
    expect(hub.downloads).not.toContain('lab/both/model.safetensors');
  });

  test('the base is taken at the revision that the adapter names, or that a pin holds', async () => {
    hub.models['lab/versions'] = base;
    const [named, kept] = ['a', 'b'].map((digit) => digit.repeat(40));
    const snapshots = path.join(hubSettings.HF_HUB_CACHE, 'models--lab--versions/snapshots');
    writeFiles(snapshots, inFolder(named, merged));
    symlinkSync(await testAdapter('base'), path.join(snapshots, kept));
    const folder = workspace(loraOn('lab/versions', { revision: named }));
    const { revision } = await pin(folder);
    expect(revision).toBe(`${await folderHash(folder)}+${named}`);
    expectGridToMatch(
      (await score(folder, { revision: revision.replace(named, kept) })).grid,
      await expected(),
    );
  });

  test('a gated base is named as the cause', async () => {
    hub.models['lab/gated'] = base;
    hub.faults['lab/gated/model.safetensors'] = [403, 'GatedRepo'];
    await expect(score(workspace(loraOn('lab/gated')))).rejects.toMatchObject(
      refusal(/its base model lab\/gated can't be used: it is gated/),
    );
  });
});

test.each([
  [
    { target_modules: ['q_proj'] },
    /4 of its adapter's weights match no module of its base, such as .*v_proj/,
  ],
  [{ target_modules: ['q_proj', 'v_proj', 'k_proj'] }, /its adapter lacks weights, such as .*k_proj/],
  [{ target_modules: ['c_attn'] }, /doesn't fit its base model: Target modules .*not found/],
  [{ r: 8 }, /doesn't fit its base model: .*size mismatch/],
  [{ peft_type: 'PROMPT_TUNING' }, /of the type PROMPT_TUNING, and only LoRA is applied/],
  [{ task_type: 'SEQ_CLS' }, /for the task SEQ_CLS, and gives no probabilities of text/],
  [{ alora_invocation_tokens: [5] }, /sets alora_invocation_tokens/],
  [{ init_lora_weights: 'loftq' }, /started by loftq/],
  [{ base_model_name_or_path: './nowhere' }, /base model \.\/nowhere .*no such model folder/],
])('with %j it is refused', async (settings, cause) => {
  await expect(score(workspace(loraWith(settings)))).rejects.toMatchObject(refusal(cause));
});

test('damaged weights, missing embeddings and a stack of adapters are refused', async () => {
  const cut = lora['adapter_model.safetensors'].subarray(0, 2000);
  for (const [folder, cause] of [
    [workspace({ ...lora, 'adapter_model.safetensors': cut }), /adapter_model\.safetensors is damaged/],
    [await testAdapter('half-resized'), /adds tokens, but lacks their input or output embeddings/],
    [workspace(loraOn(await testAdapter('lora'))), /holds an adapter too/],
  ] as const)
    await expect(score(folder)).rejects.toMatchObject(refusal(cause));
});

test('a Python without peft says so', async () => {
  const lacking = faultyEngine('import sys; sys.modules["peft"] = None').engine;
  const model = { id: './lora', folder: workspace({ ...base, ...lora }), pool: 'default' };
  await expect(lacking.pin(model)).rejects.toMatchObject(refusal(/lacks peft/));
});
