import { cellValues, measuredPart, type MeasuredTask } from '../../lib/analysis/measured-task.js';
import { describeResult } from '../../lib/analysis/results.js';
import { answerAt, BaseAnswers, type AnsweredRows } from '../../lib/comparison/compare-files.js';
import { modelName } from '../../lib/config/types.js';
import { InputError } from '../../lib/errors.js';
import { cellRows, promptRows, type Row, type Rows } from '../../lib/export/rows.js';
import { range } from '../../lib/lists.js';
import type { Run } from '../catalog/run.js';
import { PAGE_CELLS, type CellPage, type CellQuery, type InspectedCell } from '../sweep/inspect.js';
import { cellText } from '../sweep/show.js';
import { answeredRows } from './answered-rows.js';
import { answeredChunks } from './answers.js';

/** The cells of every row under the kept prompts. */
export function predictedCells(run: Run): Rows {
  async function* rows(): AsyncGenerator<Row> {
    for await (const batch of answeredRows(run)) yield* cellsOf(run, batch, batch.measured, batch.answers);
  }
  return { columns: cellRows(run.id, []).columns, rows: rows() };
}

/** Each cell has its row's `prediction` and `label`, named as in the file. `answers` are those of `measured`'s rows. */
async function* cellsOf(
  run: Run,
  { classes }: AnsweredRows,
  measured: MeasuredTask,
  answers: number[],
): AsyncGenerator<Row> {
  let cell = 0;
  for await (const row of cellRows(run.id, [measured]).rows) {
    const index = Math.floor(cell++ / measured.grid.prompts);
    const { gold, options } = measured.sample.rows[index];
    // Options go by their texts or their letters, as the cell's own answers do.
    const names = options ? (row.labels as string[]) : classes;
    yield { ...row, prediction: names[answers[index]], label: gold === undefined ? null : names[gold] };
  }
}

/** The kept prompts, with their means over the whole file. None answers alone, so none has an accuracy. */
export async function predictedPrompts(run: Run): Promise<Rows> {
  let last: MeasuredTask | undefined;
  let sums: { perplexity: number; tokens: number }[] = [];
  let examples = 0;
  for await (const { measured } of answeredChunks(run)) {
    const before = sums;
    sums = cellValues(measured).prompts.map(({ perplexity, tokens }, prompt) => ({
      perplexity: perplexity.reduce((sum, value) => sum + value, before[prompt]?.perplexity ?? 0),
      tokens: tokens.reduce((sum, value) => sum + value, before[prompt]?.tokens ?? 0),
    }));
    examples += measured.sample.rows.length;
    last = measured;
  }
  const { model, task, sampleSeed, prompts: kept } = last as MeasuredTask;
  const prompts = kept.map(({ text, ...origin }, prompt) => ({
    ...origin,
    prompt: text,
    perplexity: model.noPerplexity ? null : sums[prompt].perplexity / examples,
    tokens: sums[prompt].tokens / examples,
    score: null,
    accuracy: null,
    macroF1: null,
  }));
  const { revision } = model;
  return promptRows(run.id, [{ model: modelName(model), task, sampleSeed, revision, examples, prompts }]);
}

/** A page of the file's rows under one kept prompt. With a base, only those whose answer differs from the base's. */
export async function predictedPage(
  run: Run,
  { result, prompt, wrong, from = 0 }: CellQuery,
  base?: Run,
): Promise<CellPage> {
  const before = base && (await BaseAnswers.read(answeredRows(base)));
  const cells: InspectedCell[] = [];
  let passed = 0;
  for await (const batch of answeredRows(run)) {
    const { sample, prompts, frame } = batch.measured;
    if (!prompts[prompt]) throw new InputError(`${describeResult(result)} has no prompt number ${prompt}.`);
    const rename = before?.namesIn(batch);
    for (const index of range(sample.rows.length)) {
      const row = sample.rows[index];
      const [{ answer, gold }, inBase] = [answerAt(batch, index), before?.take(row)];
      if (passed++ < from || (wrong && (gold === undefined || gold === answer))) continue;
      if (rename && (!inBase || rename(inBase.answer) === answer)) continue;
      if (cells.length === PAGE_CELLS) return { answers: 'fit', cells, next: passed - 1 };
      const part = measuredPart(batch.measured, { rows: [index], prompts: [prompt] });
      const text = cellText(run.spec.tasks[0], sample, { prompt: prompts[prompt], row }, [
        Boolean(frame.chat),
      ]);
      for await (const values of cellsOf(run, batch, part, [batch.answers[index]])) {
        const names = values.labels as string[];
        const prediction =
          inBase && (row.options ? names[batch.classes.indexOf(inBase.answer)] : inBase.answer);
        cells.push({ values, text, base: prediction === undefined ? undefined : { prediction } });
      }
    }
  }
  return { answers: 'fit', cells };
}
