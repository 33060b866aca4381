import type { Part } from '../../lib/analysis/measured-task.js';
import type { Pin } from '../../lib/backends/backend.js';
import type { Prompt } from '../../lib/config/types.js';
import { exampleKey, exampleOf, type Example, type Sample } from '../../lib/datasets/sample.js';
import { InputError } from '../../lib/errors.js';
import { hashValue } from '../../lib/hash.js';
import { distinct, range } from '../../lib/lists.js';
import { cellPrompt, hasClasses } from '../../lib/prompts/cell-prompt.js';
import type { Frame, TaskFrame } from '../../lib/prompts/frame.js';
import { mostAnswers } from '../../lib/prompts/render.js';
import { movedOpening } from '../../lib/scoring/answer-place.js';
import { usesContentFree, type Calibration } from '../../lib/selection/choices.js';
import type { WantedCells } from '../../lib/store/cell-index.js';
import { cellsPrefix, contentFreePrefix, type CellsId } from '../../lib/store/keys.js';
import type { TaskSpec } from './spec.js';

/** Raise it when a change to the method would give other numbers for the same cell. */
const SCORING_VERSION = 1;
/** Positions that the default truncation leaves for the prompt, the choices and a label. */
const PROMPT_ROOM = 256;
/** Positions that it leaves for the same parts of each demonstration. */
const DEMONSTRATION_ROOM = 64;

/** Inputs that say nothing, and so show a prompt's bias. CC averages over all three, and PMI reads the first. */
const CONTENT_FREE_INPUTS = ['', 'N/A', '[MASK]'];

/** The model's part of a cell's identity. */
export interface Scorer extends Pick<Pin, 'revision' | 'dtype' | 'quantization'> {
  model: string;
  /** Of a served model: what its server makes of a fixed text. */
  fingerprint?: number[];
  scoringVersion: number;
  /** Keeps a fresh run's cells apart from all others. */
  salt?: string;
}

export interface Blobs {
  getBlob<T extends object>(hash: string): Promise<T>;
}

/** The cells of one model on one task. */
export interface TaskCells extends WantedCells {
  id: CellsId;
  pin: Pin;
  scorer: Scorer;
  frame: Frame;
  sample: Sample;
  /** The same prompts as `prompts`, with where each came from. */
  written: Prompt[];
  /** For each row of the sample, its index in `examples`. */
  exampleOfRow: number[];
}

export function distinctExamples(sample: Sample): { examples: Example[]; exampleOfRow: number[] } {
  const examples: Example[] = [];
  const indexes = new Map<string, number>();
  const exampleOfRow = sample.rows.map((row) => {
    const key = exampleKey(row);
    const index = indexes.get(key) ?? examples.push(exampleOf(row)) - 1;
    indexes.set(key, index);
    return index;
  });
  return { examples, exampleOfRow };
}

/** What a task's texts depend on, whatever the model. */
export function taskFrame(task: TaskSpec, sample: Sample): TaskFrame {
  const labels = task.kind === 'classification' ? sample.labels : undefined;
  return {
    kind: task.kind,
    template: task.template,
    separator: task.separator,
    labels,
    language: task.language?.name,
    demonstrations: sample.demonstrations,
  };
}

/** Whether a task is a chat and its pin too old to say where the model answers, so that its cells may be wrong. */
export function lacksAnswerPlace(task: TaskSpec, pin: Pin): boolean {
  return Boolean(task.chat ?? pin.chat) && !pin.answerPlaces;
}

export function scorerOf({ id: model, revision, dtype, quantization, server }: Pin, salt?: string): Scorer {
  const fingerprint = server?.fingerprint.logprobs;
  return { model, revision, dtype, quantization, fingerprint, scoringVersion: SCORING_VERSION, salt };
}

export async function taskCells(blobs: Blobs, task: TaskSpec, pin: Pin, salt?: string): Promise<TaskCells> {
  const [sample, written] = await Promise.all([
    blobs.getBlob<Sample>(task.sample),
    blobs.getBlob<Prompt[]>(task.prompts),
  ]);
  const shots = sample.demonstrations?.length ?? 0;
  const room = pin.positions - PROMPT_ROOM - shots * DEMONSTRATION_ROOM;
  const maxInputTokens = task.maxInputTokens ?? Math.floor(room / (shots + 1));
  if (maxInputTokens < 1) {
    throw new InputError(
      `${pin.id} takes only ${pin.positions} tokens. Set maxInputTokens on the task ${task.name}.`,
    );
  }
  const chat = (task.chat ?? pin.chat) || undefined;
  const place = chat && pin.answerPlaces?.[shots === 0 ? 'zeroShot' : 'fewShot'];
  const opening = place && movedOpening(place, task.separator);
  const frame = { ...taskFrame(task, sample), maxInputTokens, chat, system: chat && task.system, opening };
  const scorer = scorerOf(pin, salt);
  const id = { scorer: hashValue(scorer), frame: hashValue(frame) };
  return {
    id,
    prefix: cellsPrefix(id),
    pin,
    scorer,
    frame,
    sample,
    written,
    prompts: written.map(cellPrompt),
    ...distinctExamples(sample),
  };
}

/**
 * The cells that CC and PMI need, where a run calibrates so or compares the calibrations. They are no part of its
 * grid, and have a folder of their own.
 */
export function contentFreeCells(
  { wholeGrid, calibration }: { wholeGrid: boolean; calibration: Calibration },
  { id, frame, prompts, written, sample, examples }: TaskCells,
): WantedCells {
  const compared =
    wholeGrid &&
    prompts.length > 1 &&
    written.every((prompt) => hasClasses(frame.kind, prompt)) &&
    sample.rows.some(({ gold }) => gold !== undefined);
  const [{ input, fields, options }] = examples;
  const filledWith = (text: string): Example => ({
    input: input && text,
    fields: fields && Object.fromEntries(Object.keys(fields).map((name) => [name, text])),
    options: options && range(mostAnswers(frame, examples)).map(() => text),
  });
  return {
    prefix: contentFreePrefix(id),
    examples: usesContentFree(calibration) || compared ? CONTENT_FREE_INPUTS.map(filledWith) : [],
    prompts,
  };
}

export function cellsOfPart(cells: TaskCells, { rows, prompts }: Part): WantedCells {
  return {
    prefix: cells.prefix,
    examples: distinct(rows.map((row) => cells.examples[cells.exampleOfRow[row]])),
    prompts: prompts.map((prompt) => cells.prompts[prompt]),
  };
}
