import { mean } from 'simple-statistics';
import { distinct, isPresent } from '../../lists.js';
import { PAPER_MODELS, printedValue } from './models.js';
import { CORRELATIONS } from './numbers.js';

export interface PaperMean {
  model: string;
  parameters: number;
  /** Spearman's correlation with score, on each of the tasks and on average. */
  values: number[];
  mean: number;
}

/** The paper's models, smallest first, on those of these results' tasks that its Table 5 has. */
export function paperMeans(results: { builtIn?: string }[]): PaperMean[] {
  const tasks = distinct(results.map(({ builtIn = '' }) => builtIn));
  return PAPER_MODELS.flatMap(({ name, parameters }) => {
    const values = tasks
      .map((task) => CORRELATIONS[name]?.[task]?.[1])
      .filter(isPresent)
      .map(printedValue);
    return values.length > 0 ? [{ model: name, parameters, values, mean: mean(values) }] : [];
  });
}
