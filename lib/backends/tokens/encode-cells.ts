import type { Frame } from '../../prompts/frame.js';
import type { Rendered } from '../../prompts/render.js';
import type { Cells } from '../../scoring/cells.js';
import { layOut, type Separator } from '../../scoring/layout.js';
import { fittingEncoder, type FittedCell } from './fit.js';
import type { CellTokens } from './pieces.js';
import type { Encoding } from './prepare.js';
import { blocksOf, cutFromLeft, joinedAsHarness, lengthOf, type Question } from './questions.js';
import type { Tokenizer } from './tokenizer.js';

export interface EncodedCell extends FittedCell {
  questions: Question[];
  endings: number[][];
}

type Encoded = Omit<EncodedCell, 'index' | 'truncated' | 'answers'> & Partial<FittedCell>;
type Encode = (examples: Rendered[][][]) => Promise<Encoded[]>;

/** A causal model reads each answer as the end of a text. */
export const CONTINUATIONS: Encoding<Tokenizer, EncodedCell> = {
  async encoder(tokenizer: Tokenizer, cells: Cells, separator: Separator) {
    const { frame } = cells;
    const encode =
      frame.kind === 'text'
        ? documentEncoder(tokenizer, frame)
        : await questionEncoder(tokenizer, frame, separator);
    return fittingEncoder(tokenizer, cells, encode);
  },

  textsOf: ({ questions }) =>
    questions.flatMap(({ start, lead, head, joint, body, tail, question, endings }) => {
      const stem = start.concat(head, joint, body);
      return [lead, ...[tail, question, ...endings].map((ending) => stem.concat(ending))];
    }),
};

async function questionEncoder(tokenizer: Tokenizer, frame: Frame, separator: Separator): Promise<Encode> {
  const { harness, noStart } = frame;
  const chat = frame.chat && (await tokenizer.chatLayout(frame));
  const ownStart = chat?.startToken ?? undefined;
  const usual = noStart && ownStart === undefined ? tokenizer.addedStart : [ownStart ?? tokenizer.startToken];
  // An answer can't be scored after nothing.
  const ofEmpty = harness ? [tokenizer.namedStart] : [tokenizer.startToken];
  const pieces = harness ? tokenizer.specialPieces : tokenizer.pieces;
  const reach = reachOf(tokenizer, frame);

  return async (examples) => {
    const texts = examples.map((own) => own.flat().map((rendered) => layOut(rendered, separator, chat)));
    const encoded = (await pieces.encode(texts, ownStart !== undefined)).values();
    return examples.flat().map((cell): Encoded => {
      let answers = 0;
      const questions = cell.map(({ alone }): Question => {
        const tokens = encoded.next().value as CellTokens;
        const first = alone ? 0 : answers;
        answers += tokens.endings.length;
        const isEmpty =
          ownStart === undefined &&
          tokens.head.length + tokens.joint.length + tokens.body.length + tokens.question.length === 0;
        return Object.assign(tokens, { start: isEmpty ? ofEmpty : usual, first, alone });
      });
      if (!harness) return cellOf(questions, Math.max(...questions.map(lengthOf)));
      const whole = questions.map(joinedAsHarness);
      const kept = whole.flatMap((question) => cutFromLeft(question, reach + 1));
      const longest = Math.max(...kept.map(lengthOf));
      const truncated = whole.some((question) => lengthOf(question) > reach + 1);
      return { ...cellOf(kept, longest - 1), truncated };
    });
  };
}

function cellOf(questions: Question[], length: number): Encoded {
  const endings = questions.length === 1 ? questions[0].endings : questions.flatMap((own) => own.endings);
  return { questions, endings, length };
}

function documentEncoder(tokenizer: Tokenizer, frame: Frame): Encode {
  const size = reachOf(tokenizer, frame);
  return async (examples) => {
    const texts = examples.flat(2).map(({ answers }) => answers[0]);
    const documents = await (frame.harness ? tokenizer.specialPieces : tokenizer.pieces).encodeDocuments(
      texts,
    );
    return documents.map((tokens, at) => {
      const { addedStart, namedStart, startToken } = tokenizer;
      // The harness scores the start token that a tokenizer adds, too.
      const questions = frame.harness
        ? blocksOf(tokens[0] === namedStart ? tokens : addedStart.concat(tokens), namedStart, size)
        : blocksOf(tokens, startToken, size);
      // Its distinct characters tell as well as all of it whether the tokenizer can write it.
      const answers = [[...new Set(texts[at])].join('')];
      return { ...cellOf(questions, lengthOf(questions[0]) - 1), answers };
    });
  };
}

/** The most tokens that a scored one may follow. A text's last token takes no position, unless a server reads it. */
function reachOf({ pin }: Tokenizer, { positions, maxInputTokens }: Frame): number {
  return Math.min(positions ?? maxInputTokens, pin.positions - Number(pin.server !== undefined));
}
