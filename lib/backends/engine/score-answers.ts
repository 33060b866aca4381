// Scoring with an encoder-decoder, by the rules of docs/method.md.
import pMap from 'p-map';
import { InputError } from '../../errors.js';
import { distinct, inBatches, sumOf } from '../../lists.js';
import { mostAnswers, render } from '../../prompts/render.js';
import { CellError, type Cells } from '../../scoring/cells.js';
import { BATCH_TOKENS, TokenEstimate } from '../../scoring/estimate.js';
import { emptyGrid, type Grid } from '../../scoring/grid.js';
import { layOut } from '../../scoring/layout.js';
import { quote } from '../../wording.js';
import type { Scored } from '../backend.js';
import { notFiniteError, overflowError } from '../tokens/score-cells.js';
import { truncateInputs } from '../tokens/truncate.js';
import type { LoadedModel } from './loaded-model.js';

/** While the engine works on one batch, the next is prepared. */
const BATCHES_IN_FLIGHT = 2;

interface Answer {
  text: string;
  tokens: number[];
}

interface EncodedCell {
  /** The cell's index in the grid. */
  index: number;
  /** With the tokenizer's own special tokens. */
  context: number[];
  answers: Answer[];
}

/** Each context goes through the encoder once, and each of its answers through the decoder. */
export async function scoreAnswers(
  model: LoadedModel,
  cells: Cells,
  signal?: AbortSignal,
): Promise<Omit<Scored, 'metadata'>> {
  const { frame, examples, prompts } = cells;
  if (frame.chat) {
    // Not a `ModelError`: the model's other tasks go on.
    throw new InputError(
      `Can't use the model ${model.pin.id} in this chat: an encoder-decoder is scored on plain text. ` +
        "Set chat: false on this model, and don't set chat on the task, whose setting wins.",
    );
  }
  const grid = emptyGrid(examples.length, prompts.length, mostAnswers(frame, examples));
  grid.contextLogprob.fill(NaN);
  const scored: Omit<Scored, 'metadata'> = { grid, tokens: 0 };

  const estimate = new TokenEstimate(frame, prompts, examples[0], model.pin);
  const cost = estimate.together();
  await pMap(
    inBatches(examples, (example) => estimate.ofExample(cost, example), BATCH_TOKENS),
    async (batch) => {
      const { encoded, unknownToken } = await encodeCells(model, cells, batch, grid);
      for (const cell of encoded) {
        checkLengths(model, cells, cell);
        grid.contextTokens[cell.index] = cell.context.length;
        const garbling = garblingOf(cell.answers, unknownToken);
        if (!garbling) continue;
        const problem = `The tokenizer of ${model.pin.id} ${garbling}.`;
        // A label is in every cell, and the user can reword it. A row's own answer must not stop all the others.
        if (frame.kind === 'classification') throw new InputError(`${problem} Choose other label words.`);
        grid.answerGarbled[cell.index] = 1;
        scored.note ??= `${problem} Such answers don't get a score of their own, and may tie.`;
      }
      const answered = encoded.filter(({ answers }) => answers.length > 0);
      if (answered.length > 0) await measure(model, cells, answered, grid);
      scored.tokens += sumOf(
        answered,
        ({ context, answers }) => context.length + sumOf(answers, ({ tokens }) => tokens.length),
      );
    },
    { concurrency: BATCHES_IN_FLIGHT, signal },
  );
  return scored;
}

/** The cells of the examples from `from` up to `to`. Marks truncated inputs in the grid. */
async function encodeCells(
  model: LoadedModel,
  { frame, examples, prompts }: Cells,
  { from, to }: { from: number; to: number },
  grid: Grid,
): Promise<{ encoded: EncodedCell[]; unknownToken: number | null }> {
  const demonstrations = await truncateInputs(model, frame.demonstrations ?? [], frame.maxInputTokens);
  const inputs = await truncateInputs(model, examples.slice(from, to), frame.maxInputTokens);
  const rendered = inputs.flatMap((example, at) => {
    const first = (from + at) * prompts.length;
    if (example !== examples[from + at]) grid.inputTruncated.fill(1, first, first + prompts.length);
    return prompts.map((prompt) => render({ ...frame, demonstrations }, prompt, example));
  });
  const texts = distinct(rendered.flatMap(({ answers }) => answers));
  const { contexts, answers, unknownToken } = await model.tokenizeSides(
    rendered.map((cell) => layOut(cell, frame.separator).context),
    texts,
  );
  const tokensOf = new Map(texts.map((text, at) => [text, answers[at]]));
  const encoded = rendered.map((cell, at) => ({
    index: from * prompts.length + at,
    context: contexts[at],
    answers: cell.answers.map((text) => ({ text, tokens: tokensOf.get(text) ?? [] })),
  }));
  return { encoded, unknownToken };
}

function checkLengths(model: LoadedModel, cells: Cells, { index, context, answers }: EncodedCell): void {
  const { positions } = model.pin;
  if (context.length > positions) throw overflowError(model, cells, { index, length: context.length });
  // An answer without tokens would score 0, and beat all others. The decoder's start takes up to two positions.
  const unfit = answers.find(({ tokens }) => tokens.length === 0 || tokens.length >= positions);
  if (!unfit) return;
  const problem = `the answer ${quote(unfit.text)} has ${unfit.tokens.length} tokens`;
  throw new CellError('overflow', cells, index, `${problem}, and the model takes 1 to ${positions - 1}.`);
}

/** What the tokenizer loses of a cell's answers. T5's, for one, has no braces and few letters but Latin ones. */
function garblingOf(answers: Answer[], unknownToken: number | null): string | undefined {
  const textOf = new Map<string, string>();
  for (const { text, tokens } of answers) {
    if (tokens.some((token) => token === unknownToken)) return `lacks a character of ${quote(text)}`;
    const twin = textOf.get(tokens.join()) ?? text;
    if (twin !== text) return `gives ${quote(twin)} and ${quote(text)} the same tokens`;
    textOf.set(tokens.join(), text);
  }
  return undefined;
}

/** Writes the scores of the cells' answers into the grid. */
async function measure(model: LoadedModel, cells: Cells, encoded: EncodedCell[], grid: Grid): Promise<void> {
  const logprobs = await model.scoreAnswers(
    encoded.map(({ context }) => context),
    encoded.map(({ answers }) => answers.map(({ tokens }) => tokens)),
  );
  let next = 0;
  for (const { index, answers } of encoded) {
    answers.forEach(({ tokens }, label) => {
      const score = logprobs.subarray(next, (next += tokens.length)).reduce((sum, value) => sum + value, 0);
      if (!Number.isFinite(score)) throw notFiniteError(model, cells, { index });
      grid.labelLogprobs[index * grid.labels + label] = score;
      grid.labelTokens[index * grid.labels + label] = tokens.length;
    });
  }
}
