// Scoring with an encoder-decoder, by the rules of docs/method.md.
import pMap from 'p-map';
import { InputError } from '../../errors.js';
import { distinct, sumOf } from '../../lists.js';
import { mostAnswers } from '../../prompts/render.js';
import { CellError, type Cells } from '../../scoring/cells.js';
import { BATCH_TOKENS, TokenEstimate } from '../../scoring/estimate.js';
import { aloneLogprobsOf, emptyGrid, type Grid } from '../../scoring/grid.js';
import { layOut } from '../../scoring/layout.js';
import { quote } from '../../wording.js';
import type { Scored } from '../backend.js';
import { fittingEncoder } from '../tokens/fit.js';
import { cellPreparer, notFiniteError, type AnsweredCell, type Encoding } from '../tokens/prepare.js';
import type { LoadedModel } from './loaded-model.js';
import type { LoadedTokenizer } from './loaded-tokenizer.js';

/** While the engine works on one batch, the next is prepared. */
const BATCHES_IN_FLIGHT = 2;

interface Question {
  /** With the tokenizer's own special tokens. */
  context: number[];
  endings: number[][];
  alone?: true;
}

interface EncodedCell extends AnsweredCell {
  questions: Question[];
}

/** The encoder reads the context, and the decoder each answer alone. */
const TWO_SIDES: Encoding<LoadedTokenizer, EncodedCell> = {
  encoder: (tokenizer, cells, separator) =>
    Promise.resolve(
      fittingEncoder(tokenizer, cells, async (examples) => {
        const { harness, positions, maxInputTokens } = cells.frame;
        const rendered = examples.flat(2);
        const texts = distinct(rendered.flatMap(({ answers }) => answers));
        const { contexts, answers } = await tokenizer.tokenizeSides(
          rendered.map((question) => layOut(question, separator).context),
          texts,
        );
        const tokensOf = new Map(texts.map((text, at) => [text, answers[at]]));
        const most = harness ? Math.min(positions ?? maxInputTokens, tokenizer.pin.positions) : Infinity;
        let next = 0;
        return examples.flat().map((cell) => {
          const own = contexts.slice(next, (next += cell.length));
          const questions = cell.map(({ answers, alone }, at) => ({
            context: own[at].slice(-most),
            endings: answers.map((text) => tokensOf.get(text) ?? []),
            alone,
          }));
          return {
            questions,
            length: Math.max(...questions.map(({ context }) => context.length)),
            truncated: own.some(({ length }) => length > most) || undefined,
            endings: questions.flatMap(({ endings }) => endings),
          };
        });
      }),
    ),
  textsOf: ({ questions }) => questions.flatMap(({ context, endings }) => [context, ...endings]),
};

/** Each context goes through the encoder once, and each of its answers through the decoder. */
export async function scoreAnswers(
  model: LoadedModel,
  cells: Cells,
  signal?: AbortSignal,
): Promise<Omit<Scored, 'metadata'>> {
  const { frame, examples, prompts } = cells;
  // These are no `ModelError`: the model's other tasks go on.
  if (frame.chat) {
    throw new InputError(
      `Can't use the model ${model.pin.id} in this chat: an encoder-decoder is scored on plain text. ` +
        "Set chat: false on this model, and don't set chat on the task, whose setting wins.",
    );
  }
  if (frame.kind === 'text') {
    throw new InputError(
      `Can't use the model ${model.pin.id} on whole documents: an encoder-decoder scores only answers to a context. ` +
        'Leave this task out for it.',
    );
  }
  const grid = emptyGrid(examples.length, prompts.length, mostAnswers(frame, examples));
  grid.contextLogprob.fill(NaN);
  const scored: Omit<Scored, 'metadata'> = { grid, tokens: 0 };
  const prepare = await cellPreparer<LoadedTokenizer, EncodedCell>(model, TWO_SIDES, cells, scored);

  await pMap(
    new TokenEstimate(frame, prompts, examples[0], model.pin).batches(examples, BATCH_TOKENS),
    async (batch) => {
      const encoded = await prepare(batch);
      for (const cell of encoded) {
        checkAnswers(model, cells, cell);
        grid.contextTokens[cell.index] = sumOf(cell.questions, ({ context, alone }) =>
          alone ? 0 : context.length,
        );
      }
      const answered = encoded.filter(({ answers }) => answers.length > 0);
      if (answered.length > 0) await measure(model, cells, answered, grid);
      scored.tokens += sumOf(
        answered.flatMap((cell) => TWO_SIDES.textsOf(cell)),
        ({ length }) => length,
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
  const all = encoded.flatMap(({ questions }) => questions);
  const { logprobs, top } = await model.scoreAnswers(
    all.map(({ context }) => context),
    all.map(({ endings }) => endings),
    cells.frame.kind === 'completion',
  );
  let next = 0;
  for (const { index, questions } of encoded) {
    let slot = index * grid.labels;
    for (const { endings, alone } of questions) {
      if (alone) slot = index * grid.labels;
      for (const { length } of endings) {
        const [from, to] = [next, (next += length)];
        const score = logprobs.subarray(from, to).reduce((sum, value) => sum + value, 0);
        if (!Number.isFinite(score)) throw notFiniteError(model.pin, cells, index);
        if (top) grid.labelTop[index] = Number(!top.subarray(from, to).includes(0));
        if (!alone) grid.labelTokens[slot] = length;
        (alone ? aloneLogprobsOf(grid) : grid.labelLogprobs)[slot++] = score;
      }
    }
  }
}
