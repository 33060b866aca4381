import type { MeasuredTask } from '../../lib/analysis/measured-task.js';
import { describeResult } from '../../lib/analysis/results.js';
import type { Pin } from '../../lib/backends/backend.js';
import { seriesNames, trainingStep } from '../../lib/config/series.js';
import { modelName } from '../../lib/config/types.js';
import { ExplainedError } from '../../lib/errors.js';
import { mostAnswers } from '../../lib/prompts/render.js';
import { copyCell, emptyGrid, type Grid } from '../../lib/scoring/grid.js';
import { indexCells, type WantedCells } from '../../lib/store/cell-index.js';
import { readShards } from '../../lib/store/shards.js';
import type { Summary } from '../../lib/summary/summary.js';
import type { Run } from '../catalog/run.js';
import { contentFreeCells, type TaskCells } from '../spec/cells.js';
import { nameOf, resultsOf, type ResultIndex } from '../spec/spec.js';

/** Shards that a finished run had read can't be read now. */
export class LostShardsError extends ExplainedError {
  override name = 'LostShardsError';
}

export interface Measurement {
  /** Absent unless every cell is stored and sound. */
  measured?: MeasuredTask;
  /** The keys of the shards that were read. */
  shards: string[];
  damaged: string[];
  missing: number;
  /** Also true where the task needs no content-free cells. */
  contentFreeStored: boolean;
}

/** As much of one model's cells on one task as is stored. The other cells of `measured` are empty. */
export interface TaskReading extends Required<Measurement> {
  cells: TaskCells;
  isStored: (row: number, prompt: number) => boolean;
}

/** Reads one model's cells on one task. `preferred` names the shards that the run's summary was made from. */
export async function measureTask(
  run: Run,
  result: ResultIndex,
  pin: Pin,
  preferred?: Set<string>,
): Promise<Measurement> {
  const { measured, shards, damaged, missing, contentFreeStored } = await readTask(
    run,
    result,
    pin,
    preferred,
  );
  return { measured: missing === 0 ? measured : undefined, shards, damaged, missing, contentFreeStored };
}

export async function readTask(
  run: Run,
  result: ResultIndex,
  pin: Pin,
  preferred?: Set<string>,
): Promise<TaskReading> {
  const cells = await run.cells(result, pin);
  return readCells(run, result, pin, [cells, contentFreeCells(run.kind, cells)], preferred);
}

/** The same for any rows and prompts of that task. */
export async function readCells(
  run: Run,
  result: ResultIndex,
  pin: Pin,
  [cells, wantedContentFree]: [TaskCells, WantedCells],
  preferred?: Set<string>,
): Promise<TaskReading> {
  const read = async (wanted: WantedCells) => {
    const index = await indexCells(run.store, wanted, preferred);
    const { grid, damaged } = await readShards(
      run.store,
      wanted,
      index,
      mostAnswers(cells.frame, cells.examples),
    );
    const shards = index.shards.map(({ key }) => key);
    const lost = new Set([-1, ...damaged.map((key) => shards.indexOf(key))]);
    const holds = (cell: number): boolean => !lost.has(index.sources[cell]);
    const missing = index.sources.reduce((count, source) => count + Number(lost.has(source)), 0);
    return { grid, shards, damaged, holds, missing };
  };
  const [own, contentFree] = await Promise.all([read(cells), read(wantedContentFree)]);
  const { name, builtIn, kind, language, seed, sampleSeed, harness } = run.spec.tasks[result.task];
  const model = run.spec.models[result.model];
  const measured = {
    model: {
      id: pin.id,
      name: model.name,
      series: seriesNames(run.spec.models).get(modelName(model)),
      trainingStep: trainingStep(model, pin.trainingStep),
      revision: pin.revision,
      dtype: pin.dtype,
      parameters: pin.parameters,
      noPerplexity: pin.noPerplexity ?? cells.frame.noPerplexity,
    },
    task: name,
    builtIn,
    kind,
    language: language?.code,
    seed,
    sampleSeed,
    harness,
    frame: cells.frame,
    sample: cells.sample,
    prompts: cells.written,
    grid: withRepeats(own.grid, cells.exampleOfRow),
    contentFree: contentFree.missing === 0 && contentFree.grid.examples > 0 ? contentFree.grid : undefined,
  };
  return {
    cells,
    measured,
    shards: [...own.shards, ...contentFree.shards],
    damaged: [...own.damaged, ...contentFree.damaged],
    missing: own.missing,
    isStored: (row, prompt) => own.holds(cells.exampleOfRow[row] * own.grid.prompts + prompt),
    contentFreeStored: contentFree.missing === 0,
  };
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
  for (const result of resultsOf(run.spec)) {
    const name = describeResult(nameOf(run.spec, result));
    if (!summary.missing.some((missing) => describeResult(missing) === name))
      yield await measuredTask(run, result);
  }
}

/** The cells behind one result of a run's summary. */
export async function measuredTask(run: Run, result: ResultIndex): Promise<MeasuredTask> {
  const pin = (await run.pins())[result.model];
  const found = pin && (await measureTask(run, result, pin, new Set((await run.read('shards'))?.keys)));
  if (found?.measured) return found.measured;
  throw new LostShardsError(
    `Shards of ${describeResult(nameOf(run.spec, result))} are damaged or gone. ${run.command('resume')} computes them again.`,
  );
}
