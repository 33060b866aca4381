import type { Finding } from '../../lib/report/page/finding.js';
import { roundingWarnings } from '../../lib/scoring/rounding.js';
import { canRace, SELECTORS, type Selector } from '../../lib/selection/choices.js';
import type { RankedPrompt } from '../../lib/selection/ranked-prompts.js';
import type { SelectedPrompt, Selection } from '../../lib/selection/selection.js';
import type { Summary } from '../../lib/summary/summary.js';
import { counted, fixed, percent } from '../../lib/wording.js';
import { errorOf } from '../start/one-task.js';

const AS_CHAT = 'Send a prompt as the user’s turn of a chat, and any solved examples in it as earlier turns.';

export function selectionFinding(selection: Selection): Finding {
  const { model, task, by, selected, ranking, raced } = selection;
  return {
    headline: `The best ${selected.length} of ${counted(ranking.length, 'prompt')} for ${model} on ${task}, by ${SELECTORS[by]}${calibrated(selection)}.`,
    details: [
      ...(raced ? [raceMethod(selection), figuresNote(selection)] : [wholeMethod(selection)]),
      ...(selection.chat ? [AS_CHAT] : []),
      ...roundingWarnings(selection.rounding),
    ],
  };
}

function calibrated({ by, calibration }: Selection): string {
  return calibration === 'none' || by === 'perplexity' ? '' : ` after ${calibration.toUpperCase()}`;
}

function wholeMethod(selection: Selection): string {
  const { by, calibration, examples } = selection;
  const whole = `Every prompt was scored on all ${counted(examples, 'row')}`;
  if (by === 'accuracy')
    return `${whole}. The same labels chose these prompts and measured them, so expect less accuracy on new rows.`;
  if (canRace(by, calibration)) return `${whole}.`;
  return `${whole}: ${by}${calibrated(selection)} is no plain mean over rows, so it can't be raced.`;
}

function raceMethod({ examples, errorRate, tolerance, tails }: Selection): string {
  const tied = tolerance ? `, or clearly within ${asPercent(tolerance)} of the best that remained` : '';
  const extreme = tails?.extremeRows
    ? ` Every prompt was scored on the ${counted(tails.extremeRows, 'row')} of extreme perplexity.`
    : '';
  const race = `A race over ${counted(examples, 'row')} stopped scoring each prompt once it was clearly ahead or behind${tied}.${extreme}`;
  if (!tails) return `${race} It ran under an older rule, which a few extreme rows could mislead.`;
  if (errorRate === undefined) {
    const why = tails.hasSpikes
      ? 'Single cells had far higher perplexities than the rest, so it scored more, and'
      : 'By this selector,';
    return `${race} ${why} its chance of error is not known. --exhaustive makes sure.`;
  }
  const error = tolerance
    ? `find a selected prompt over ${asPercent(tolerance)} worse than one ranked below it`
    : 'select other prompts, or another order,';
  return `${race} The chance that --exhaustive would ${error} is at most ${asPercent(errorRate)}.`;
}

/** Says what the values of a race are. */
export function figuresNote({ ranking }: Selection): string {
  if (!ranking[0].measured)
    return 'An earlier version ran this race. Each value is a mean over the prompt’s own rows, so values over different rows don’t compare. Run select again for values that do.';
  const rows = mostRows(ranking);
  const same = `Each value is a mean over the same ${counted(rows, 'row')}, so they compare.`;
  if (ranking.every(({ examples }) => examples === rows)) return same;
  return `${same} For a prompt that stopped sooner it is an estimate, from how the prompt did against a selected one on the rows that both saw.`;
}

function mostRows(ranking: RankedPrompt[]): number {
  return ranking.reduce((most, { examples }) => Math.max(most, examples), 0);
}

function asPercent(share: number): string {
  return share.toLocaleString('en', { style: 'percent', maximumSignificantDigits: 3 });
}

export function valueText(by: Selector, value: number): string {
  if (by === 'accuracy') return `${percent(value)}%`;
  return fixed(value, by === 'perplexity' ? 2 : 4);
}

/** A selected prompt's value, and how sure its rank is. */
export function standingOf(selection: Selection, prompt: SelectedPrompt): string {
  const { by, ranking, labelledRows, tolerance } = selection;
  const { value, examples, measured, confidence, tiedWithNext } = prompt;
  const rows = labelledRows ? counted(labelledRows, 'labelled row') : counted(examples, 'row');
  const source = measured && examples < mostRows(ranking) ? `, estimated from ${rows}` : ` on ${rows}`;
  const figure = `${by} ${valueText(by, value)}${source}`;
  if (confidence === null) return figure;
  const resampled = `${confidence > 0.99 ? 'over 99' : Math.round(confidence * 100)}% of resamples`;
  const within = tolerance ? ` within ${asPercent(tolerance)}` : '';
  return tiedWithNext
    ? `${figure}, tied with the next prompt${within} (ahead in ${resampled})`
    : `${figure}, ahead of the next prompt in ${resampled}`;
}

export interface SelectResult extends Selection, Pick<Summary, 'run' | 'state' | 'cells'> {
  /** Where the HTML report is. */
  report: string;
}

export function selectResultOf(result: Summary & Pick<SelectResult, 'report'>): SelectResult {
  const { run, state, cells, selection, report } = result;
  if (!selection) throw errorOf(result);
  return { run, state, cells, ...selection, report };
}
