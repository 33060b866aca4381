import { predictionOf, type MeasuredTask } from '../analysis/measured-task.js';
import { hasAccuracy, modelName, type Prompt } from '../config/types.js';
import { goldIndex } from '../datasets/sample.js';
import { cellPrompt } from '../prompts/cell-prompt.js';
import { answerTexts } from '../prompts/render.js';
import { cellPerplexity } from '../scoring/grid.js';
import type { TaskResult } from '../summary/summary.js';
import type { ColumnType } from '../tables/core/values.js';

export type Row = Record<string, string | number | boolean | string[] | number[] | null>;

/** Rows that are read only as fast as they are written. */
export interface Rows {
  columns: Record<string, ColumnType>;
  rows: Iterable<Row> | AsyncIterable<Row>;
}

export type PromptResults = Pick<
  TaskResult,
  'model' | 'task' | 'language' | 'sampleSeed' | 'revision' | 'examples' | 'prompts'
>;

/** The columns that start every row. */
const KEY_COLUMNS = { model: 'text', task: 'text', language: 'text', prompt: 'text' } as const;

/** Columns of every row, which tell runs, seeds and weights apart, and prompts that share a text. */
const ORIGIN_COLUMNS = {
  run: 'text',
  seed: 'integer',
  revision: 'text',
  answers: 'text',
  prompt_labels: 'texts',
} as const;

function originOf(
  run: string,
  seed: number | undefined,
  revision: string,
  { answers, words }: Omit<Prompt, 'text'>,
): Row {
  return { run, seed: seed ?? null, revision, answers: answers ?? null, prompt_labels: words ?? null };
}

/** One row for each model, task and prompt. */
export function promptRows(run: string, results: PromptResults[]): Rows {
  return {
    columns: {
      ...KEY_COLUMNS,
      perplexity: 'number',
      score: 'number',
      accuracy: 'number',
      macro_f1: 'number',
      tokens: 'number',
      examples: 'integer',
      step: 'integer',
      parent: 'text',
      generator: 'text',
      noisy: 'boolean',
      accuracy_norm: 'number',
      ...ORIGIN_COLUMNS,
      bits_per_byte: 'number',
    },
    rows: results.flatMap(({ model, task, language, sampleSeed, revision, examples, prompts }) =>
      prompts.map(({ prompt, perplexity, score, accuracy, accuracyNorm, macroF1, tokens, ...origin }) => ({
        model,
        task,
        language: language ?? null,
        prompt,
        perplexity,
        score,
        accuracy,
        macro_f1: macroF1,
        tokens,
        examples,
        step: origin.step ?? null,
        parent: origin.parent ?? null,
        generator: origin.generator ?? null,
        noisy: origin.noisy ?? false,
        accuracy_norm: accuracyNorm ?? null,
        ...originOf(run, sampleSeed, revision, origin),
        bits_per_byte: origin.bitsPerByte ?? null,
      })),
    ),
  };
}

/** One row for each model, task, sampled row and prompt. */
export function cellRows(run: string, tasks: Iterable<MeasuredTask> | AsyncIterable<MeasuredTask>): Rows {
  async function* rows(): AsyncGenerator<Row> {
    for await (const task of tasks) {
      for (let cell = 0; cell < task.grid.examples * task.grid.prompts; cell++)
        yield cellRow(run, task, cell);
    }
  }
  return {
    columns: {
      ...KEY_COLUMNS,
      row: 'integer',
      input: 'text',
      label: 'text',
      prediction: 'text',
      perplexity: 'number',
      score: 'number',
      context_logprob: 'number',
      context_tokens: 'integer',
      labels: 'texts',
      label_logprobs: 'numbers',
      label_merged: 'boolean',
      input_truncated: 'boolean',
      fields: 'text',
      options: 'texts',
      ...ORIGIN_COLUMNS,
      group: 'text',
      label_tokens: 'numbers',
    },
    rows: rows(),
  };
}

function cellRow(run: string, measured: MeasuredTask, cell: number): Row {
  const { model, task, language, kind, frame, sample, prompts, grid } = measured;
  const example = sample.rows[Math.floor(cell / grid.prompts)];
  const { row, input, fields, options, group } = example;
  const prompt = prompts[cell % grid.prompts];
  const labels = answerTexts(frame, cellPrompt(prompt), example);
  const first = cell * grid.labels;
  const logprobs = [...grid.labelLogprobs.subarray(first, first + labels.length)];
  const right = goldIndex(example);
  return {
    model: modelName(model),
    task,
    language: language ?? null,
    prompt: prompt.text,
    row,
    input,
    label: right === undefined ? null : labels[right],
    prediction: (hasAccuracy(kind) ? labels[predictionOf(kind, grid, cell)] : undefined) ?? null,
    perplexity: model.noPerplexity ? null : cellPerplexity(grid, cell),
    score: right === undefined ? null : logprobs[right],
    context_logprob: model.noPerplexity ? null : grid.contextLogprob[cell],
    context_tokens: grid.contextTokens[cell],
    labels,
    label_logprobs: logprobs,
    label_merged: grid.labelMerged.subarray(first, first + grid.labels).includes(1),
    input_truncated: grid.inputTruncated[cell] === 1,
    fields: fields ? JSON.stringify(fields) : null,
    options: options ?? null,
    ...originOf(run, measured.sampleSeed, model.revision, prompt),
    group: group ?? null,
    label_tokens: [...grid.labelTokens.subarray(first, first + labels.length)],
  };
}
