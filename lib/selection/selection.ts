import type { MeasuredTask } from '../analysis/measured-task.js';
import type { Interval } from '../analysis/results.js';
import { resamples, RESAMPLES } from '../analysis/statistics.js';
import { modelName } from '../config/types.js';
import type { Example } from '../datasets/sample.js';
import { highest, range, sumOf } from '../lists.js';
import { cellPrompt, promptText, type CellPrompt } from '../prompts/cell-prompt.js';
import type { Frame } from '../prompts/frame.js';
import { render } from '../prompts/render.js';
import { layOut } from '../scoring/layout.js';
import type { Calibration, SelectionSpec, Selector } from './choices.js';
import { rankedPrompts, type RankedPrompt, type Standings } from './ranked-prompts.js';
import { CRITERIA, criterionValues, evidenceOf } from './selectors.js';

// These are parts of a summary, which is stored for ever: add fields, never rename them.

export interface SelectedPrompt extends RankedPrompt {
  /** All that the model reads, with `{input}` where the input goes. */
  context: string;
  /** The share of resamples of the rows in which it beats the next prompt. Null for the last, or a single row. */
  confidence: number | null;
  /** Whether the next prompt's value is the same, or within the tolerance. Older runs don't say. */
  tiedWithNext?: boolean;
}

/** One way to choose a prompt, and the accuracy of its choice. */
export interface Contender {
  /**
   * `raced` is a race's winner, and `ensemble` combines prompts as `predict` does. `average` and `seeds` are means over
   * prompts, and `best` is found in hindsight.
   */
  choice: Selector | 'raced' | 'ensemble' | 'average' | 'seeds' | 'best';
  /** Applied both to the choice and to the answers. */
  calibration: Calibration;
  accuracy: number;
  /** Wilson's, at 95%. */
  interval: Interval;
  /** Indexes in the pool: what each fold of the rows chose. */
  prompts?: number[];
}

export interface SelectorComparison {
  /** The rows that each choice was made on. */
  choosingRows: number;
  /** The labelled rows behind each accuracy. */
  judgedRows: number;
  contenders: Contender[];
}

/** What a run of `select` found. */
export interface Selection extends SelectionSpec {
  model: string;
  task: string;
  labels: string[];
  /** Each row has its own answers, in place of `labels`. */
  hasOptions?: true;
  /** Each `context` was scored as the user's message of a chat, and any shots in it as earlier messages. */
  chat?: true;
  /** In half precision: the mean error in a token's log-probability. */
  rounding?: number;
  /** A race's bound on the chance that all cells would put a prompt ahead of a selected one, beyond the tolerance. Absent where none is known to hold. */
  errorRate?: number;
  /** What a race found of rare, large losses. The races of the first two releases didn't look. */
  tails?: { extremeRows: number; hasSpikes: boolean };
  /** The size of the sample. */
  examples: number;
  /** When selecting by accuracy: how many of those rows have a label. */
  labelledRows?: number;
  /** The best k, best first. */
  selected: SelectedPrompt[];
  /** The whole pool, best first. */
  ranking: RankedPrompt[];
  /** Null without labelled rows. */
  comparison: SelectorComparison | null;
}

/** Ranks prompts that were all scored on every row. */
export function wholeSelection(
  measured: MeasuredTask,
  spec: SelectionSpec,
  comparison: SelectorComparison | null,
): Selection {
  const { prompts, examples } = measured.grid;
  const rows = range(examples);
  const evidence = evidenceOf(measured, range(prompts), rows, spec.calibration);
  const ranking = highest(criterionValues(evidence, spec.by), prompts);
  return selectionOf(measured, spec, { ranking, rows, evidence }, comparison);
}

export function selectionOf(
  measured: MeasuredTask,
  spec: SelectionSpec,
  standings: Standings,
  comparison: SelectorComparison | null,
): Selection {
  const { grid, frame, sample } = measured;
  const { evidence } = standings;
  const { ranking, ranked } = rankedPrompts(measured, spec, standings);
  const criterion = (prompt: number, picks: number[]) => CRITERIA[spec.by](evidence[prompt], picks);
  const shared = (...prompts: number[]) =>
    range(Math.min(...prompts.map((prompt) => evidence[prompt].perplexity.length)));

  const confidence = (ahead: number, behind: number | undefined): number | null => {
    if (behind === undefined || grid.examples < 2) return null;
    let wins = 0;
    // A tie counts half.
    for (const picks of resamples(shared(ahead, behind)))
      wins += (1 + Math.sign(criterion(ahead, picks) - criterion(behind, picks))) / 2;
    return wins / RESAMPLES;
  };
  const isTied = (ahead: RankedPrompt, behind: RankedPrompt | undefined) =>
    behind !== undefined &&
    Math.abs(behind.value - ahead.value) <= (spec.tolerance ?? 0) * Math.abs(ahead.value);
  const selected = ranked.slice(0, spec.k).map((entry, index) => ({
    ...entry,
    context: completePrompt(frame, cellPrompt(measured.prompts[ranking[index]]), sample.rows[0]),
    confidence: confidence(ranking[index], ranking.at(index + 1)),
    tiedWithNext: isTied(entry, ranked.at(index + 1)),
  }));
  return {
    ...spec,
    model: modelName(measured.model),
    task: measured.task,
    labels: sample.labels,
    ...(measured.kind === 'choice' && { hasOptions: true }),
    chat: frame.chat,
    rounding: grid.rounding,
    examples: grid.examples,
    ...(spec.by === 'accuracy' && {
      labelledRows: sumOf(sample.rows, ({ gold }) => Number(gold !== undefined)),
    }),
    selected,
    ranking: ranked,
    comparison,
  };
}

/** A word prompt keeps its own placeholders, since `{Word}` can't be filled with one. */
function completePrompt(frame: Frame, prompt: CellPrompt, { fields, options }: Example): string {
  if (frame.kind === 'word' && !frame.demonstrations) return promptText(prompt);
  const placeholders = {
    input: frame.kind === 'word' ? '{word}' : '{input}',
    fields: fields && Object.fromEntries(Object.keys(fields).map((name) => [name, `{${name}}`])),
    options: options?.map((_, index) => `{option ${index + 1}}`),
  };
  return layOut(render(frame, prompt, placeholders), frame.separator).context;
}
