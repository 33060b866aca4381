import type { MeasuredTask } from '../../lib/analysis/measured-task.js';
import { describeResult } from '../../lib/analysis/results.js';
import type { Pin } from '../../lib/backends/backend.js';
import { exampleKey } from '../../lib/datasets/sample.js';
import { hashValue } from '../../lib/hash.js';
import { range } from '../../lib/lists.js';
import { gridPart } from '../../lib/scoring/grid.js';
import { counted } from '../../lib/wording.js';
import { todaysPin } from '../catalog/corrections.js';
import type { Run } from '../catalog/run.js';
import type { FinishedRun } from '../results/compare.js';
import { measuredTask, measureTask } from '../results/measure.js';
import { outdatedCells } from '../results/outdated.js';
import { nameOf } from '../spec/spec.js';

/**
 * A night's base without the cells that an earlier method got wrong, so that correcting them is no regression. What is
 * done about them goes into `notes`. A `fixed` base that can't be compared never will be, so that is a failure.
 */
export function correctedBase(base: FinishedRun, tonight: Run, fixed: boolean, notes: string[]): FinishedRun {
  const { run } = base;
  return {
    ...base,
    async measure(result, partner) {
      const [pin, pins] = [(await run.pins())[result.model], await tonight.pins()];
      const like = pins[partner.model];
      const outdated = like?.scoringVersion && (await outdatedCells(run, result, like));
      if (!pin || !outdated) return measuredTask(run, result);

      const name = nameOf(run.spec, result);
      const fault = `An earlier version scored ${describeResult(name)} in ${run.id} by a method that has been corrected.`;
      const today = pins.find((own) => own && weightsOf(own) === weightsOf(pin));
      const { measured } = await measureTask(run, result, today ?? (await todaysPin(run.store, pin, like)));
      const rest = measured ?? withoutExamples(await measuredTask(run, result), outdated.examples);
      if (rest.sample.rows.length > 0) {
        const effect = measured
          ? 'Its corrected cells take their place'
          : `The ${counted(outdated.examples.size, 'example')} that this may change are left out`;
        notes.push(`${fault} ${effect}.`);
        return rest;
      }
      if (fixed) return { ...name, reason: `${fault} Run its config again, and make that the baseline.` };
      notes.push(`${fault} It is not compared.`);
      return undefined;
    },
  };
}

function weightsOf({ id, revision, server }: Pin): string {
  return hashValue([id, revision, server?.fingerprint.logprobs ?? null]);
}

function withoutExamples(measured: MeasuredTask, examples: Set<string>): MeasuredTask {
  const { sample, grid } = measured;
  const rows = range(grid.examples).filter((row) => !examples.has(exampleKey(sample.rows[row])));
  return {
    ...measured,
    sample: { ...sample, rows: rows.map((row) => sample.rows[row]) },
    grid: gridPart(grid, rows, range(grid.prompts)),
  };
}
