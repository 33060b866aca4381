import type { TaskKind } from '../config/types.js';
import type { Sample } from '../datasets/sample-types.js';
import type { Prompt } from '../prompts/prompt.js';
import type { Frame } from '../scoring/frame.js';
import type { Grid } from '../scoring/grid.js';

/** A model as it was run. */
export interface MeasuredModel {
  id: string;
  revision: string;
  dtype: string;
  /** Counted from the architecture, without loading weights. */
  parameters: number;
}

/** All cells of one model on one task (or one language of it), with what is needed to read them. */
export interface MeasuredTask {
  model: MeasuredModel;
  task: string;
  /** The built-in task that it is or extends: the key to the paper's own numbers. */
  builtIn?: string;
  kind: TaskKind;
  /** The ISO 639-3 code, on translation tasks. */
  language?: string;
  frame: Frame;
  sample: Sample;
  prompts: Prompt[];
  /** One row for each of `sample.rows`, repeats included, and one column for each of `prompts`. */
  grid: Grid;
  /** The prompts on the inputs "", "N/A" and "[MASK]", where the run scored them. */
  contentFree?: Grid;
}

/** The facts of a run that its summary repeats. */
export interface RunFacts {
  run: string;
  name: string;
  /** ISO 8601. */
  createdAt: string;
  state: 'completed' | 'failed';
  cells: { total: number; computed: number; reused: number };
  /** Every result that the run asked for, in the config's order, finished or not. Sizes the Bonferroni families. */
  planned: { model: string; task: string; language?: string }[];
  /** The results that have cells missing. They are left out of every ranking and statistic. */
  missing: {
    model: string;
    task: string;
    language?: string;
    cells: number;
    reason: string;
    /** The config or the data is at fault. */
    badInput?: boolean;
  }[];
  familySize?: number;
}
