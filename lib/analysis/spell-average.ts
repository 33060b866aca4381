import { mean } from 'simple-statistics';
import { groupBy, isPresent } from '../lists.js';
import type { AnalysedTask } from './analyse-task.js';
import { RESAMPLES } from './bootstrap.js';
import { gainOf } from './spell.js';
import type { GroupMean, SpellAverage } from './summary.js';

/** Each model's average over its tasks, taken before any rounding. */
export function spellAverages(tasks: AnalysedTask[]): SpellAverage[] {
  const compared = tasks.flatMap(({ result: { model, task, spell }, gainDraws }) =>
    spell.accuracy?.seeds
      ? [{ model, task, selected: spell.accuracy.selected, seeds: spell.accuracy.seeds, gainDraws }]
      : [],
  );
  return groupBy(compared, (task) => task.model).map((group) => {
    const selected = averageGroups(group.map((task) => task.selected));
    const seeds = averageGroups(group.map((task) => task.seeds));
    return {
      model: group[0].model,
      tasks: group.map(({ task }) => task),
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
  return tasks[0].map((_, draw) => mean(tasks.map((draws, place) => draws[(draw + place) % RESAMPLES])));
}
