import type { CellTexts } from './layout.js';
import { cutContexts, noCuts } from './pieces.js';

/** A context's tokens are head + joint + body + tail. Those of the question or a label take the tail's place. */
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
    [...this.opening.values(), ...this.continuing.values()].forEach((tokens, place) => {
      const skipped = place < this.opening.size ? Number(ownStart) : anchor.length;
      for (const token of results[place].slice(skipped)) tokens.push(token);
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
      const cuts = (cutting ? cutContexts : noCuts)(texts.map(({ context }) => context));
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
}
