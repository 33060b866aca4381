// A fault that lasts is a ModelError, which is never retried. One that may pass stays an EngineError, which is.
import path from 'node:path';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { enginePython } from '../../lib/backends/engine/python.js';
import { classification, faultyEngine } from '../support/engine.js';
import { COMMIT, filesIn, startHub } from '../support/hub.js';
import { freePort } from '../support/standing.js';
import { log, testFolder } from '../support/tools.js';
import { workspace } from '../support/workspace.js';

const hub = await startHub();
const [llama, sharded] = [filesIn(await testFolder('llama')), filesIn(await testFolder('sharded'))];
const { 'model.safetensors': weights, ...weightless } = llama;

const lasting = (cause) => ({ name: 'ModelError', message: expect.stringMatching(cause) });
const passing = (cause) => ({ name: 'EngineError', message: expect.stringMatching(cause) });
const pinOf = (id) => ({
  id,
  revision: COMMIT,
  dtype: 'float32' as const,
  parameters: 1,
  positions: 99,
  device: 'cpu',
});

// The Hub's client waits about 20 seconds between its own attempts.
const NO_WAITS = 'import time; time.sleep = lambda seconds: None';

function hubEngine(env = {}, fault = '') {
  const cache = workspace();
  const settings = { HF_ENDPOINT: hub.url, HF_HUB_CACHE: cache, HF_TOKEN: 'hf_a_test_token', ...env };
  return { ...faultyEngine(`${NO_WAITS}\n${fault}`, settings), cache };
}

describe('on the Hub', () => {
  test('a lasting fault is given with its cause at the first attempt, and a passing one is outlived', async () => {
    const { engine } = hubEngine();
    const cases = {
      'lab/gated': [llama, /it is gated/],
      'lab/weightless': [weightless, /it has no weights/],
      'lab/cut': [
        { ...llama, 'model.safetensors': weights.subarray(0, 5000) },
        /cut short.*delete .*models--lab--cut/,
      ],
      'lab/baseless': [{ 'adapter_config.json': '{}' }, /an adapter.*has no base_model_name_or_path/],
      'lab/ia3': [
        { ...llama, 'adapter_config.json': '{"peft_type": "IA3"}' },
        /of the type IA3.*merge_and_unload/,
      ],
      'lab/gguf': [{ 'model.gguf': 'GGUF' }, /it has no config\.json on the Hub/],
    } as const;
    hub.faults['lab/gated/model.safetensors'] = [403, 'GatedRepo'];
    const load = async (id) => engine.load(await engine.pin({ id, pool: 'default' }));
    for (const [id, [files, cause]] of Object.entries(cases)) {
      hub.models[id] = files;
      await expect(load(id)).rejects.toMatchObject(lasting(cause));
    }

    hub.models['lab/busy'] = llama;
    for (const [file, status] of [
      ['model.safetensors', 503],
      ['tokenizer.json', 429],
    ] as const) {
      hub.faults = { [`lab/busy/${file}`]: [status] };
      await expect(engine.download(pinOf('lab/busy'))).rejects.toMatchObject(
        passing(`${status} for its ${file}`),
      );
    }
    hub.faults = {};
    await engine.download(pinOf('lab/busy'));
    expect(hub.downloads).toContain('lab/busy/tokenizer.json');
  });

  test('fetch takes one copy of the weights, which then load offline', async () => {
    const copies = { 'consolidated.safetensors': weights, 'pytorch_model.bin': weights };
    hub.models['lab/twice'] = { ...sharded, ...copies };
    const { engine, cache } = hubEngine();
    await engine.revisionOf({ id: 'lab/twice' });
    await engine.download(pinOf('lab/twice'));
    const fetched = hub.downloads
      .filter((file) => file.startsWith('lab/twice/'))
      .map((file) => path.basename(file));
    expect(fetched.sort()).toEqual(Object.keys(sharded).sort());

    const offline = hubEngine({ HF_HUB_CACHE: cache, HF_HUB_OFFLINE: '1' }).engine;
    const pin = await offline.pin({ id: 'lab/twice', pool: 'default' });
    const { grid } = await offline.score(pin, classification(['A coat.'], ['Good?'], ['yes', 'no']));
    expect(grid.labelLogprobs[0]).toBeLessThan(0);
  });

  test("a mirror's bare 404 means only that a file is absent", async () => {
    hub.models['lab/mirrored'] = sharded;
    for (const file of ['model.safetensors', 'special_tokens_map.json', 'adapter_config.json'])
      hub.faults[`lab/mirrored/${file}`] = [404];
    await hubEngine().engine.download(pinOf('lab/mirrored'));
    expect(hub.downloads).toContain('lab/mirrored/model-00002-of-00002.safetensors');
  });

  test('weights that are not cached are a lasting fault without the Hub', async () => {
    hub.models['lab/half'] = llama;
    const { engine, cache } = hubEngine();
    await engine.revisionOf({ id: 'lab/half' });
    for (const [env, cause] of [
      [{ HF_HUB_OFFLINE: '1' }, /lacks its model\.safetensors, and HF_HUB_OFFLINE is set/],
      [
        { HF_ENDPOINT: `http://127.0.0.1:${await freePort()}` },
        /the Hub is out of reach for its model\.safetensors/,
      ],
    ] as const) {
      const cutOff = hubEngine({ HF_HUB_CACHE: cache, ...env }).engine;
      await expect(cutOff.download(pinOf('lab/half'))).rejects.toMatchObject(lasting(cause));
    }
  });

  // Permissions don't bind root, and a full disk takes a mount, so the system's errors are injected.
  test.each([
    ['ENOSPC', 'No space left on device'],
    ['EROFS', 'Read-only file system'],
    ['EACCES', 'Permission denied'],
  ])('a cache that answers %s is a lasting fault', async (code, words) => {
    hub.models['lab/llama'] = llama;
    const fault = `
import errno, sys
def refuse(event, args):
    if event == "open" and str(args[0]).endswith(".incomplete"):
        raise OSError(errno.${code}, os.strerror(errno.${code}))
sys.addaudithook(refuse)`;
    const { engine, cache } = hubEngine({}, fault);
    const cause = `can't be saved in the cache ${cache} \\(${words}\\).*HF_HUB_CACHE`;
    await expect(engine.download(pinOf('lab/llama'))).rejects.toMatchObject(lasting(cause));
  });
});

/** Makes an operation of the engine run this Python in place of its own. */
const replacing = (operation, code) => `
from spellsweep_engine.session import Session
def replacement(self, **args):
    ${code}
Session.${operation} = replacement`;

test.each(['load', 'describe'])(
  'a model whose %s kills Python is given up at the third death',
  async (operation) => {
    const { engine } = faultyEngine(replacing(operation, 'os.kill(os.getpid(), 9)'));
    const folder = workspace({ 'config.json': { operation } });
    const attempt = (id) =>
      operation === 'load' ? engine.load(pinOf(id)) : engine.pin({ id, folder, pool: 'default' });
    for (const id of ['lab/a', 'lab/b', 'lab/a', 'lab/b'])
      await expect(attempt(id)).rejects.toMatchObject(passing(/SIGKILL/));
    await expect(attempt('lab/a')).rejects.toMatchObject(lasting(/3 times in a row.*memory.*SIGKILL/));
    // Whoever mends the cause and resumes starts afresh.
    await expect(attempt('lab/a')).rejects.toMatchObject(passing(/SIGKILL/));
  },
);

test('a passing fault is given up once it has lasted four minutes, but an old one is forgotten', async () => {
  vi.useFakeTimers({ toFake: ['Date'] });
  onTestFinished(() => void vi.useRealTimers());
  const { engine } = faultyEngine(replacing('load', 'raise RuntimeError("CUDA error: launch failure")'));
  const loadAfter = (minutes) => {
    vi.setSystemTime(Date.now() + minutes * 60_000);
    return expect(engine.load(pinOf('lab/a'))).rejects;
  };
  for (const minutes of [0, 60, 1.5, 1.5]) await loadAfter(minutes).toMatchObject(passing(/launch failure/));
  await loadAfter(1.5).toMatchObject(lasting(/for 4 minutes.*launch failure/));
});

test('a model is not blamed when its worker stops', async () => {
  const { engine } = faultyEngine(replacing('load', 'import time; time.sleep(600)'));
  await engine.environment();
  const loads = Promise.allSettled([1, 2, 3, 4].map(() => engine.load(pinOf('lab/a'))));
  await engine.close();
  for (const load of await loads) expect(load).toMatchObject({ reason: passing(/stopped/) });
});

test.each([
  ['RuntimeError("Invalid buffer size: 24.00 GiB")', 'memory'],
  ['RuntimeError("CUDA error: CUBLAS_STATUS_ALLOC_FAILED when calling cublasCreate")', 'memory'],
  ['RuntimeError("unable to mmap 9 bytes: Cannot allocate memory (12)")', 'memory'],
  ['RuntimeError("CUDA error: an illegal memory access was encountered")', 'transient'],
  ['OSError(116, "Stale file handle")', 'transient'],
  ['RuntimeError("CUDA error: no kernel image is available for execution on the device")', 'permanent'],
  ['OSError("Error no file named model.safetensors")', 'permanent'],
  ['SystemExit(3)', 'permanent'],
])('%s is of the kind %s', async (error, kind) => {
  const process = await faultyEngine(replacing('tokenize', `raise ${error}`)).engine.start();
  await expect(process.call('tokenize', { texts: [] })).rejects.toMatchObject({ kind });
});

test('an engine that fails by itself says why', async () => {
  const { engine } = faultyEngine(replacing('__init__', 'raise RuntimeError("no session today")'));
  await expect(engine.environment()).rejects.toThrow(/exit code 1.*no session today/);
});

test("a cache folder that can't be written only loses what it would remember", async () => {
  vi.stubEnv('SPELLSWEEP_PYTHON', await enginePython(log));
  vi.stubEnv('SPELLSWEEP_CACHE', path.join(workspace({ file: '' }), 'file'));
  const model = { id: './model', folder: workspace({ 'config.json': {} }) };
  expect(await faultyEngine('').engine.revisionOf(model)).toMatch(/^\w+$/);
});
