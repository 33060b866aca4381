import { mean } from 'simple-statistics';
import { percentileInterval, resamples } from './bootstrap.js';
import { type CellValues, promptSums } from './cell-values.js';
import { lowest } from './ranking.js';
import { groupMean, isPresent } from './spread.js';
import type { Gain, Measure, PromptResult, TaskResult } from './summary.js';

/** The paper's k. */
const SELECTED_PROMPTS = 3;

/** The rows of one resample, and the prompts that SPELL selects on them. */
interface Reselection {
  labelledRows: number[];
  selected: number[];
}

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
  const measures = (['score', 'accuracy'] as const).filter((measure) => prompts[0][measure] !== null);
  const contests = measures.map((measure) => contest(cells, measure, seeds, pool));
  if (cells.labelled.filter(Boolean).length > 1) {
    for (const reselection of reselections(cells)) for (const { draw } of contests) draw(reselection);
  }

  const analysis: SpellAnalysis = { spell: { selected, score: null, accuracy: null }, gainDraws: [] };
  for (const { measure, overSeeds, overPool } of contests) {
    const group = (places: number[]) =>
      groupMean(places.map((place) => prompts[place][measure]).filter(isPresent));
    const means = {
      selected: group(selected),
      seeds: seeds.length > 0 ? group(seeds) : null,
      pool: group(pool),
    };
    analysis.spell[measure] = {
      ...means,
      gainOverSeeds: means.seeds && gainOf(means.selected.mean - means.seeds.mean, overSeeds),
      gainOverPool: gainOf(means.selected.mean - means.pool.mean, overPool),
    };
    if (measure === 'accuracy') analysis.gainDraws = overSeeds;
  }
  return analysis;
}

export function gainOf(value: number, draws: number[]): Gain {
  return draws.length > 0 ? { value, interval: percentileInterval(draws) } : { value };
}

/** Labelled and unlabelled rows are resampled apart, so every resample has as many of each as the sample. */
function* reselections(cells: CellValues): Generator<Reselection> {
  const rows = cells.labelled.map((_, row) => row);
  const labelled = rows.filter((row) => cells.labelled[row]);
  const unlabelled = rows.filter((row) => !cells.labelled[row]);
  const unlabelledResamples = resamples(unlabelled.length);
  for (const picks of resamples(labelled.length)) {
    const labelledRows = picks.map((pick) => labelled[pick]);
    const weights = new Int32Array(rows.length);
    for (const row of labelledRows) weights[row]++;
    for (const pick of unlabelledResamples.next().value as number[]) weights[unlabelled[pick]]++;
    yield {
      labelledRows,
      selected: lowest(promptSums(cells.perplexity, cells.prompts, weights), SELECTED_PROMPTS),
    };
  }
}

/** Collects, for one measure, the selection's gain in each resample. */
function contest(cells: CellValues, measure: Measure, seeds: number[], pool: number[]) {
  const values = cells[measure];
  const rowMeans = (places: number[]) =>
    cells.labelled.map((_, row) => mean(places.map((place) => values[row * cells.prompts + place])));
  const seedMeans = seeds.length > 0 ? rowMeans(seeds) : null;
  const poolMeans = rowMeans(pool);
  const overSeeds: number[] = [];
  const overPool: number[] = [];
  const draw = ({ labelledRows, selected }: Reselection): void => {
    const overRows = (value: (row: number) => number) =>
      labelledRows.reduce((total, row) => total + value(row), 0) / labelledRows.length;
    const selectedMean = mean(
      selected.map((place) => overRows((row) => values[row * cells.prompts + place])),
    );
    if (seedMeans) overSeeds.push(selectedMean - overRows((row) => seedMeans[row]));
    overPool.push(selectedMean - overRows((row) => poolMeans[row]));
  };
  return { measure, overSeeds, overPool, draw };
}
