import { crc32 } from 'node:zlib';
import { emptyGrid } from '../../../lib/scoring/grid.js';
import { writeShard } from '../../../lib/store/shards.js';
import { Store } from '../../../lib/store/store.js';
import { catalogOf } from '../../../runs/kinds.js';
import { resultsOf } from '../../../runs/spec/spec.js';
import { prepareSweep } from '../../../runs/start/snapshot.js';
import { finishRun } from '../../../runs/sweep/finish.js';
import { planTask } from '../../../runs/work/shards.js';

export function pinOf(id) {
  return {
    id,
    revision: 'r',
    dtype: 'float32',
    parameters: 1,
    positions: 2048,
    device: 'cuda',
    scoringVersion: 2,
  } as const;
}

/** Takes a workflow's steps for these results, with made-up scores. Gives the number of shards. */
export async function score(run, results = resultsOf(run.spec)) {
  const { store } = run;
  const pins = run.spec.models.map(({ id }) => pinOf(id));
  await run.savePins(pins);
  let stored = 0;
  for (const result of results) {
    const { context, shards } = await planTask(run, result, pins[result.model]);
    for (const { examples, prompts, contentFreePrefix } of shards) {
      const read = async ({ list, from, to }) => (await store.getBlob(list)).slice(from, to);
      const [inputs, pool] = [await read(examples), await read(prompts)];
      const { labels } = await store.getBlob(context.frame);
      const grid = emptyGrid(inputs.length, pool.length, labels.length);
      const scoreOf = (...parts) => -1 - (crc32(JSON.stringify([context.pin.id, ...parts])) % 997) / 100;
      grid.contextTokens.fill(9);
      grid.contextLogprob.set(inputs.flatMap((input) => pool.map((prompt) => 3 * scoreOf(input, prompt))));
      grid.labelLogprobs.set(
        inputs.flatMap((input) =>
          pool.flatMap((prompt) => labels.map((word) => scoreOf(input, prompt, word))),
        ),
      );
      await writeShard(store, contentFreePrefix ?? context.prefix, { examples, prompts }, grid, {});
      stored++;
    }
  }
  return stored;
}

export async function finish(run) {
  const shards = await score(run);
  await finishRun(run, { computed: 0, failures: [], final: true });
  return shards;
}

/** A config's run, which says that it is running and has no cell yet. */
export async function begin(config, options = {}) {
  const { store, spec } = await prepareSweep(config, options);
  const run = await catalogOf(await Store.open(store.location)).runFor(spec);
  await run.setStatus({ state: 'running' });
  return run;
}

export async function storedSweep(config, options = {}) {
  const run = await begin(config, options);
  await finish(run);
  return run;
}
