import path from 'node:path';
import type { Checkpoint } from '../../lib/analysis/training.js';
import type { ComparisonRules } from '../../lib/comparison/comparison.js';
import { trainingStep } from '../../lib/config/series.js';
import { modelName, type ModelConfig } from '../../lib/config/types.js';
import { groupBy } from '../../lib/lists.js';
import type { FinishedRun, Lineup } from '../results/compare.js';

/** A loss in a name falls as the training goes on, so it says nothing of the order. */
const FIGURE = /(?<=(?:loss|ppl|acc[a-z]*)[-_=]?)\d+\.\d+/gi;
const numericOrder = new Intl.Collator('en', { numeric: true }).compare;

/** A glob's checkpoints in one run, the oldest first. */
export interface Followed {
  glob: string;
  checkpoints: string[];
  newest: string;
}

/** Results of the checkpoints. They have the steps that only a trainer's files tell. */
type Scored = Pick<Checkpoint, 'model' | 'trainingStep'>[];

/** Each glob among a run's models, in the order of its steps. A folder without one counts only if none has one. */
export function followedGlobs(models: ModelConfig[], scored: Scored): Followed[] {
  const recorded = new Map(scored.map((result) => [result.model, result.trainingStep]));
  const stepOf = (model: ModelConfig): number => recorded.get(modelName(model)) ?? trainingStep(model) ?? NaN;
  const nameOf = ({ id }: ModelConfig): string => id.replace(FIGURE, '');
  return groupBy(models, ({ glob }) => glob).flatMap((own) => {
    const { glob } = own[0];
    const stepped = own.filter((model) => stepOf(model) >= 0);
    const numbered = own.filter((model) => /\d/.test(path.basename(nameOf(model))));
    const checkpoints = ([stepped, numbered].find(({ length }) => length > 0) ?? own)
      .toSorted((a, b) => stepOf(a) - stepOf(b) || numericOrder(nameOf(a), nameOf(b)))
      .map(modelName);
    return glob === undefined ? [] : [{ glob, checkpoints, newest: checkpoints[checkpoints.length - 1] }];
  });
}

/** The models that a night compares: each glob stands for its newest checkpoint. `--pair` may name any other too. */
export function nightLineup(
  models: ModelConfig[],
  scored: Scored,
  { pairs }: Pick<ComparisonRules, 'pairs'>,
): Lineup {
  const names = models.filter(({ glob }) => pairs || glob === undefined).map(modelName);
  return new Map([
    ...names.map((name) => [name, name] as const),
    ...followedGlobs(models, scored).map(({ glob, newest }) => [glob, newest] as const),
  ]);
}

/** Two runs of a training that went on between them are compared as two nights would be. Any others stay as they are. */
export function alongTraining(runs: FinishedRun[], rules: ComparisonRules): FinishedRun[] {
  const [before, after] = runs.map(({ run, summary }) => followedGlobs(run.spec.models, summary.results));
  const wentOn = before.some((old) =>
    after.some(({ glob, newest }) => glob === old.glob && newest !== old.newest),
  );
  if (!wentOn) return runs;
  return runs.map((own) => ({
    ...own,
    lineup: nightLineup(own.run.spec.models, own.summary.results, rules),
  }));
}
