import type { Effects } from '../analysis/effects.js';
import type { HypothesisTest } from '../analysis/hypothesis.js';
import type {
  GroupResult,
  LanguageOverlap,
  ModelOverlap,
  ModelWins,
  ResultName,
  SeedSpread,
  SpellAverage,
  SuiteResult,
  TaskAnalysis,
} from '../analysis/results.js';
import type { Group } from '../config/metrics.js';
import type { Selection, SelectorComparison } from '../selection/selection.js';
import type { Labelling } from './labelling.js';
import type { Provenance } from './provenance.js';

/** The facts of a run that its summary repeats. */
export interface RunFacts {
  run: string;
  name: string;
  /** ISO 8601. */
  createdAt: string;
  /** A stored summary is completed or failed. `report` and `export` also show a run that has not ended so. */
  state: 'completed' | 'failed' | 'running' | 'cancelled' | 'interrupted';
  cells: { total: number; computed: number; reused: number };
  /** Every result that the run asked for, in the config's order, finished or not. Sizes the Bonferroni families. */
  planned: ResultName[];
  /** The results that have cells missing. They are left out of every ranking and statistic. */
  missing: (ResultName & {
    cells: number;
    reason: string;
    /** The config or the data is at fault. */
    badInput?: boolean;
  })[];
  familySize?: number;
  groups?: Group[];
}

/** One model on one task, with what the rest of the run and the selectors add to its analysis. */
export interface TaskResult extends TaskAnalysis {
  /** The p below which a correlation is significant in its family. Null without perplexities, where nothing is tested. */
  bonferroni: number | null;
  /** What the report's claims rest on. Null without a correlation, and absent from the first two releases. */
  test?: HypothesisTest | null;
  /** Label-free ways to choose a prompt, compared. Null without classes, labelled rows or a choice to make. */
  selectors: SelectorComparison | null;
}

/** A run's results. It is stored for ever and printed by `run --json`: add fields, never rename them. */
export interface Summary extends Pick<
  RunFacts,
  'run' | 'name' | 'createdAt' | 'state' | 'cells' | 'missing'
> {
  formatVersion: 1;
  /** In the config's order, by model and then task. */
  results: TaskResult[];
  /** Null where no result has a `test`, and absent from the first two releases. */
  effects?: Effects | null;
  spellAverages: SpellAverage[];
  languageOverlaps: LanguageOverlap[];
  modelOverlaps: ModelOverlap[];
  /** These two are absent from summaries of the first release. */
  seedSpreads?: SeedSpread[];
  modelWins?: ModelWins[];
  /** These two are absent from summaries of the first two releases. */
  groups?: GroupResult[];
  suite?: SuiteResult[];
  /** Absent from summaries of the first two releases. */
  provenance?: Provenance;
  /** On a finished run of `select`. A race has no whole grid, and so no `results`. */
  selection?: Selection;
  /** On a finished run of `predict`, but for those of the first release. */
  labelling?: Labelling;
}
