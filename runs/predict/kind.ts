import type { RunKind } from '../catalog/run.js';
import type { PredictionSpec } from '../spec/spec.js';
import { sweepKind } from '../sweep/kind.js';

/**
 * A run of `predict`: it learns a fit and scores a file's rows, whose answers the client then writes into a copy of the
 * file. One that failed, or that the first release ended, has no `labelling`, and is shown as the sweep of its task.
 */
export function predictKind({ calibration, ensemble }: PredictionSpec): RunKind {
  return {
    name: 'predict',
    workflow: 'predict',
    wholeGrid: !ensemble,
    calibration,

    countCells: async (run) => (await import('./count-cells.js')).countCells(run),
    needs: async (run) => (await import('./needs.js')).needsOf(run),
    checkDelivery: async (run) => (await import('./label-file.js')).checkFiles(run),

    async deliver(run, signal) {
      const { writePredictions } = await import('./label-file.js');
      return { prediction: await writePredictions(run, signal) };
    },

    async rows(run, summary, level) {
      if (level === 'prompts' || !summary.labelling) return sweepKind.rows(run, summary, level);
      return (await import('./rows.js')).predictedCells(run);
    },

    async report(run, summary) {
      if (!summary.labelling) return sweepKind.report(run, summary);
      return (await import('./report.js')).predictReport(summary, summary.labelling);
    },
  };
}
