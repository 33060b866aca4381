// Checkpoints as trainers leave them: each is scored by the weights that its revision names, or refused with its cause.
import { execFileSync } from 'node:child_process';
import { linkSync, renameSync, rmSync, utimesSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { loadGenerator } from '../../lib/backends/engine/generator.js';
import { folderHash } from '../../lib/backends/folder-hash.js';
import { classification, faultyEngine, sharedEngine } from '../support/engine.js';
import { filesIn } from '../support/hub.js';
import { classificationTexts, expectGridToMatch } from '../support/reference.js';
import { testCheckpoint } from '../support/tools.js';
import { workspace, writeFiles } from '../support/workspace.js';

const { engine, plain } = sharedEngine();

const TASK = [['The parcel came late.', 'A warm coat.'], ['Was it good?'], ['yes', 'no']] as const;
const CELLS = classification(...TASK);
const WEIGHTS = 'model.safetensors';
const CHANGED = /has changed since/;

const filesOf = async (name) => filesIn(await testCheckpoint(name));
const copyOf = async (...names) => workspace(Object.assign({}, ...(await Promise.all(names.map(filesOf)))));
const [a, b, lora] = await Promise.all(['a', 'b', 'lora'].map(filesOf));
const withSettings = (files, name, settings) => ({
  ...files,
  [name]: { ...JSON.parse(String(files[name])), ...settings },
});
const loraOn = (base) =>
  workspace(withSettings(lora, 'adapter_config.json', { base_model_name_or_path: base }));

const pin = (folder, settings = {}) => engine.pin({ id: './model', folder, pool: 'default', ...settings });
const score = async (folder, settings = {}) => engine.score(await pin(folder, settings), CELLS);
const expected = async (name) => plain(await testCheckpoint(name), classificationTexts(...TASK));
const expectScoresOf = async (name, scoring) => expectGridToMatch((await scoring).grid, await expected(name));

async function expectRefusal(work, cause) {
  const error = await work.then(
    () => expect.unreachable(),
    (error) => error,
  );
  expect(error).toMatchObject({ name: 'ModelError', message: expect.stringMatching(cause) });
  expect(error.message.length).toBeLessThan(600);
}

describe('weights that are overwritten in place', () => {
  /** Writes into the file that is there, and leaves its size and its time of modification as they were. */
  function overwrite(folder, files) {
    const [file, times] = [path.join(folder, WEIGHTS), path.join(workspace({ times: '' }), 'times')];
    execFileSync('touch', ['-r', file, times]);
    writeFileSync(file, files[WEIGHTS], { flag: 'r+' });
    execFileSync('touch', ['-r', times, file]);
  }

  /** Does `before` and `after` around the engine's next operation of this name. */
  async function around(operation, before, after = () => {}) {
    const process = await engine.start();
    const call = process.call.bind(process);
    const spy = vi.spyOn(process, 'call').mockImplementation(async (op, args) => {
      if (op !== operation) return call(op, args);
      spy.mockRestore();
      before();
      return call(op, args).finally(after);
    });
    onTestFinished(() => spy.mockRestore());
  }

  async function loaded(folder = workspace(a)) {
    const pinned = await pin(folder);
    await engine.load(pinned);
    return { folder, scoring: () => engine.score(pinned, CELLS) };
  }

  test('between two shards are refused, until they are put back', async () => {
    const { folder, scoring } = await loaded();
    overwrite(folder, b);
    await expectRefusal(scoring(), CHANGED);
    overwrite(folder, a);
    await expectScoresOf('a', scoring());
  });

  test.each([
    ['and stay so', () => {}, CHANGED],
    ['and then deleted', (folder) => rmSync(folder, { recursive: true }), /doesn't exist/],
  ])('during a pass %s give no scores', async (_, after, cause) => {
    const { folder, scoring } = await loaded();
    await around(
      'score',
      () => overwrite(folder, b),
      () => after(folder),
    );
    await expectRefusal(scoring(), cause);
  });

  test.each(['load', 'score'])('and put back within one %s have it done again', async (operation) => {
    const folder = workspace(a);
    const pinned = await pin(folder);
    if (operation === 'score') await engine.load(pinned);
    await around(
      operation,
      () => overwrite(folder, b),
      () => overwrite(folder, a),
    );
    await expect(engine.score(pinned, CELLS)).rejects.toMatchObject({ kind: 'transient' });
    await expectScoresOf('a', engine.score(pinned, CELLS));
  });

  test('under another name are noticed', async () => {
    const [{ folder, scoring }, other] = [await loaded(), workspace()];
    linkSync(path.join(folder, WEIGHTS), path.join(other, WEIGHTS));
    rmSync(folder, { recursive: true });
    await expectScoresOf('a', scoring());
    overwrite(other, b);
    await expectRefusal(scoring(), /doesn't exist/);
  });

  test("in an adapter's base are refused", async () => {
    const base = workspace(a);
    const { scoring } = await loaded(loraOn(base));
    await around('score', () => overwrite(base, b));
    await expectRefusal(scoring(), /its base, the folder .* has changed/);
  });

  test('write no text', async () => {
    const base = workspace(a);
    for (const folder of [base, loraOn(base)]) {
      const model = { id: './model', folder };
      const generator = await loadGenerator(engine, { ...model, revision: await engine.revisionOf(model) });
      await around('generate', () => overwrite(base, b));
      await expectRefusal(generator.generate(['A coat'], { limits: [3] }), CHANGED);
      overwrite(base, a);
    }
  });

  test('are not confused with weights that are replaced or deleted, which stay loaded', async () => {
    const { folder, scoring } = await loaded();
    await around('score', () => renameSync(path.join(workspace(b), WEIGHTS), path.join(folder, WEIGHTS)));
    await expectScoresOf('a', scoring());
    rmSync(folder, { recursive: true });
    await expectScoresOf('a', scoring());
  });
});

describe('a folder that was saved to twice', () => {
  const INDEX = 'model.safetensors.index.json';
  const shardsOf = async (name) =>
    Object.fromEntries(Object.entries(await filesOf(name)).filter(([file]) => file.includes('-of-')));
  const age = (folder, files) => {
    for (const file of Object.keys(files)) utimesSync(path.join(folder, file), 1e9, 1e9);
  };

  test.each([
    ['a', 'b-shards', WEIGHTS, `${INDEX} with its shards`],
    ['a-shards', 'b', `${INDEX} with its shards`, WEIGHTS],
    ['a', 'b-bin', WEIGHTS, 'pytorch_model.bin'],
    ['a-bin', 'b-shards', 'pytorch_model.bin', INDEX],
    ['lora', 'lora-later-bin', 'adapter_model.safetensors', 'adapter_model.bin'],
  ])('as %s and %s is refused before any cell is looked up', async (first, second, older, newer) => {
    const folder = await copyOf(first, second);
    age(folder, await filesOf(first));
    await expectRefusal(pin(folder), new RegExp(`saved to twice(?=.*${newer}).*that is ${older}\\.$`));
  });

  test("is refused as an adapter's base, as a writer of text, and in a run that has begun", async () => {
    const folder = await copyOf('a', 'b-bin');
    await expectRefusal(pin(loraOn(folder)), `${folder} was saved to twice`);
    await expectRefusal(engine.revisionOf({ id: './model', folder }), 'saved to twice');
    const begun = { ...(await pin(workspace(a))), folder, revision: await folderHash(folder) };
    await expectRefusal(engine.score(begun, CELLS), 'saved to twice');
  });

  test('is refused where the other copy is cut short', async () => {
    const cut = (await filesOf('b-bin'))['pytorch_model.bin'].subarray(0, 5000);
    await expectRefusal(pin(workspace({ ...a, 'pytorch_model.bin': cut })), /bin is damaged.*Delete it/);
  });

  test.each(['a-bin', 'a-half-bin', 'body-bin', 'a-shards'])(
    'with the same weights in %s works',
    async (other) => {
      await expectScoresOf('a', score(await copyOf(other, 'a')));
    },
  );

  test('with the same adapter works', async () => {
    await expectScoresOf('lora-merged', score(await copyOf('lora-bin', 'lora')));
  });

  test('works where only an index or unlisted shards are left of the earlier save', async () => {
    await expectScoresOf('a', score(workspace({ ...a, [INDEX]: (await filesOf('b-shards'))[INDEX] })));
    const [listed, unlisted] = [await filesOf('a-shards'), await shardsOf('b-shards')];
    const folder = workspace({ ...unlisted, ...listed });
    age(folder, unlisted);
    await expectScoresOf('a', score(folder));
    writeFiles(folder, unlisted);
    age(folder, listed);
    await expectRefusal(pin(folder), /saved to twice.*model-\*-of-0000\d\.safetensors/);
  });

  test('shards that an index keeps in another folder are part of the revision', async () => {
    const index = { metadata: {}, weight_map: { 'model.norm.weight': `parts/${WEIGHTS}` } };
    const [first, second] = [a, b].map((files) =>
      workspace({ 'config.json': a['config.json'], [INDEX]: index, [`parts/${WEIGHTS}`]: files[WEIGHTS] }),
    );
    const revisionOf = (folder) => engine.revisionOf({ id: './model', folder });
    expect(await revisionOf(first)).not.toBe(await revisionOf(second));
  });
});

test.each([
  ['compiled', 'a'],
  ['stacked', 'a'],
  ['inner', 'a'],
  ['lora', 'lora-merged'],
  ['lora-compiled', 'lora-merged'],
  ['lora-state', 'lora-merged'],
  ['lora-on-compiled', 'lora-merged'],
  ['tokens', 'tokens-merged'],
  ['tokens-alone', 'tokens-alone-merged'],
  ['tokens-untied', 'tokens-untied-merged'],
])('%s scores as %s does', async (name, equal) => {
  const { grid, note } = await score(await testCheckpoint(name));
  expectGridToMatch(grid, await expected(equal));
  expect(note).toBeUndefined();
});

test('a wrapped copy beside the plain weights is left out', async () => {
  const scoring = score(await testCheckpoint('averaged'));
  await expectScoresOf('a', scoring);
  expect((await scoring).note).toMatch(/scored without \d+ of its stored weights, such as module\./);
});

test('trained tokens are applied in half precision too', async () => {
  const [{ labels }] = await expected('tokens-alone-merged');
  const { grid } = await score(await testCheckpoint('tokens-alone'), { dtype: 'float16' });
  expect(Math.abs(grid.labelLogprobs[0] - labels[0])).toBeLessThan(0.05);
});

test.each([
  ['unknown-prefix', /stored as student\.model\.norm\.weight\. Remove "student\."/],
  ['empty', /tensors are empty \(20 of 20.*ZeRO-3.*zero_to_fp32/],
  ['lora-empty', /tensors are empty \(8 of 8.*ZeRO-3/],
  ['lora-none', /tensors are empty \(the file lists none\)/],
  ['flattened', /flattened, as FSDP/],
  ['flat-param', /flattened, as FSDP.*_flat_param/],
  ['lora-flattened', /flattened, as FSDP/],
  ['tokens-half-saved', /adds tokens, but lacks their input or output embeddings/],
])('%s is refused with its cause', async (name, cause) => {
  await expectRefusal(score(await testCheckpoint(name)), cause);
});

test("a library's sentence for each tensor is cut short", async () => {
  await expectRefusal(score(workspace(withSettings(lora, 'adapter_config.json', { r: 8 }))), /size mismatch/);
});

test.each([
  ['global_step9/mp_rank_00_model_states.pt', /DeepSpeed checkpoint.*zero_to_fp32/],
  ['pytorch_model_fsdp_0/__0_0.distcp', /FSDP checkpoint.*merge-weights/],
  ['pytorch_model_fsdp.bin', /Rename that to pytorch_model\.bin/],
])('a folder with only %s says how to get its weights', async (state, cause) => {
  const without = (files, ...names) =>
    Object.fromEntries(Object.entries(files).filter(([name]) => !names.includes(name)));
  for (const files of [
    {},
    without(a, WEIGHTS),
    without(a, WEIGHTS, 'config.json'),
    without(lora, 'adapter_model.safetensors'),
  ])
    await expectRefusal(score(workspace({ ...files, [state]: 'state' })), cause);
});

describe('kernel code from the Hub', () => {
  const quantised = (method) =>
    workspace(withSettings(a, 'config.json', { quantization_config: { quant_method: method } }));

  test('is not run unasked: MXFP4 weights are expanded, exactly, and a note says so', async () => {
    const scoring = score(await testCheckpoint('mxfp4'));
    await expectScoresOf('expanded', scoring);
    expect((await scoring).note).toMatch(/MXFP4 weights expanded to float32.*--allow-remote-code/);
  });

  test('that a model must have is named as the cause', async () => {
    await expectRefusal(score(quantised('eetq')), /needs kernel code from the Hub.*--allow-remote-code/);
  });

  test('is fetched ahead where it is allowed', async () => {
    const asked = workspace();
    const fault = `
import kernels
def install(repository, version):
    open(os.path.join("${asked}", f"{repository.split('/')[1]} {version}"), "w").close()
    if "deep-gemm" in repository:
        raise FileNotFoundError("no build for this machine")
kernels.install_kernel = install`;
    const model = { id: './model', folder: quantised('fp8'), revision: '' } as any;
    await faultyEngine(fault).engine.download(model);
    expect(filesIn(asked)).toEqual({});
    await faultyEngine(fault, {}, { allowRemoteCode: true }).engine.download(model);
    expect(Object.keys(filesIn(asked))).toEqual(['deep-gemm 2', 'finegrained-fp8 4']);
  });
});
