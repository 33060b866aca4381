import { writeFile } from 'node:fs/promises';
import { Engine } from '../lib/backends/engine/engine.js';
import { scoreCells } from '../lib/backends/tokens/score-cells.js';
import { packagePath } from '../lib/paths.js';
import { taskCells } from '../runs/spec/cells.js';
import { prepareSweep } from '../runs/start/snapshot.js';
import { log, writeConfig, type Bench } from './setup.js';

const EXAMPLES: Record<string, number> = { ag_news: 6, imdb: 6, antonyms: 24 };

/** Writes the shapes of real trees for bench/python/gpu.py. They hold no token, so no data is in them. */
export async function recordTrees(bench: Bench): Promise<void> {
  const names = Object.keys(EXAMPLES).filter((name) => name in bench.tasks);
  const tasks = names.map((name) => ({ ...bench.tasks[name], examples: EXAMPLES[name] }));
  const { store, spec } = await prepareSweep((await writeConfig(bench, { tasks })).file, {});
  const engine = new Engine({ log });
  const model = await engine.load(await engine.pin(spec.models[0]));
  const depths: Record<string, number[]> = {};
  for (const task of spec.tasks) {
    model.score = (tree) => {
      depths[task.name] ??= [...tree.depths];
      return Promise.resolve({ logprobs: new Float32Array(tree.edgeNodes.length), tokens: 0 });
    };
    await scoreCells(model, await taskCells(store, task, model.pin));
  }
  await engine.close();
  await writeFile(packagePath('bench/python/trees.json'), `${JSON.stringify({ format: 1, depths })}\n`);
}
