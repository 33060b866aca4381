// Made-up pools in which perplexity says nothing of performance, but for a planted effect. They need no model.
import { randomLcg, randomNormal } from 'd3-random';
import { mean } from 'simple-statistics';
import { correlate } from '../lib/analysis/correlation.js';
import { effectsOf, type Tested } from '../lib/analysis/effects.js';
import { evidenceOf } from '../lib/analysis/evidence.js';
import { testHypothesis } from '../lib/analysis/hypothesis.js';
import type { CellValues } from '../lib/analysis/measured-task.js';
import type { TaskAnalysis } from '../lib/analysis/results.js';
import { SIGNIFICANCE } from '../lib/analysis/statistics.js';
import { range } from '../lib/lists.js';

export interface Pool {
  /** The number of prompts in each family, with its seed. */
  families: number[];
  examples: number;
  /** The share of the prompts' variance that a family has in common. */
  kinship?: number;
  /** The same for groups of five within a family, as a paraphrase and its backtranslations are. */
  nesting?: number;
  /** How far prompts of low perplexity favour one class, at the other's cost. Over all examples that evens out. */
  bias?: number;
  /** The share of the examples in that class. */
  share?: number;
  /** The correlation between the noise in a cell's perplexity and in its score. */
  luck?: number;
  /** The true correlation of perplexity with score, by the model's size. */
  effects?: number[];
  tasks?: number;
}

/** A cell's noise, where the prompts' true means have a standard deviation of 1. */
const NOISE = 3;
/** The share of a prompt's variance that all models have in common. */
const SHARED = 0.6;

/** The shares of runs in which each test, at 0.05, finds something. */
export function simulate(pool: Pool, runs: number): Record<'paper' | 'test' | 'mean' | 'growth', number> {
  const random = randomLcg(1);
  const found = range(runs).map(() => {
    const tested = range(pool.tasks ?? 1).flatMap((task) => taskOf(pool, `task ${task}`, random));
    const [{ result, evidence }] = tested;
    const effects = effectsOf(tested);
    return {
      paper: Number(result.correlations.score.spearman.p) < SIGNIFICANCE,
      test: testHypothesis(result, evidence, SIGNIFICANCE).significant,
      mean: effects?.models.some(({ spearman }) => spearman.significant),
      growth: effects?.growth?.spearman.significant,
    };
  });
  const share = (name: keyof (typeof found)[number]) => mean(found.map((run) => Number(run[name] ?? 0)));
  return { paper: share('paper'), test: share('test'), mean: share('mean'), growth: share('growth') };
}

/** One task's result for each model. They have the same prompts and examples. */
function taskOf(pool: Pool, task: string, random: () => number): Tested[] {
  const {
    families,
    examples,
    kinship = 0,
    nesting = 0,
    bias = 0,
    share = 0.5,
    luck = 0,
    effects = [0],
  } = pool;
  const normal = randomNormal.source(random)();
  const mix = (a: number, b: number, r: number): number => r * a + Math.sqrt(1 - r * r) * b;
  const prompts = families.flatMap((size, family) =>
    range(size).map((member) => {
      const first = nesting > 0 && member > 0 ? member - ((member - 1) % 5) : member;
      const parent = member === 0 ? undefined : `${family}.${first === member ? 0 : first}`;
      return { prompt: `${family}.${member}`, parent, family, first, tokens: 10 + normal() };
    }),
  );
  const trait = (): number[] => {
    const shared = families.map((size) => ({ own: normal(), nested: range(size).map(() => normal()) }));
    return prompts.map(
      ({ family, first }) =>
        Math.sqrt(kinship) * shared[family].own +
        Math.sqrt(nesting) * shared[family].nested[first] +
        Math.sqrt(1 - kinship - nesting) * normal(),
    );
  };
  const [surprises, skills] = [trait(), trait()];
  const ownOf = (common: number[]): number[] =>
    trait().map((own, at) => mix(common[at], own, Math.sqrt(SHARED)));
  const rows = range(examples);
  const classes = rows.map(() => (Number(random() < share) - share) / Math.sqrt(share * (1 - share)));
  const inClass = mean(classes.map((own) => Number(own > 0)));

  return effects.flatMap((effect, size) => {
    const [surprise, skill] = [ownOf(surprises), ownOf(skills)];
    const cells = prompts.map((_, at) => {
      const noise = rows.map(() => normal());
      const level = mix(surprise[at], skill[at], effect);
      return {
        perplexity: new Float64Array(noise.map((own) => Math.exp(4 + 0.1 * (surprise[at] + NOISE * own)))),
        score: new Float64Array(
          noise.map(
            (own, row) => level + bias * surprise[at] * classes[row] + NOISE * mix(own, normal(), luck),
          ),
        ),
      };
    });
    const [x, y] = (['perplexity', 'score'] as const).map((name) => ({
      name,
      values: cells.map((own) => own[name].reduce((sum, value) => sum + value) / examples),
    }));
    const result = {
      model: `size ${size}`,
      parameters: 1e8 * 3 ** size,
      task,
      labelledExamples: examples,
      majorityBaseline: { accuracy: Math.max(inClass, 1 - inClass) },
      prompts: prompts.map((own, at) => ({ ...own, perplexity: x.values[at], score: y.values[at] })),
      correlations: { score: { spearman: correlate('spearman', x, y) } },
    } as unknown as TaskAnalysis;
    const evidence = evidenceOf(
      result,
      () => ({ labelled: rows, unlabelled: [], prompts: cells }) as unknown as CellValues,
    );
    return evidence ? [{ result, evidence }] : [];
  });
}
