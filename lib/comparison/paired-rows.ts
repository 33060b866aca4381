import type { TaskKind } from '../config/types.js';
import { goldAnswer } from '../datasets/sample.js';
import { sumOf } from '../lists.js';
import { hasClasses } from '../prompts/cell-prompt.js';
import {
  accuracyEvidence,
  scoreEvidence,
  type Evidence,
  type PairedRow,
  type ScoredRow,
} from './evidence.js';
import { passagesOf } from './passages.js';
import { hasSameLabels, meansOver, tellsAnswers, type SharedCells } from './shared-cells.js';

/** The labelled rows that two results share. A measure that can't be judged has none. */
export interface PairedRows {
  kind: TaskKind;
  accuracy: PairedRow[];
  score: ScoredRow[];
}

/** The prompts of a row are not independent, so each row counts once, with their mean. */
export function pairedRows(shared: SharedCells): PairedRows {
  const { run, labelled, prompts } = shared;
  const { kind, sample, grid } = run;
  const rows = labelled.map(([, inRun]) => sample.rows[inRun]);
  const passages = passagesOf(rows);
  const areClasses = prompts.some(([, inRun]) => hasClasses(kind, run.prompts[inRun]));
  const answers = rows.map((row, at) =>
    areClasses ? row.gold : kind === 'text' ? at : goldAnswer(row, sample.labels),
  );
  const paired = (measure: 'accuracy' | 'score'): PairedRow[] => {
    const before = meansOver(shared, labelled, measure, (inBase) => inBase).byRow;
    const after = meansOver(shared, labelled, measure, (_, inRun) => inRun).byRow;
    return passages.map((passage, at) => ({
      passage,
      base: before[at],
      run: after[at],
      answer: answers[at],
    }));
  };
  const scored = (row: PairedRow, at: number): ScoredRow => {
    const { gold = 0 } = rows[at];
    const cell = labelled[at][1] * grid.prompts;
    const tokens = sumOf(prompts, ([, inRun]) => grid.labelTokens[(cell + inRun) * grid.labels + gold]);
    return { ...row, tokens: Math.max(1, tokens / prompts.length) };
  };
  return {
    kind,
    accuracy: tellsAnswers(shared) ? paired('accuracy') : [],
    // Other words have other probabilities, however good the model is.
    score: hasSameLabels(shared) ? paired('score').map(scored) : [],
  };
}

export function evidenceIn({ kind, accuracy, score }: PairedRows): Evidence[] {
  return [
    ...(accuracy.length > 0 ? [accuracyEvidence(accuracy)] : []),
    ...(score.length > 0 ? [scoreEvidence(score, kind)] : []),
  ];
}
