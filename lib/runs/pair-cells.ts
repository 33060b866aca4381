import type { Sample } from '../datasets/sample-types.js';
import type { Pin } from '../engine/pin.js';
import { InputError } from '../errors.js';
import { hashValue } from '../hash.js';
import type { Prompt } from '../prompts/prompt.js';
import type { Example, Frame } from '../scoring/frame.js';
import { exampleKey, type WantedCells } from '../store/cell-index.js';
import { cellsPrefix } from '../store/shard-key.js';
import type { TaskSpec } from './spec.js';

/** Raise it when a change to the method would give other numbers for the same cell. */
const SCORING_VERSION = 1;
/** Positions that the default truncation leaves for the prompt, the choices and a label. */
const PROMPT_ROOM = 256;
/** And for those of each demonstration. */
const DEMONSTRATION_ROOM = 64;

/** The model's part of a cell's identity. */
export interface Scorer extends Pick<Pin, 'revision' | 'dtype' | 'quantization'> {
  model: string;
  scoringVersion: number;
  /** Keeps a fresh run's cells apart from all others. */
  salt?: string;
}

export interface Blobs {
  getBlob<T extends object>(hash: string): Promise<T>;
}

/** The cells of one model on one task. */
export interface PairCells extends WantedCells {
  scorer: Scorer;
  frame: Frame;
  sample: Sample;
  pool: Prompt[];
  /** For each row of the sample, its place in `examples`. */
  exampleOfRow: number[];
}

export function distinctExamples(sample: Sample): { examples: Example[]; exampleOfRow: number[] } {
  const examples: Example[] = [];
  const places = new Map<string, number>();
  const exampleOfRow = sample.rows.map(({ input, target }) => {
    const key = exampleKey({ input, target });
    const place = places.get(key) ?? examples.push({ input, target }) - 1;
    places.set(key, place);
    return place;
  });
  return { examples, exampleOfRow };
}

/** What a task's texts depend on, whatever the model. */
export function taskFrame(task: TaskSpec, sample: Sample): Omit<Frame, 'maxInputTokens'> {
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

export async function pairCells(blobs: Blobs, task: TaskSpec, pin: Pin, salt?: string): Promise<PairCells> {
  const [sample, pool] = await Promise.all([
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
  const frame = { ...taskFrame(task, sample), maxInputTokens, chat: (task.chat ?? pin.chat) || undefined };
  const { id: model, revision, dtype, quantization } = pin;
  const scorer = { model, revision, dtype, quantization, scoringVersion: SCORING_VERSION, salt };
  const prefix = cellsPrefix(hashValue(scorer), hashValue(frame));
  return {
    prefix,
    scorer,
    frame,
    sample,
    pool,
    prompts: pool.map(({ text }) => text),
    ...distinctExamples(sample),
  };
}
