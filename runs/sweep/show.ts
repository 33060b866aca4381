import type { ResultName } from '../../lib/analysis/results.js';
import type { ModelConfig, Prompt } from '../../lib/config/types.js';
import type { Sample, SampleRow } from '../../lib/datasets/sample.js';
import { cellPrompt } from '../../lib/prompts/cell-prompt.js';
import { render } from '../../lib/prompts/render.js';
import { layOut } from '../../lib/scoring/layout.js';
import { taskFrame, type Blobs } from '../spec/cells.js';
import type { TaskSpec } from '../spec/spec.js';

/** A cell's texts, before a model's tokenizer cuts a long input and before any chat template. */
export interface CellText {
  /** In the task's data. */
  row: number;
  prompt: string;
  /** For the models that read plain text: the context with its demonstrations, and what is scored after it. */
  plain?: { context: string; answers: string[] };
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

/** `chats` says for each model whether it reads a chat. */
export function cellText(
  task: TaskSpec,
  sample: Sample,
  { prompt, row }: { prompt: Prompt; row: SampleRow },
  chats: boolean[],
): CellText {
  const rendered = render(taskFrame(task, sample), cellPrompt(prompt), row);
  const { context, labelled } = layOut(rendered, task.separator);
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
    plain: chats.includes(false)
      ? { context, answers: labelled.map((text) => text.slice(context.length)) }
      : undefined,
    chat: chats.includes(true) ? { messages, answers: rendered.answers } : undefined,
    gold: row.target === undefined ? (row.gold ?? null) : 0,
  };
}
