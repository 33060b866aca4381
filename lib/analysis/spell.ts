import { mean, standardDeviation } from 'simple-statistics';
import { distinct, groupBy, isPresent, lowest } from '../lists.js';
import { meanAt, type CellValues } from './measured-task.js';
import {
  hasPerplexity,
  type AnalysedTask,
  type Gain,
  type GroupMean,
  type Measure,
  type PromptResult,
  type SpellAverage,
  type TaskAnalysis,
} from './results.js';
import { groupMean, percentileInterval, resamples, RESAMPLES } from './statistics.js';

/** The paper's k. */
export const SELECTED_PROMPTS = 3;

/** In standard errors of perplexity. A prompt this far behind the selected ones would be selected in far fewer than one resample of a thousand. */
const HOPELESS = 8;

export interface SpellAnalysis {
  spell: TaskAnalysis['spell'];
  /** The resampled gains in accuracy over the seeds, for the interval of an average over tasks. */
  gainDraws: number[];
}

/**
 * Compares the lowest-perplexity prompts with the seeds and the pool. The intervals resample the examples and
 * select again each time, so they hold the luck of the selection as well as that of the measurement.
 */
export function analyseSpell(prompts: PromptResult[], cells: CellValues): SpellAnalysis {
  if (!hasPerplexity({ prompts }))
    return { spell: { selected: [], score: null, accuracy: null }, gainDraws: [] };
  const pool = prompts.map((_, index) => index);
  const seeds = pool.filter((index) => prompts[index].step === 0);
  const selected = lowest(prompts.map((prompt) => prompt.perplexity).filter(isPresent), SELECTED_PROMPTS);
  const selections = cells.labelled.length > 1 ? resampledSelections(cells, selected) : [];

  const analysis: SpellAnalysis = { spell: { selected, score: null, accuracy: null }, gainDraws: [] };
  for (const measure of ['score', 'accuracy'] as const) {
    if (prompts[0][measure] === null) continue;
    const group = (indexes: number[]) =>
      groupMean(indexes.map((index) => prompts[index][measure]).filter(isPresent));
    const gainOver = (indexes: number[]) => {
      const draws = resampledGains(cells, measure, selections, indexes);
      if (measure === 'accuracy' && indexes === seeds) analysis.gainDraws = draws;
      return gainOf(group(selected).mean - group(indexes).mean, draws);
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

function gainOf(value: number, draws: number[]): Gain {
  return draws.length > 0 ? { value, interval: percentileInterval(draws) } : { value };
}

/** Labelled and unlabelled rows are resampled apart, so every resample has as many of each as the sample. */
function resampledSelections({ labelled, unlabelled, prompts }: CellValues, selected: number[]): number[][] {
  // Leaving out the prompts that no resample would select saves most of a summary's time.
  const contenders = [...prompts.keys()].filter(
    (index) => !selected.every((leader) => isFarAbove(prompts[index].perplexity, prompts[leader].perplexity)),
  );
  const others = resamples(unlabelled);
  return Array.from(resamples(labelled), (drawn) => {
    const rows = drawn.concat(others.next().value as number[]);
    const perplexities = contenders.map((index) => meanAt(prompts[index].perplexity, rows));
    return lowest(perplexities, SELECTED_PROMPTS).map((rank) => contenders[rank]);
  });
}

function isFarAbove(column: Float64Array, other: Float64Array): boolean {
  const differences = Array.from(column, (value, row) => value - other[row]);
  return mean(differences) > (HOPELESS * standardDeviation(differences)) / Math.sqrt(differences.length);
}

/** Repeats the draws of `resampledSelections` from the same seed, since keeping 1,000 of them would take much memory. */
function resampledGains(
  cells: CellValues,
  measure: Measure,
  selections: number[][],
  others: number[],
): number[] {
  const columnOf = (index: number) => cells.prompts[index][measure];
  const columns = others.map(columnOf);
  const baseline = columns[0].map((_, row) => mean(columns.map((column) => column[row])));
  const drawn = resamples(cells.labelled);
  return selections.map((selected) => {
    const rows = drawn.next().value as number[];
    return mean(selected.map((index) => meanAt(columnOf(index), rows))) - meanAt(baseline, rows);
  });
}

/** Each model's average over its tasks, taken before any rounding. */
export function spellAverages(tasks: AnalysedTask[]): SpellAverage[] {
  const compared = tasks.flatMap(({ result: { model, task, spell, prompts }, gainDraws }) =>
    spell.accuracy?.seeds && prompts.length > 1
      ? [{ model, task, selected: spell.accuracy.selected, seeds: spell.accuracy.seeds, gainDraws }]
      : [],
  );
  return groupBy(compared, (task) => task.model).map((group) => {
    const selected = averageGroups(group.map((task) => task.selected));
    const seeds = averageGroups(group.map((task) => task.seeds));
    return {
      model: group[0].model,
      tasks: distinct(group.map(({ task }) => task)),
      selected,
      seeds,
      gainOverSeeds: gainOf(selected.mean - seeds.mean, averageDraws(group.map((task) => task.gainDraws))),
    };
  });
}

function averageGroups(groups: GroupMean[]): GroupMean {
  const deviations = groups.map((group) => group.deviation).filter(isPresent);
  const average = (divisor: 'sample' | 'population') =>
    mean(deviations.map((deviation) => deviation[divisor]));
  return {
    mean: mean(groups.map((group) => group.mean)),
    deviation:
      deviations.length > 0 ? { sample: average('sample'), population: average('population') } : null,
  };
}

/** Every task was resampled from the same seed: shifting each by its place makes their draws independent. */
function averageDraws(tasks: number[][]): number[] {
  if (tasks.some((draws) => draws.length === 0)) return [];
  return tasks[0].map((_, draw) => mean(tasks.map((draws, index) => draws[(draw + index) % RESAMPLES])));
}
