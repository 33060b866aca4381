import { distinct } from '../../lists.js';
import { CALIBRATIONS, type Calibration } from '../../selection/choices.js';
import type { Contender, SelectorComparison } from '../../selection/selection.js';
import type { TaskResult } from '../../summary/summary.js';
import { FORMATS, grouped, intervalColumns, numberColumn, seedColumn, textColumn } from './columns.js';
import { buildTable, type ReportTable } from './table.js';

export const CHOICE_NAMES: Partial<Record<Contender['choice'], string>> = {
  raced: 'winner of the race',
  average: 'average prompt',
  seeds: 'average seed',
  best: 'best in hindsight',
};

export function calibrationTitle(calibration: Calibration): string {
  return calibration === 'none' ? 'Uncalibrated' : calibration.toUpperCase();
}

interface ChoiceRow {
  model: string;
  task: string;
  seed?: number;
  comparison: SelectorComparison;
  choice: Contender['choice'];
}

export function selectorsTable(
  results: Pick<TaskResult, 'model' | 'task' | 'seed' | 'selectors'>[],
): ReportTable {
  const rows = results.flatMap(({ model, task, seed, selectors: comparison }) =>
    comparison
      ? distinct(comparison.contenders.map(({ choice }) => choice)).map((choice) => ({
          model,
          task,
          seed,
          comparison,
          choice,
        }))
      : [],
  );
  const heading = {
    id: 'selectors',
    title: 'Accuracy of each selector’s prompt (%)',
    note:
      'Each selector picks one prompt without labels, and is judged on labelled rows that had no part in the choice. ' +
      'A calibration applies to both the choice and the answers. The best in hindsight saw the labels that judge it. ' +
      'The ensemble combines several prompts without labels, and calibrates itself, so it has one figure. ' +
      'Intervals are Wilson’s.',
  };
  return buildTable<ChoiceRow>(heading, rows, [
    textColumn('model', 'Model', ({ model }) => model),
    textColumn('task', 'Task', ({ task }) => task),
    seedColumn(({ seed }) => seed),
    textColumn('selector', 'Selector', ({ choice }) => CHOICE_NAMES[choice] ?? choice),
    ...grouped<ChoiceRow>('rows', 'Rows', [
      numberColumn('choosing', 'Choosing', FORMATS.count, ({ comparison }) => comparison.choosingRows),
      numberColumn('judging', 'Judging', FORMATS.count, ({ comparison }) => comparison.judgedRows),
    ]),
    ...CALIBRATIONS.flatMap((calibration) => {
      const own = ({ comparison, choice }: ChoiceRow) =>
        comparison.contenders.find((other) => other.choice === choice && other.calibration === calibration);
      return grouped<ChoiceRow>(calibration, calibrationTitle(calibration), [
        numberColumn('accuracy', 'Accuracy', FORMATS.percent, (row) => own(row)?.accuracy),
        ...intervalColumns(FORMATS.percent, (row: ChoiceRow) => own(row)?.interval),
      ]);
    }),
  ]);
}
