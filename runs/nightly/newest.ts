import path from 'node:path';
import type { ComparisonRules } from '../../lib/comparison/comparison.js';
import { modelName, type ModelConfig } from '../../lib/config/types.js';
import { groupBy } from '../../lib/lists.js';
import type { Lineup } from '../results/compare.js';

/** A glob's checkpoints in one run, the oldest first. */
export interface Followed {
  glob: string;
  checkpoints: string[];
  newest: string;
}

/** Each glob among a run's models. A folder such as checkpoint-best sorts last for ever, so it is never the newest. */
export function followedGlobs(models: ModelConfig[]): Followed[] {
  return groupBy(models, ({ glob }) => glob).flatMap((own) => {
    const { glob } = own[0];
    const numbered = own.filter(({ id }) => /\d/.test(path.basename(id)));
    const checkpoints = (numbered.length > 0 ? numbered : own).map(modelName);
    return glob === undefined ? [] : [{ glob, checkpoints, newest: checkpoints[checkpoints.length - 1] }];
  });
}

/** The models that a night compares: each glob stands for its newest checkpoint. `--pair` may name any other too. */
export function nightLineup(models: ModelConfig[], { pairs }: ComparisonRules): Lineup {
  const names = models.filter(({ glob }) => pairs || glob === undefined).map(modelName);
  return new Map([
    ...names.map((name) => [name, name] as const),
    ...followedGlobs(models).map(({ glob, newest }) => [glob, newest] as const),
  ]);
}
