import type { Frame } from '../../prompts/frame.js';
import type { ChatLayout } from '../../scoring/layout.js';
import type { Pin } from '../backend.js';
import { PieceTokenizer } from '../tokens/pieces.js';
import type { Tokenizer } from '../tokens/tokenizer.js';
import { chatLayout } from './chat.js';
import type { EngineProcess } from './process.js';
import type { TokenizedSides, TokenizerFacts } from './protocol.js';

/** The tokenizer that a Python process holds, with or without its model's weights. */
export class LoadedTokenizer implements Tokenizer {
  readonly pieces: PieceTokenizer;
  readonly specialPieces: PieceTokenizer;
  readonly startToken: number;
  readonly addedStart: number[];
  readonly namedStart: number;

  constructor(
    protected readonly process: Pick<EngineProcess, 'call'>,
    readonly pin: Pin,
    facts: TokenizerFacts,
  ) {
    this.startToken = facts.startToken;
    this.addedStart = facts.addedStart;
    this.namedStart = facts.namedStart;
    this.pieces = new PieceTokenizer((texts) => this.tokenize(texts), facts.separable);
    this.specialPieces = new PieceTokenizer(
      (texts) => process.call('tokenize', { texts, special: true }),
      facts.separable,
    );
  }

  async tokenize(texts: string[]): Promise<number[][]> {
    return texts.length === 0 ? [] : this.process.call('tokenize', { texts });
  }

  tokenizeSides(contexts: string[], answers: string[]): Promise<TokenizedSides> {
    return this.process.call('tokenize_sides', { contexts, answers });
  }

  async unwritable(texts: string[]): Promise<string[]> {
    const args = { texts, as_targets: Boolean(this.pin.encoderDecoder) };
    return texts.length === 0 ? [] : this.process.call('unwritable', args);
  }

  /** The tokenizer that scoring version 1 had for this model. */
  async former(): Promise<LoadedTokenizer> {
    const call = ((op, args) => this.process.call('formerly', { op, args })) as EngineProcess['call'];
    return new LoadedTokenizer({ call }, this.pin, await call('tokenizer_facts', {}));
  }

  async cutPoints(texts: string[], limit: number): Promise<(number | null)[]> {
    return texts.length === 0 ? [] : this.process.call('cut_points', { texts, limit });
  }

  chatLayout(frame: Frame): Promise<ChatLayout> {
    return chatLayout(this.process, this.pin.id, frame);
  }
}
