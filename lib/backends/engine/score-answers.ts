// Scoring with an encoder-decoder, by the rules of docs/method.md.
import pMap from 'p-map';
import { InputError } from '../../errors.js';
import { distinct, inBatches, sumOf } from '../../lists.js';
import { mostAnswers } from '../../prompts/render.js';
import { CellError, type Cells } from '../../scoring/cells.js';
import { BATCH_TOKENS, TokenEstimate } from '../../scoring/estimate.js';
import { emptyGrid, type Grid } from '../../scoring/grid.js';
import { layOut } from '../../scoring/layout.js';
import { quote } from '../../wording.js';
import type { Scored } from '../backend.js';
import { fittingEncoder } from '../tokens/fit.js';
import { cellPreparer, notFiniteError, type AnsweredCell, type Encoding } from '../tokens/prepare.js';
import type { LoadedModel } from './loaded-model.js';
import type { LoadedTokenizer } from './loaded-tokenizer.js';

/** While the engine works on one batch, the next is prepared. */
const BATCHES_IN_FLIGHT = 2;

interface EncodedCell extends AnsweredCell {
  /** With the tokenizer's own special tokens. */
  context: number[];
}

/** The encoder reads the context, and the decoder each answer alone. */
const TWO_SIDES: Encoding<LoadedTokenizer, EncodedCell> = {
  encoder: (tokenizer, cells, separator) =>
    Promise.resolve(
      fittingEncoder(tokenizer, cells, async (examples) => {
        const rendered = examples.flat();
        const texts = distinct(rendered.flatMap(({ answers }) => answers));
        const { contexts, answers } = await tokenizer.tokenizeSides(
          rendered.map((cell) => layOut(cell, separator).context),
          texts,
        );
        const tokensOf = new Map(texts.map((text, at) => [text, answers[at]]));
        return rendered.map((cell, at) => ({
          context: contexts[at],
          length: contexts[at].length,
          endings: cell.answers.map((text) => tokensOf.get(text) ?? []),
        }));
      }),
    ),
  textsOf: ({ context, endings }) => [context, ...endings],
};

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
  const prepare = await cellPreparer<LoadedTokenizer, EncodedCell>(model, TWO_SIDES, cells, scored);

  const estimate = new TokenEstimate(frame, prompts, examples[0], model.pin);
  const cost = estimate.together();
  await pMap(
    inBatches(examples, (example) => estimate.ofExample(cost, example), BATCH_TOKENS),
    async (batch) => {
      const encoded = await prepare(batch);
      for (const cell of encoded) {
        checkAnswers(model, cells, cell);
        grid.contextTokens[cell.index] = cell.context.length;
      }
      const answered = encoded.filter(({ answers }) => answers.length > 0);
      if (answered.length > 0) await measure(model, cells, answered, grid);
      scored.tokens += sumOf(
        answered,
        ({ context, endings }) => context.length + sumOf(endings, ({ length }) => length),
      );
    },
    { concurrency: BATCHES_IN_FLIGHT, signal },
  );
  return scored;
}

function checkAnswers({ pin }: LoadedModel, cells: Cells, { index, answers, endings }: EncodedCell): void {
  // An answer without tokens would score 0, and beat all others. The decoder's start takes up to two positions.
  const unfit = endings.findIndex(({ length }) => length === 0 || length >= pin.positions);
  if (unfit < 0) return;
  const problem = `the answer ${quote(answers[unfit])} has ${endings[unfit].length} tokens`;
  throw new CellError('overflow', cells, index, `${problem}, and the model takes 1 to ${pin.positions - 1}.`);
}

/** Writes the scores of the cells' answers into the grid. */
async function measure(model: LoadedModel, cells: Cells, encoded: EncodedCell[], grid: Grid): Promise<void> {
  const { logprobs } = await model.scoreAnswers(
    encoded.map(({ context }) => context),
    encoded.map(({ endings }) => endings),
  );
  let next = 0;
  for (const { index, endings } of encoded) {
    endings.forEach((tokens, label) => {
      const score = logprobs.subarray(next, (next += tokens.length)).reduce((sum, value) => sum + value, 0);
      if (!Number.isFinite(score)) throw notFiniteError(model.pin, cells, index);
      grid.labelLogprobs[index * grid.labels + label] = score;
      grid.labelTokens[index * grid.labels + label] = tokens.length;
    });
  }
}
