import type { MeasuredTask } from '../analysis/measured-task.js';
import type { Interval } from '../analysis/results.js';
import { resamples, RESAMPLES } from '../analysis/statistics.js';
import { modelName, type Prompt } from '../config/types.js';
import type { Example } from '../datasets/sample.js';
import { highest, range, sumOf } from '../lists.js';
import { cellPrompt, promptText, type CellPrompt } from '../prompts/cell-prompt.js';
import type { Frame } from '../prompts/frame.js';
import { render } from '../prompts/render.js';
import { layOut } from '../scoring/layout.js';
import type { Calibration, SelectionSpec, Selector } from './choices.js';
import { CRITERIA, criterionValues, evidenceOf, type Evidence } from './selectors.js';

// These are parts of a summary, which is stored for ever: add fields, never rename them.

export interface RankedPrompt extends Omit<Prompt, 'text'> {
  /** Unfilled. */
  prompt: string;
  /** The rows that ranked it. A race drops prompts early, and means over different rows don't compare. */
  examples: number;
  /** Null for a model that gives none. */
  perplexity: number | null;
  /** The mean length of its contexts. */
  tokens: number;
  /** The selector's value. The lowest perplexity wins, and the highest of any other. */
  value: number;
  /** Its value less the best prompt's, on the rows that both were scored on. */
  gap: number;
}

export interface SelectedPrompt extends RankedPrompt {
  /** All that the model reads, with `{input}` where the input goes. */
  context: string;
  /** The share of resamples of the rows in which it beats the next prompt. Null for the last, or a single row. */
  confidence: number | null;
}

/** One way to choose a prompt, and the accuracy of its choice. */
export interface Contender {
  /** `raced` is a race's winner. `average` and `seeds` are means over prompts, and `best` is found in hindsight. */
  choice: Selector | 'raced' | 'average' | 'seeds' | 'best';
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
  /** A race's bound on the chance that `selected` is not what all cells would give. Older races have none. */
  errorRate?: number;
  /** The size of the sample. */
  examples: number;
  /** The best k, best first. */
  selected: SelectedPrompt[];
  /** The whole pool, best first. */
  ranking: RankedPrompt[];
  /** Null without labelled rows. */
  comparison: SelectorComparison | null;
}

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
  const rows = range(examples);
  const evidence = evidenceOf(measured, range(prompts), rows, spec.calibration);
  const ranking = highest(criterionValues(evidence, spec.by), prompts);
  return selectionOf(measured, spec, { ranking, rows, evidence }, comparison);
}

export function selectionOf(
  measured: MeasuredTask,
  spec: SelectionSpec,
  { ranking, rows, evidence }: Standings,
  comparison: SelectorComparison | null,
): Selection {
  const { grid, frame, sample } = measured;
  const criterion = (prompt: number, picks: number[]) => CRITERIA[spec.by](evidence[prompt], picks);
  const value = (prompt: number, picks: number[]) =>
    criterion(prompt, picks) * (spec.by === 'perplexity' ? -1 : 1);
  const shared = (...prompts: number[]) =>
    range(Math.min(...prompts.map((prompt) => evidence[prompt].perplexity.length)));

  const ranked = ranking.map((prompt): RankedPrompt => {
    const { text, ...origin } = measured.prompts[prompt];
    const [own, common] = [shared(prompt), shared(prompt, ranking[0])];
    return {
      prompt: text,
      examples: own.length,
      perplexity: measured.model.noPerplexity ? null : -CRITERIA.perplexity(evidence[prompt], own),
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
      wins += (1 + Math.sign(criterion(ahead, picks) - criterion(behind, picks))) / 2;
    return wins / RESAMPLES;
  };
  const selected = ranked.slice(0, spec.k).map((entry, index) => ({
    ...entry,
    context: completePrompt(frame, cellPrompt(measured.prompts[ranking[index]]), sample.rows[0]),
    confidence: confidence(ranking[index], ranking.at(index + 1)),
  }));
  return {
    ...spec,
    model: modelName(measured.model),
    task: measured.task,
    labels: sample.labels,
    ...(measured.kind === 'choice' && { hasOptions: true }),
    chat: frame.chat,
    examples: grid.examples,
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
