import { canRace, SELECTORS } from '../selection/choices.js';
import { DROP_LEVEL } from '../selection/race.js';
import type { SelectedPrompt, Selection } from '../selection/selection.js';
import type { Finding } from './finding.js';
import { counted } from './numbers.js';

const AS_CHAT = 'Send a prompt as the user’s turn of a chat, and any solved examples in it as earlier turns.';

export function selectionFinding(selection: Selection): Finding {
  const { model, task, by, calibration, selected, ranking, examples, raced } = selection;
  const calibrated =
    calibration === 'none' || by === 'perplexity' ? '' : ` after ${calibration.toUpperCase()}`;
  const whole = `Every prompt was scored on all ${counted(examples, 'row')}`;
  const method = raced
    ? `A race over ${counted(examples, 'row')} dropped a prompt once each leader beat it on the same rows ` +
      `(paired t-test, p < ${DROP_LEVEL}).`
    : `${whole}${canRace(by, calibration) ? '' : `: ${by}${calibrated} is no plain mean over rows, so it can't be raced`}.`;
  return {
    headline: `The best ${selected.length} of ${counted(ranking.length, 'prompt')} for ${model} on ${task}, by ${SELECTORS[by]}${calibrated}.`,
    details: [method, ...(selection.chat ? [AS_CHAT] : [])],
  };
}

/** A selected prompt's value, and how sure its place is. */
export function standingOf({ by }: Selection, { value, examples, confidence }: SelectedPrompt): string {
  const measured = `${by} ${value.toFixed(by === 'perplexity' ? 2 : 4)} on ${counted(examples, 'row')}`;
  if (confidence === null) return measured;
  const share = confidence > 0.99 ? 'over 99' : Math.round(confidence * 100);
  return `${measured}, ahead of the next prompt in ${share}% of resamples`;
}
