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
import { defaultLimit, equalShare } from '../../lib/scoring/cuts.js';
import { usesContentFree, type Calibration } from '../../lib/selection/choices.js';
import type { WantedCells } from '../../lib/store/cell-index.js';
import { FormerFolder } from '../../lib/store/former-cells.js';
import { cellsPrefix, contentFreePrefix, type CellsId } from '../../lib/store/keys.js';
import type { TaskSpec } from './spec.js';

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
  former?: FormerFolder;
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
  const { harness } = task;
  return {
    kind: task.kind,
    template: task.template,
    answer: task.answer,
    separator: task.separator,
    noStart: task.noStart,
    noPerplexity: task.noPerplexity,
    harness: harness && {
      delimiter: harness.delimiter,
      alone: harness.metrics.includes('acc_mutual_info') || undefined,
    },
    labels,
    language: task.language?.name,
    demonstrations: sample.demonstrations,
  };
}

export function scorerOf(pin: Pin, salt?: string): Scorer {
  const { id: model, revision, dtype, quantization, server, scoringVersion = 1 } = pin;
  return {
    model,
    revision,
    dtype,
    quantization,
    fingerprint: server?.fingerprint.logprobs,
    scoringVersion,
    salt,
  };
}

/** Where and how scoring version 1 stored the same cells. Undefined for its own pins. */
export function formerFolder(pin: Pin, scorer: Scorer, frame: Frame): FormerFolder | undefined {
  if (scorer.scoringVersion === 1) return undefined;
  const { positions, demonstrations = [], maxInputTokens } = frame;
  const limit = positions ? equalShare(positions, demonstrations.length) : maxInputTokens;
  const then = { ...frame, positions: undefined, maxInputTokens: limit };
  const rounded = !pin.server && pin.dtype !== 'float32';
  const faults = [...(rounded ? ['precision' as const] : []), ...(pin.corrected ?? [])];
  const id = { scorer: hashValue({ ...scorer, scoringVersion: 1 }), frame: hashValue(then) };
  return new FormerFolder(id, { frame: then, faults }, frame);
}

function limitsOf(task: TaskSpec, pin: Pin, shots: number): Pick<Frame, 'maxInputTokens' | 'positions'> {
  const { positions, scoringVersion } = pin;
  if (task.maxInputTokens !== undefined) return { maxInputTokens: task.maxInputTokens };
  if (scoringVersion) return { maxInputTokens: defaultLimit(positions, shots), positions };
  const maxInputTokens = equalShare(positions, shots);
  if (maxInputTokens >= 1) return { maxInputTokens };
  throw new InputError(
    `An earlier version left no room for the inputs of ${task.name} on ${pin.id}. Repeat the command that began the run.`,
  );
}

export async function taskCells(blobs: Blobs, task: TaskSpec, pin: Pin, salt?: string): Promise<TaskCells> {
  const [sample, written] = await Promise.all([
    blobs.getBlob<Sample>(task.sample),
    blobs.getBlob<Prompt[]>(task.prompts),
  ]);
  const shots = sample.demonstrations?.length ?? 0;
  const chat = (task.chat ?? pin.chat) || undefined;
  const place = chat && pin.answerPlaces?.[shots === 0 ? 'zeroShot' : 'fewShot'];
  const opening = place && movedOpening(place, task.separator);
  const limits = limitsOf(task, pin, shots);
  const frame = { ...taskFrame(task, sample), ...limits, chat, system: chat && task.system, opening };
  const scorer = scorerOf(pin, salt);
  const id = { scorer: hashValue(scorer), frame: hashValue(frame) };
  return {
    id,
    prefix: cellsPrefix(id),
    former: formerFolder(pin, scorer, frame),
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
  cells: TaskCells,
): WantedCells {
  const { frame, prompts, written, sample } = cells;
  const compared =
    wholeGrid &&
    prompts.length > 1 &&
    written.every((prompt) => hasClasses(frame.kind, prompt)) &&
    sample.rows.some(({ gold }) => gold !== undefined);
  return cellsOfInputs(cells, usesContentFree(calibration) || compared ? CONTENT_FREE_INPUTS : []);
}

/** The cells of a task's prompts on inputs that are no rows. Each input fills every part of an example. */
export function cellsOfInputs(
  { id, former, frame, prompts, examples }: TaskCells,
  inputs: string[],
): WantedCells {
  const [{ input, fields, options }] = examples;
  const filledWith = (text: string): Example => ({
    input: input && text,
    fields: fields && Object.fromEntries(Object.keys(fields).map((name) => [name, text])),
    options: options && range(mostAnswers(frame, examples)).map(() => text),
  });
  return {
    prefix: contentFreePrefix(id),
    former,
    examples: inputs.map(filledWith),
    prompts,
  };
}

export function cellsOfPart(cells: TaskCells, { rows, prompts }: Part): WantedCells {
  return {
    prefix: cells.prefix,
    former: cells.former,
    examples: distinct(rows.map((row) => cells.examples[cells.exampleOfRow[row]])),
    prompts: prompts.map((prompt) => cells.prompts[prompt]),
  };
}
