import { cellRows, promptRows, type PromptResults } from '../../lib/export/rows.js';
import { checkModel, type SelectionSpec } from '../../lib/selection/choices.js';
import type { Selection } from '../../lib/selection/selection.js';
import type { Run, RunKind } from '../catalog/run.js';
import { sweepKind } from '../sweep/kind.js';

/** A run of `select`: a race, or else a sweep of one task whose prompts are then ranked. */
export function selectKind(spec: SelectionSpec): RunKind {
  const exhaustive: RunKind = {
    ...sweepKind,
    name: 'select',
    calibration: spec.calibration,
    checkModel: ({ pin, frame, written, sample }) =>
      checkModel({ model: pin, kind: frame.kind, prompts: written, sample }, spec),

    async extendSummary(measured, { selectors }) {
      const { wholeSelection } = await import('../../lib/selection/selection.js');
      return { selection: wholeSelection(measured, spec, selectors) };
    },

    async report(run, summary) {
      // A run that failed has selected nothing.
      if (!summary.selection) return sweepKind.report(run, summary);
      const { selectReport } = await import('./report.js');
      return selectReport(summary, summary.selection);
    },
  };
  if (!spec.raced) return exhaustive;
  return {
    ...exhaustive,
    workflow: 'select',
    answers: { by: 'none' },
    wholeGrid: false,

    async rows(run, { selection }, level) {
      if (level === 'prompts') return promptRows(run.id, selection ? await racedResults(run, selection) : []);
      const { racedParts } = await import('./race.js');
      return cellRows(run.id, racedParts(run));
    },
  };
}

/** Best first, with the ranking's figures. Each prompt of a race was scored on a number of examples of its own. */
async function racedResults(run: Run, { model, task, ranking }: Selection): Promise<PromptResults[]> {
  const [pin] = await run.pins();
  return ranking.map(({ examples, ...prompt }) => ({
    model,
    task,
    sampleSeed: run.spec.tasks[0].sampleSeed,
    revision: pin?.revision ?? '',
    examples,
    prompts: [{ ...prompt, score: null, accuracy: null, macroF1: null }],
  }));
}
