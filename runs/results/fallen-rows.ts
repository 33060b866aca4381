import { describeResult, type ResultName } from '../../lib/analysis/results.js';
import { meansOver, sharedCells } from '../../lib/comparison/shared-cells.js';
import { goldAnswer, type SampleRow } from '../../lib/datasets/sample.js';
import { InputError } from '../../lib/errors.js';
import { highest } from '../../lib/lists.js';
import { requirePromptAnswers, type Run } from '../catalog/run.js';
import { nameOf, resultsOf } from '../spec/spec.js';
import { isSame } from './compare.js';
import { measuredTask } from './measure.js';

export interface FallenRows {
  /** The prompt's text, where one was asked for. */
  prompt?: string;
  /** The labelled rows that both runs have. */
  shared: number;
  /** Those whose score fell, the furthest first. */
  rows: { row: SampleRow; answer?: string; base: number; run: number }[];
}

/** The right answers' scores in two results, under the run's `prompt`, or else as means over the shared prompts. */
export async function fallenRows(
  base: { run: Run; model: string },
  run: Run,
  result: ResultName,
  prompt?: number,
): Promise<FallenRows> {
  const read = (own: Run, name: ResultName) => {
    requirePromptAnswers(own);
    const found = resultsOf(own.spec).find((index) => isSame(nameOf(own.spec, index), name));
    if (!found) throw new InputError(`The run ${own.id} has no result ${describeResult(name)}.`);
    return measuredTask(own, found);
  };
  const all = sharedCells(await read(base.run, { ...result, model: base.model }), await read(run, result));
  const shared = { ...all, prompts: all.prompts.filter(([, inRun]) => inRun === (prompt ?? inRun)) };
  if (shared.prompts.length === 0) throw new InputError(`The run ${base.run.id} lacks this prompt.`);
  const { labelled } = shared;
  const before = meansOver(shared, labelled, 'score', (inBase) => inBase).byRow;
  const after = meansOver(shared, labelled, 'score', (_, inRun) => inRun).byRow;
  const falls = before.map((score, at) => score - after[at]);
  const { sample, prompts } = shared.run;
  return {
    prompt: prompt === undefined ? undefined : prompts[prompt].text,
    shared: labelled.length,
    rows: highest(falls, falls.filter((fall) => fall > 0).length).map((at) => {
      const row = sample.rows[labelled[at][1]];
      return { row, answer: goldAnswer(row, sample.labels), base: before[at], run: after[at] };
    }),
  };
}
