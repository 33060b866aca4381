import { RESAMPLES, resamples } from '../analysis/bootstrap.js';
import type { MeasuredTask } from '../analysis/measured-task.js';
import { highest } from '../analysis/ranking.js';
import { places, sumOf } from '../lists.js';
import type { Frame } from '../scoring/frame.js';
import { layOut } from '../scoring/layout.js';
import type { SelectionSpec } from './choices.js';
import type { SelectorComparison, RankedPrompt, Selection } from './selection.js';
import { evidenceOf, MERITS, meritsOf, type Evidence } from './selectors.js';

/** The pool best first, and each prompt's evidence on a prefix of the same list of rows. */
interface Standings {
  ranking: number[];
  rows: number[];
  evidence: Evidence[];
}

/** Ranks prompts that were all scored on every row. */
export function wholeSelection(
  measured: MeasuredTask,
  spec: SelectionSpec,
  comparison: SelectorComparison | null,
): Selection {
  const { prompts, examples } = measured.grid;
  const rows = places(examples);
  const evidence = evidenceOf(measured, places(prompts), rows, spec.calibration);
  const ranking = highest(meritsOf(evidence, spec.by), prompts);
  return selectionOf(measured, spec, { ranking, rows, evidence }, comparison);
}

export function selectionOf(
  measured: MeasuredTask,
  spec: SelectionSpec,
  { ranking, rows, evidence }: Standings,
  comparison: SelectorComparison | null,
): Selection {
  const { grid, frame, sample } = measured;
  const merit = (prompt: number, picks: number[]) => MERITS[spec.by](evidence[prompt], picks);
  const value = (prompt: number, picks: number[]) =>
    merit(prompt, picks) * (spec.by === 'perplexity' ? -1 : 1);
  const shared = (...prompts: number[]) =>
    places(Math.min(...prompts.map((prompt) => evidence[prompt].perplexity.length)));

  const ranked = ranking.map((prompt): RankedPrompt => {
    const { text, ...origin } = measured.prompts[prompt];
    const [own, common] = [shared(prompt), shared(prompt, ranking[0])];
    return {
      prompt: text,
      examples: own.length,
      perplexity: -MERITS.perplexity(evidence[prompt], own),
      tokens: sumOf(own, (at) => grid.contextTokens[rows[at] * grid.prompts + prompt]) / own.length,
      value: value(prompt, own),
      gap: value(prompt, common) - value(ranking[0], common),
      ...origin,
    };
  });

  const confidence = (ahead: number, behind: number | undefined): number | null => {
    if (behind === undefined || grid.examples < 2) return null;
    let wins = 0;
    // A tie counts half.
    for (const picks of resamples(shared(ahead, behind)))
      wins += (1 + Math.sign(merit(ahead, picks) - merit(behind, picks))) / 2;
    return wins / RESAMPLES;
  };
  const selected = ranked.slice(0, spec.k).map((entry, place) => ({
    ...entry,
    context: completePrompt(frame, entry.prompt),
    confidence: confidence(ranking[place], ranking.at(place + 1)),
  }));
  return {
    ...spec,
    model: measured.model.id,
    task: measured.task,
    labels: sample.labels,
    chat: frame.chat,
    examples: grid.examples,
    selected,
    ranking: ranked,
    comparison,
  };
}

/** A word prompt keeps its own placeholders, since `{Word}` can't be filled with one. */
function completePrompt(frame: Frame, prompt: string): string {
  if (frame.kind === 'word' && !frame.demonstrations) return prompt;
  return layOut(frame, prompt, { input: frame.kind === 'word' ? '{word}' : '{input}' }).context;
}
