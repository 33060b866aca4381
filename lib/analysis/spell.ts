import { mean, standardDeviation } from 'simple-statistics';
import { isPresent } from '../lists.js';
import { percentileInterval, resamples } from './bootstrap.js';
import { type CellValues, meanAt } from './cell-values.js';
import { lowest } from './ranking.js';
import { groupMean } from './spread.js';
import type { Gain, Measure, PromptResult, TaskResult } from './summary.js';

/** The paper's k. */
const SELECTED_PROMPTS = 3;

/** Standard errors. A prompt this far behind would be selected in far fewer than one resample of a thousand. */
const HOPELESS = 8;

export interface SpellAnalysis {
  spell: TaskResult['spell'];
  /** The resampled gains in accuracy over the seeds, for the interval of an average over tasks. */
  gainDraws: number[];
}

/**
 * Compares the lowest-perplexity prompts with the seeds and the pool. The intervals resample the examples and
 * select again each time, so they hold the luck of the selection as well as that of the measurement.
 */
export function analyseSpell(prompts: PromptResult[], cells: CellValues): SpellAnalysis {
  const pool = prompts.map((_, place) => place);
  const seeds = pool.filter((place) => prompts[place].step === 0);
  const selected = lowest(
    prompts.map((prompt) => prompt.perplexity),
    SELECTED_PROMPTS,
  );
  const selections = cells.labelled.length > 1 ? resampledSelections(cells, selected) : [];

  const analysis: SpellAnalysis = { spell: { selected, score: null, accuracy: null }, gainDraws: [] };
  for (const measure of ['score', 'accuracy'] as const) {
    if (prompts[0][measure] === null) continue;
    const group = (places: number[]) =>
      groupMean(places.map((place) => prompts[place][measure]).filter(isPresent));
    const gainOver = (places: number[]) => {
      const draws = resampledGains(cells, measure, selections, places);
      if (measure === 'accuracy' && places === seeds) analysis.gainDraws = draws;
      return gainOf(group(selected).mean - group(places).mean, draws);
    };
    analysis.spell[measure] = {
      selected: group(selected),
      seeds: seeds.length > 0 ? group(seeds) : null,
      pool: group(pool),
      gainOverSeeds: seeds.length > 0 ? gainOver(seeds) : null,
      gainOverPool: gainOver(pool),
    };
  }
  return analysis;
}

export function gainOf(value: number, draws: number[]): Gain {
  return draws.length > 0 ? { value, interval: percentileInterval(draws) } : { value };
}

/** Labelled and unlabelled rows are resampled apart, so every resample has as many of each as the sample. */
function resampledSelections({ labelled, unlabelled, prompts }: CellValues, selected: number[]): number[][] {
  // Leaving out the prompts that no resample would select saves most of a summary's time.
  const contenders = [...prompts.keys()].filter(
    (place) => !selected.every((leader) => isFarAbove(prompts[place].perplexity, prompts[leader].perplexity)),
  );
  const others = resamples(unlabelled);
  return Array.from(resamples(labelled), (drawn) => {
    const rows = drawn.concat(others.next().value as number[]);
    const perplexities = contenders.map((place) => meanAt(prompts[place].perplexity, rows));
    return lowest(perplexities, SELECTED_PROMPTS).map((rank) => contenders[rank]);
  });
}

function isFarAbove(column: Float64Array, other: Float64Array): boolean {
  const differences = Array.from(column, (value, row) => value - other[row]);
  return mean(differences) > (HOPELESS * standardDeviation(differences)) / Math.sqrt(differences.length);
}

/** Draws the labelled rows again, the same from the same seed: keeping them would take 1,000 samples' memory. */
function resampledGains(
  cells: CellValues,
  measure: Measure,
  selections: number[][],
  others: number[],
): number[] {
  const columnOf = (place: number) => cells.prompts[place][measure];
  const columns = others.map(columnOf);
  const baseline = columns[0].map((_, row) => mean(columns.map((column) => column[row])));
  const drawn = resamples(cells.labelled);
  return selections.map((selected) => {
    const rows = drawn.next().value as number[];
    return mean(selected.map((place) => meanAt(columnOf(place), rows))) - meanAt(baseline, rows);
  });
}
