import { Engine } from '../lib/backends/engine/engine.js';
import { emptyGrid } from '../lib/scoring/grid.js';
import { indexCells } from '../lib/store/cell-index.js';
import { planShards } from '../lib/store/plan-shards.js';
import { writeShard } from '../lib/store/shards.js';
import type { Run } from '../runs/catalog/run.js';
import { catalogOf } from '../runs/kinds.js';
import { contentFreeCells } from '../runs/spec/cells.js';
import { resultsOf, totalCells } from '../runs/spec/spec.js';
import { prepareSweep } from '../runs/start/snapshot.js';
import { timeDashboard } from './dashboard.js';
import { madeUpTask } from './made-up.js';
import { log, show, spellsweep, writeConfig, type Bench } from './setup.js';

/** As in the paper: four models on seven classification tasks, and the rest antonyms and translation. */
const RESULTS = { all: 75, classification: 28 };

/** Stores random numbers for every cell of a run, in shards of 20 examples. */
async function fill(run: Run): Promise<void> {
  const engine = new Engine({ log });
  const pin = await engine.pin(run.spec.models[0]).finally(() => engine.close());
  await run.savePins([pin]);
  for (const pair of resultsOf(run.spec)) {
    const cells = await run.cells(pair, pin);
    const sizing = {
      frame: cells.frame,
      pin: { ...pin, device: 'cuda' },
      limits: { examples: 20 },
      most: Infinity,
    };
    for (const wanted of [cells, contentFreeCells(run.kind, cells)]) {
      const shards = await planShards(run.store, wanted, await indexCells(run.store, wanted), sizing);
      const writes = shards.map((shard) => {
        const grid = emptyGrid(
          shard.examples.to - shard.examples.from,
          shard.prompts.to - shard.prompts.from,
          cells.frame.labels?.length ?? 1,
        );
        grid.contextTokens = grid.contextTokens.map((_, cell) => 70 + ((cell % grid.prompts) % 20));
        grid.contextLogprob = grid.contextLogprob.map(() => -200 - 20 * Math.random());
        grid.labelLogprobs = grid.labelLogprobs.map(() => -5 * Math.random());
        return writeShard(run.store, wanted.prefix, shard, grid, {});
      });
      await Promise.all(writes);
    }
  }
}

export async function largeStore(bench: Bench): Promise<void> {
  const classes = await madeUpTask(bench, { examples: 1000, prompts: 120, words: 50 }, 'labelled');
  const words = await madeUpTask(bench, { examples: 1000, prompts: 120, words: 4 }, 'word');
  const tasks = Array.from({ length: RESULTS.all }, (_, at) => ({
    ...(at < RESULTS.classification ? classes : words),
    name: `task-${at}`,
    // Another truncation limit makes other cells.
    maxInputTokens: 500 + at,
  }));
  const { file } = await writeConfig(bench, { tasks });
  const { store, spec } = await prepareSweep(file, {});
  await fill(await catalogOf(store).runFor(spec));
  for (const [name, command] of [
    ['plan', 'plan'],
    ['a run that only analyses and reports', 'run'],
  ]) {
    const { seconds, megabytes } = await spellsweep([command, file]);
    show(`${totalCells(spec)} stored cells, ${name}`, `${seconds.toFixed(1)} s, ${megabytes.toFixed(0)} MB`);
  }
  await timeDashboard(file);
}
