import { execFileSync } from 'node:child_process';
import { expect, test } from 'vitest';
import { enginePython } from '../../lib/backends/engine/python.js';
import { packagePath } from '../../lib/paths.js';
import { log, testFolder } from '../support/tools.js';

async function printedBy(script, args) {
  return execFileSync(await enginePython(log), [packagePath(`test/reference/${script}`), ...args], {
    env: { ...process.env, PYTHONPATH: packagePath('engine') },
    encoding: 'utf8',
    stdio: 'pipe',
  });
}

test('the GPU check scores every dtype and path rightly, on small models', async () => {
  const { results } = JSON.parse(
    await printedBy('../../bench/python/gpu.py', [
      '--small',
      '--parts',
      'exact',
      '--models',
      'BLOOM',
      'OLMoE',
    ]),
  );
  expect(results).toHaveLength(6);
  for (const { right, errors } of results) {
    expect(right).toBe(true);
    expect(Object.keys(errors)).toEqual(['tree', 'states', 'batches', 'alone']);
  }
});

test('attention keeps its blocks on every GPU and avoids cuDNN, and no offloading is silent', async () => {
  const folders = await Promise.all(['llama', 'pickled'].map(testFolder));
  const offloaded = expect.stringContaining('offloaded to main memory');
  const refused = { kind: 'model', message: expect.stringContaining('offloaded to disk') };
  expect(JSON.parse(await printedBy('gpu_stand_ins.py', folders))).toEqual({
    cudnn: false,
    mask: {
      blockShapes: [
        [4, 4],
        [4, 8],
      ],
      copiedOnce: true,
      alteredKeepsBlocks: false,
    },
    allGpusUsed: [],
    idleGpus: [expect.stringContaining('uses 1 of 4 GPUs')],
    inMainMemory: [offloaded, offloaded],
    onDisk: [refused, refused],
  });
});
