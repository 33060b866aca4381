import { cellValues, measuredPart, type MeasuredTask } from '../../lib/analysis/measured-task.js';
import { describeResult } from '../../lib/analysis/results.js';
import { answerAt, BaseAnswers, type AnsweredRows } from '../../lib/comparison/compare-files.js';
import { modelName } from '../../lib/config/types.js';
import { InputError } from '../../lib/errors.js';
import { cellRows, promptRows, type Row, type Rows } from '../../lib/export/rows.js';
import { range } from '../../lib/lists.js';
import type { Run } from '../catalog/run.js';
import type { CellPage, CellQuery, InspectedCell } from '../sweep/inspect.js';
import { Pager } from '../sweep/pager.js';
import { cellText } from '../sweep/show.js';
import { answeredRows } from './answered-rows.js';
import { answeredChunks } from './answers.js';

/** A longer file is read only up to the page's end, and so is not counted. */
const MOST_ROWS_COUNTED = 50_000;

/** The cells of every row under the kept prompts. */
export function predictedCells(run: Run): Rows {
  async function* rows(): AsyncGenerator<Row> {
    for await (const batch of answeredRows(run)) {
      const written = batch.answers.map((answer, row) => (batch.unsure?.[row] ? undefined : answer));
      yield* cellsOf(run, batch, batch.measured, written);
    }
  }
  return { columns: cellRows(run.id, []).columns, rows: rows() };
}

/** Each cell has its row's `prediction` and `label`, named as in the file. `answers` are those of `measured`'s rows. */
async function* cellsOf(
  run: Run,
  { classes }: AnsweredRows,
  measured: MeasuredTask,
  answers: (number | undefined)[],
): AsyncGenerator<Row> {
  let cell = 0;
  for await (const row of cellRows(run.id, [measured]).rows) {
    const index = Math.floor(cell++ / measured.grid.prompts);
    const { gold, options } = measured.sample.rows[index];
    // Options go by their texts or their letters, as the cell's own answers do.
    const names = options ? (row.labels as string[]) : classes;
    const [prediction, label] = [answers[index], gold].map((own) => (own === undefined ? null : names[own]));
    yield { ...row, prediction, label };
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
  const pager = new Pager(from);
  const page = { answers: 'fit' as const, kind: run.spec.tasks[0].kind, canBeWrong: false, cells };
  let passed = 0;
  for await (const batch of answeredRows(run)) {
    if (passed > MOST_ROWS_COUNTED && pager.result.next !== undefined)
      return { ...page, ...pager.result, total: undefined };
    const { sample, prompts, frame } = batch.measured;
    if (!prompts[prompt]) throw new InputError(`${describeResult(result)} has no prompt number ${prompt}.`);
    const rename = before?.namesIn(batch);
    for (const index of range(sample.rows.length)) {
      const row = sample.rows[index];
      const [{ answer, gold }, inBase] = [answerAt(batch, index), before?.take(row)];
      const place = passed++;
      page.canBeWrong ||= gold !== undefined;
      if (wrong && (gold === undefined || gold === answer)) continue;
      if (rename && (!inBase || rename(inBase.answer) === answer)) continue;
      if (!pager.takes(place)) continue;
      const part = measuredPart(batch.measured, { rows: [index], prompts: [prompt] });
      const kept = part.grid.kept?.get(0);
      const text = cellText(run.spec.tasks[0], sample, { prompt: prompts[prompt], row, kept }, [
        Boolean(frame.chat),
      ]);
      for await (const values of cellsOf(run, batch, part, [batch.answers[index]])) {
        const names = values.labels as string[];
        const prediction =
          inBase && (row.options ? names[batch.classes.indexOf(inBase.answer)] : inBase.answer);
        const cut = values.input_truncated ? (kept ? 'shown' : 'unknown') : undefined;
        cells.push({ values, text, cut, base: prediction === undefined ? undefined : { prediction } });
      }
    }
  }
  return { ...page, ...pager.result };
}
