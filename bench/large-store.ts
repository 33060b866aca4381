import { prepare } from '../client/run.js';
import { Engine } from '../lib/engine/engine.js';
import { runFor } from '../lib/runs/catalog.js';
import { findGaps, planShards } from '../lib/runs/plan-shards.js';
import type { Run } from '../lib/runs/run.js';
import { pairsOf, totalCells } from '../lib/runs/spec.js';
import { emptyGrid } from '../lib/scoring/grid.js';
import { indexCells } from '../lib/store/cell-index.js';
import { writeShard } from '../lib/store/shards.js';
import { madeUpTask } from './made-up.js';
import { idleEngine, log, show, spellsweep, writeConfig, type Bench } from './setup.js';

/** The paper has about 73 results of 1,000 examples and 120 prompts. Here all of them have four labels. */
const RESULTS = 75;

/** Stores random numbers for every cell of a run, in shards of 20 examples. */
async function fill(run: Run): Promise<void> {
  const engine = new Engine({ log });
  const pin = await engine.pin(run.spec.models[0]).finally(() => engine.close());
  await run.savePins([pin]);
  for (const pair of pairsOf(run.spec)) {
    const cells = await run.cells(pair, pin);
    const sizing = {
      frame: cells.frame,
      pin: { ...pin, device: 'cuda' },
      limits: { examples: 20 },
      most: Infinity,
    };
    const shards = await planShards(run.store, findGaps(cells, await indexCells(run.store, cells)), sizing);
    const writes = shards.map((shard) => {
      const grid = emptyGrid(shard.examples.to - shard.examples.from, cells.prompts.length, 4);
      grid.contextTokens.fill(80);
      grid.contextLogprob = grid.contextLogprob.map(() => -200 - 50 * Math.random());
      grid.labelLogprobs = grid.labelLogprobs.map(() => -5 * Math.random());
      return writeShard(run.store, cells.prefix, shard, grid, {});
    });
    await Promise.all(writes);
  }
}

export async function largeStore(bench: Bench): Promise<void> {
  const task = await madeUpTask(bench, { examples: 1000, prompts: 120, words: 50 });
  // Another truncation limit makes other cells.
  const tasks = Array.from({ length: RESULTS }, (_, at) => ({
    ...task,
    name: `task-${at}`,
    maxInputTokens: 500 + at,
  }));
  const { file } = await writeConfig(bench, { tasks });
  const { store, spec } = await prepare(file, {});
  await fill(await runFor(store, spec));
  for (const [name, command] of [
    ['plan', 'plan'],
    ['a run that only analyses and reports', 'run'],
  ]) {
    const { seconds, megabytes } = await spellsweep([command, file], await idleEngine(bench));
    show(`${totalCells(spec)} stored cells, ${name}`, `${seconds.toFixed(1)} s, ${megabytes.toFixed(0)} MB`);
  }
}
