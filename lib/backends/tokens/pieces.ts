import { commonLength } from '../../lists.js';
import type { CellTexts } from '../../scoring/layout.js';

/**
 * A text may be cut before a space that stands between an ASCII word or punctuation mark and an ASCII letter.
 * engine/spellsweep_engine/tokenizing.py checks that no token of the vocabulary reaches across such a place.
 */
const CUT = /(?<=[A-Za-z0-9.,:;?!]) [A-Za-z]/y;

/**
 * A cell's texts, tokenized in pieces that recur in other cells. The context is head + joint + body + tail: the start
 * that all prompts of the example share, the words where they part, the prompt's own text, and its last word.
 * `question` and each of `endings` are that last word with what follows it, and so replace `tail`.
 */
export interface CellTokens {
  lead: number[];
  head: number[];
  joint: number[];
  body: number[];
  tail: number[];
  question: number[];
  endings: number[][];
}

type Tokenize = (texts: string[]) => Promise<number[][]>;

/** Stands before a piece that continues a text, since some tokenizers treat a text's start specially. */
const ANCHOR = 'a';
/** A document is tokenized in pieces of about this many characters, since a tokenizer needs much memory for each token. */
const DOCUMENT_PIECE = 1 << 20;

/** Collects distinct pieces, and fills the arrays that it handed out once they are tokenized. */
class PieceBatch {
  private readonly opening = new Map<string, number[]>();
  private readonly continuing = new Map<string, number[]>();

  piece(text: string, from: number, to?: number): number[] {
    const pieces = from === 0 ? this.opening : this.continuing;
    const piece = text.slice(from, to);
    let tokens = pieces.get(piece);
    if (!tokens) pieces.set(piece, (tokens = []));
    return tokens;
  }

  async fill(tokenize: Tokenize, ownStart: boolean): Promise<void> {
    const continuations = [...this.continuing.keys()].map((piece) => ANCHOR + piece);
    const [anchor, ...results] = await tokenize([ANCHOR, ...this.opening.keys(), ...continuations]);
    [...this.opening.values(), ...this.continuing.values()].forEach((tokens, index) => {
      const skipped = index < this.opening.size ? Number(ownStart) : anchor.length;
      for (const token of results[index].slice(skipped)) tokens.push(token);
    });
  }
}

/** Gives the tokens of whole texts, while text that recurs goes through the tokenizer once. */
export class PieceTokenizer {
  constructor(
    private readonly tokenize: Tokenize,
    /** False means that every text is tokenized whole. */
    public separable: boolean,
  ) {}

  /**
   * The tokens of every cell, example by example. Equal pieces are the same array. With `ownStart`
   * the texts open with their start token, which is left out.
   */
  async encode(examples: CellTexts[][], ownStart = false): Promise<CellTokens[]> {
    const cutting = this.separable;
    const batch = new PieceBatch();
    const encoded = examples.flatMap((texts) => {
      const cuts = (cutting ? cutContexts : noCuts)(
        texts.map(({ context }) => context),
        texts[0].shared,
      );
      const head = batch.piece(texts[0].context, 0, cuts.head);
      return texts.map(({ lead, context, question, labelled }, prompt): CellTokens => {
        const { body, tail } = cuts.contexts[prompt];
        return {
          lead: batch.piece(lead, 0),
          head,
          joint: batch.piece(context, cuts.head, body),
          body: batch.piece(context, body, tail),
          tail: batch.piece(context, tail),
          question: batch.piece(question, tail),
          endings: labelled.map((text) => batch.piece(text, tail)),
        };
      });
    });
    // One text of every batch is also tokenized whole, to catch a tokenizer whose rules reach across a cut.
    const { context, labelled } = examples[0][0];
    const whole = batch.piece(labelled[0] ?? context, 0);
    await batch.fill(this.tokenize, ownStart);
    const { head, joint, body, tail, endings } = encoded[0];
    if (!cutting || head.concat(joint, body, endings[0] ?? tail).join() === whole.join()) return encoded;
    this.separable = false;
    return this.encode(examples, ownStart);
  }

  /** The tokens of texts of any length. */
  async encodeDocuments(texts: string[]): Promise<number[][]> {
    const ends = texts.map((text) => (this.separable ? cutAfter(text, DOCUMENT_PIECE) : text.length));
    const documents = await this.tokenize(texts.map((text, at) => text.slice(0, ends[at])));
    for (const [at, text] of texts.entries()) {
      for (let from = ends[at], to; from < text.length; from = to) {
        to = cutAfter(text, from + DOCUMENT_PIECE);
        const [anchor, tokens] = await this.tokenize([ANCHOR, ANCHOR + text.slice(from, to)]);
        for (const token of tokens.slice(anchor.length)) documents[at].push(token);
      }
    }
    return documents;
  }
}

function isCut(text: string, at: number): boolean {
  CUT.lastIndex = at;
  return CUT.test(text);
}

/** The last cut at or before `at`, else 0. */
function cutBefore(text: string, at: number): number {
  let space = text.lastIndexOf(' ', at);
  while (space > 0 && !isCut(text, space)) space = text.lastIndexOf(' ', space - 1);
  return Math.max(space, 0);
}

/** The first cut at or after `at`, else the text's length. */
function cutAfter(text: string, at: number): number {
  let space = text.indexOf(' ', at);
  while (space >= 0 && !isCut(text, space)) space = text.indexOf(' ', space + 1);
  return space < 0 ? text.length : space;
}

/** Where to cut one example's contexts so that most pieces recur, in other prompts or in other examples. */
export interface Cuts {
  /** The end of the start that all share: usually the input, less its last word. */
  head: number;
  /** For each context, the start of the part that is the prompt's own, and of the last word, which labels extend. */
  contexts: { body: number; tail: number }[];
}

function cutContexts(contexts: string[], shared = Infinity): Cuts {
  const common = commonLength(contexts);
  const head = cutBefore(contexts[0], Math.min(common, shared) - 2);
  return {
    head,
    contexts: contexts.map((context) => {
      const tail = cutBefore(context, context.length);
      return { body: Math.min(cutAfter(context, common), tail), tail };
    }),
  };
}

function noCuts(contexts: string[]): Cuts {
  return { head: 0, contexts: contexts.map(() => ({ body: 0, tail: 0 })) };
}
