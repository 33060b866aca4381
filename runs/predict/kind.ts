import type { RunKind } from '../catalog/run.js';
import type { PredictionSpec } from '../spec/spec.js';
import { sweepKind } from '../sweep/kind.js';

/**
 * A run of `predict`: it learns a fit and scores a file's rows, whose answers the client then writes into a copy of the
 * file. One that failed, or that the first release ended, has no `labelling`, and is shown as the sweep of its task.
 */
export function predictKind({ calibration }: PredictionSpec): RunKind {
  return {
    name: 'predict',
    workflow: 'predict',
    answers: {
      by: 'fit',
      async *rows(run) {
        yield* (await import('./answered-rows.js')).answeredRows(run);
      },
    },
    wholeGrid: false,
    calibration,

    countCells: async (run) => (await import('./count-cells.js')).countCells(run),
    needs: async (run) => (await import('./needs.js')).needsOf(run),
    checkDelivery: async (run) => (await import('./label-file.js')).checkFiles(run),

    async deliver(run, signal) {
      const { writePredictions } = await import('./label-file.js');
      return { prediction: await writePredictions(run, signal) };
    },

    async rows(run, summary, level) {
      if (!summary.labelling) return sweepKind.rows(run, summary, level);
      const { predictedCells, predictedPrompts } = await import('./rows.js');
      return level === 'prompts' ? predictedPrompts(run) : predictedCells(run);
    },

    async report(run, summary) {
      if (!summary.labelling) return sweepKind.report(run, summary);
      return (await import('./report.js')).predictReport(run, summary, summary.labelling);
    },
  };
}
