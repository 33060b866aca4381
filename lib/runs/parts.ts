import type { MeasuredTask } from '../analysis/measured-task.js';
import { distinct } from '../lists.js';
import { copyCell, emptyGrid } from '../scoring/grid.js';
import type { WantedCells } from '../store/cell-index.js';
import type { PairCells } from './pair-cells.js';

/** Some rows of a sample with some prompts of a pool, by their places. */
export interface Part {
  rows: number[];
  prompts: number[];
}

export function cellsOfPart(cells: PairCells, { rows, prompts }: Part): WantedCells {
  return {
    prefix: cells.prefix,
    examples: distinct(rows.map((row) => cells.examples[cells.exampleOfRow[row]])),
    prompts: prompts.map((prompt) => cells.prompts[prompt]),
  };
}

/** Parts that hold the same cells as these, each of them once. */
export function withoutOverlap(parts: Part[]): Part[] {
  const partsOfPrompt = new Map<number, number[]>();
  parts.forEach(({ prompts }, place) => {
    for (const prompt of prompts) partsOfPrompt.set(prompt, [...(partsOfPrompt.get(prompt) ?? []), place]);
  });
  const merged = new Map<string, Part>();
  for (const [prompt, own] of partsOfPrompt) {
    const part = merged.get(own.join()) ?? {
      rows: distinct(own.flatMap((place) => parts[place].rows)).sort((a, b) => a - b),
      prompts: [],
    };
    part.prompts.push(prompt);
    merged.set(own.join(), part);
  }
  return [...merged.values()];
}

export function measuredPart(whole: MeasuredTask, { rows, prompts }: Part): MeasuredTask {
  const grid = emptyGrid(rows.length, prompts.length, whole.grid.labels);
  rows.forEach((row, down) => {
    prompts.forEach((prompt, across) =>
      copyCell(whole.grid, row * whole.grid.prompts + prompt, grid, down * prompts.length + across),
    );
  });
  return {
    ...whole,
    sample: { ...whole.sample, rows: rows.map((row) => whole.sample.rows[row]) },
    prompts: prompts.map((prompt) => whole.prompts[prompt]),
    grid,
    contentFree: undefined,
  };
}
