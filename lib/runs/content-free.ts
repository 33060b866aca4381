import { usesContentFree } from '../selection/choices.js';
import type { WantedCells } from '../store/cell-index.js';
import type { PairCells } from './pair-cells.js';
import type { Spec } from './spec.js';

/** CC averages over all three. PMI reads the first. */
const INPUTS = ['', 'N/A', '[MASK]'];

export function calibratesContentFree({ selection, prediction }: Spec): boolean {
  return usesContentFree((selection ?? prediction)?.calibration ?? 'none');
}

/**
 * The cells that CC and PMI need, where a run calibrates so or compares the calibrations. They are no part of its
 * grid, and have a folder of their own.
 */
export function contentFreeCells(spec: Spec, { prefix, prompts, sample }: PairCells): WantedCells {
  const compared =
    !spec.selection?.raced && prompts.length > 1 && sample.rows.some(({ gold }) => gold !== undefined);
  return {
    prefix: prefix.replace('/cells/', '/content-free/'),
    examples: calibratesContentFree(spec) || compared ? INPUTS.map((input) => ({ input })) : [],
    prompts,
  };
}
