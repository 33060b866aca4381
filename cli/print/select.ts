import { existsSync } from 'node:fs';
import { distinct } from '../../lib/lists.js';
import { calibrationTitle, CHOICE_NAMES } from '../../lib/report/tables/selectors.js';
import type { SelectorComparison } from '../../lib/selection/selection.js';
import { counted, forShell, percent } from '../../lib/wording.js';
import { selectionFinding, standingOf, type SelectResult } from '../../runs/select/result.js';
import { describeCells, printResult, type ResultFlags } from './output.js';
import { formatRows } from './table.js';

type Flags = ResultFlags & { data?: object };

export function printSelection(result: SelectResult, flags: Flags, data?: string): void {
  const { run, cells, selected, comparison, report } = result;
  const { headline, details } = selectionFinding(result);
  printResult(result, flags, () =>
    [
      headline,
      ...selected.map((prompt, index) => `${index + 1}. ${standingOf(result, prompt)}\n${prompt.context}`),
      ...details,
      ...(comparison ? [formatComparison(comparison)] : []),
      `Run ${run}: ${describeCells(cells)}.\nReport: ${report}`,
      ...nextStep(result, flags, data),
    ].join('\n\n'),
  );
}

function formatComparison({ choosingRows, judgedRows, contenders }: SelectorComparison): string {
  const calibrations = distinct(contenders.map(({ calibration }) => calibration));
  const rows = distinct(contenders.map(({ choice }) => choice)).map((choice) => [
    CHOICE_NAMES[choice] ?? choice,
    ...contenders
      .filter((contender) => contender.choice === choice)
      .map(
        ({ accuracy, interval }) =>
          `${percent(accuracy)} (${interval.map((end) => Math.round(end * 100)).join('–')})`,
      ),
  ]);
  const whole = contenders.some(({ choice }) => choice === 'average');
  const header = ['Selector', ...calibrations.map(calibrationTitle)];
  return [
    `Accuracy (%, 95% interval) of each selector's first choice, on ${counted(judgedRows, 'labelled row')} that didn't choose it`,
    formatRows(
      [header, ...rows],
      calibrations.map((_, index) => index + 1),
    ),
    whole
      ? 'Each half of the rows chose for the other. The best in hindsight saw the labels.'
      : `A rough guide: the selectors chose on the ${choosingRows} rows that every prompt saw. --exhaustive compares them in full.`,
  ].join('\n');
}

function nextStep(
  { run, labels, selected, hasOptions }: SelectResult,
  flags: Flags,
  data?: string,
): string[] {
  if (labels.length === 0 && !hasOptions)
    return selected[0].context.includes('{input}') ? ['To label a file, first select with --labels.'] : [];
  const words = [
    ...['spellsweep', 'predict', data && existsSync(data) ? data : 'FILE', '--run', run],
    ...Object.entries(flags.data ?? {}).flatMap(([key, value]) => ['--data', `${key}=${String(value)}`]),
    ...(flags.store ? ['--store', flags.store] : []),
  ];
  return [`To label every row with the best prompt:\n${words.map(forShell).join(' ')}`];
}
