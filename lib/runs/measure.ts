import type { MeasuredTask } from '../analysis/measured-task.js';
import type { Summary } from '../analysis/summary.js';
import type { Pin } from '../engine/pin.js';
import { ExplainedError } from '../errors.js';
import { copyCell, emptyGrid, type Grid } from '../scoring/grid.js';
import { indexCells } from '../store/cell-index.js';
import { readShards } from '../store/shards.js';
import type { Run } from './run.js';
import { describePair, nameOf, pairsOf, type Pair } from './spec.js';

export interface Measurement {
  /** Absent unless every cell is stored and sound. */
  measured?: MeasuredTask;
  /** The keys of the shards that were read. */
  shards: string[];
  damaged: string[];
  missing: number;
}

/** Reads one model's cells on one task. `preferred` names the shards that the run's summary was made from. */
export async function measurePair(
  run: Run,
  pair: Pair,
  pin: Pin,
  preferred?: Set<string>,
): Promise<Measurement> {
  const cells = await run.cells(pair, pin);
  const index = await indexCells(run.store, cells, preferred);
  const { grid, damaged } = await readShards(run.store, cells, index, cells.frame.labels?.length ?? 1);
  const shards = index.shards.map(({ key }) => key);
  if (index.missing > 0 || damaged.length > 0) {
    const lost = new Set(damaged.map((key) => shards.indexOf(key)));
    return {
      shards,
      damaged,
      missing: index.missing + index.sources.filter((source) => lost.has(source)).length,
    };
  }
  const { name, builtIn, kind, language } = run.spec.tasks[pair.task];
  const measured = {
    model: { id: pin.id, revision: pin.revision, dtype: pin.dtype, parameters: pin.parameters },
    task: name,
    builtIn,
    kind,
    language: language?.code,
    frame: cells.frame,
    sample: cells.sample,
    prompts: cells.pool,
    grid: withRepeats(grid, cells.exampleOfRow),
  };
  return { measured, shards, damaged, missing: 0 };
}

/** A repeated input is computed once and counts each time. */
function withRepeats(grid: Grid, exampleOfRow: number[]): Grid {
  if (exampleOfRow.length === grid.examples) return grid;
  const full = emptyGrid(exampleOfRow.length, grid.prompts, grid.labels);
  exampleOfRow.forEach((example, row) => {
    for (let prompt = 0; prompt < grid.prompts; prompt++) {
      copyCell(grid, example * grid.prompts + prompt, full, row * grid.prompts + prompt);
    }
  });
  return full;
}

/** The cells behind a run's summary, a task at a time. */
export async function* measuredTasks(run: Run, summary: Summary): AsyncGenerator<MeasuredTask> {
  const pins = await run.pins();
  const preferred = new Set((await run.read('shards'))?.keys);
  for (const pair of pairsOf(run.spec)) {
    const name = describePair(nameOf(run.spec, pair));
    if (summary.missing.some((missing) => describePair(missing) === name)) continue;
    const pin = pins[pair.model];
    const found = pin && (await measurePair(run, pair, pin, preferred));
    if (!found?.measured) {
      throw new ExplainedError(
        `Shards of ${name} are damaged or gone. \`spellsweep resume ${run.id}\` computes them again.`,
      );
    }
    yield found.measured;
  }
}
