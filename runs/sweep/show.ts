import type { ResultName } from '../../lib/analysis/results.js';
import type { ModelConfig, Prompt } from '../../lib/config/types.js';
import { goldIndex, type Demonstration, type Sample, type SampleRow } from '../../lib/datasets/sample.js';
import { cellPrompt } from '../../lib/prompts/cell-prompt.js';
import { renderCell } from '../../lib/prompts/render.js';
import { cutTo } from '../../lib/scoring/cuts.js';
import { layOut } from '../../lib/scoring/layout.js';
import { taskFrame, type Blobs } from '../spec/cells.js';
import type { TaskSpec } from '../spec/spec.js';

/** A cell's texts, before a model's tokenizer cuts a long input and before any chat template. */
export interface CellText {
  /** In the task's data. */
  row: number;
  prompt: string;
  /** For the models that read plain text: the context with its demonstrations, and what is scored after it. */
  plain?: {
    context: string;
    answers: string[];
    /** Where each option makes a context: the one before each answer. `context` is the first. */
    contexts?: string[];
  };
  /** For the models that read a chat: its messages, and the assistant's answers that are scored. */
  chat?: { messages: { role: string; content: string }[]; answers: string[] };
  /** The index of the right answer. Null on an unlabelled row. */
  gold: number | null;
}

export type ShownCell = Omit<ResultName, 'model'> & CellText;

/** A task's first prompt on its first row. */
export async function showCell(blobs: Blobs, task: TaskSpec, models: ModelConfig[]): Promise<ShownCell> {
  const sample = await blobs.getBlob<Sample>(task.sample);
  const [[prompt], [row]] = [await blobs.getBlob<Prompt[]>(task.prompts), sample.rows];
  const chats = models.map(({ chat }) => task.chat ?? chat ?? false);
  return {
    task: task.name,
    language: task.language?.code,
    seed: task.seed,
    ...cellText(task, sample, { prompt, row }, chats),
  };
}

/** `chats` says for each model whether it reads a chat. With `kept`, the texts are cut as they were scored. */
export function cellText(
  task: TaskSpec,
  sample: Sample,
  { prompt, row, kept }: { prompt: Prompt; row: SampleRow; kept?: number[] },
  chats: boolean[],
): CellText {
  const whole = [row, ...(sample.demonstrations ?? [])];
  const [example, ...shown] = kept ? cutTo(whole, kept) : whole;
  const frame = { ...taskFrame(task, sample), demonstrations: shown as Demonstration[] };
  const questions = renderCell(frame, cellPrompt(prompt), example).filter(({ alone }) => !alone);
  const [rendered] = questions;
  const texts = questions.map((question) => layOut(question, task.separator));
  const plain = {
    context: texts[0].context,
    answers: texts.flatMap(({ context, labelled }) => labelled.map((text) => text.slice(context.length))),
    contexts: texts.length > 1 ? texts.map(({ context }) => context) : undefined,
  };
  const messages = [
    ...(task.system === undefined ? [] : [{ role: 'system', content: task.system }]),
    ...rendered.demonstrations.flatMap((shown) => [
      { role: 'user', content: shown.context },
      { role: 'assistant', content: shown.answer },
    ]),
    { role: 'user', content: rendered.context },
  ];
  return {
    row: row.row,
    prompt: prompt.text,
    plain: chats.includes(false) ? plain : undefined,
    chat: chats.includes(true) ? { messages, answers: rendered.answers } : undefined,
    gold: goldIndex(row) ?? null,
  };
}
