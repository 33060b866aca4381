import type { Frame } from '../../prompts/frame.js';
import type { ChatLayout } from '../../scoring/layout.js';
import type { Pin } from '../backend.js';
import type { PieceTokenizer } from './pieces.js';

/** A model's own tokenizer, with its chat template. */
export interface Tokenizer {
  readonly pin: Pin;
  readonly pieces: PieceTokenizer;
  /** The same, where a special token's name in a text is that token. */
  readonly specialPieces: PieceTokenizer;
  /** Stands before every text, unless a chat template has its own or the task says not to. */
  readonly startToken: number;
  /** What the tokenizer itself puts before a text: one token, or none. */
  readonly addedStart: number[];
  /** Its BOS token or else its EOS, which the harness takes for an empty context. */
  readonly namedStart: number;
  tokenize(texts: string[]): Promise<number[][]>;
  /** For each text, the code point where token `limit` + 1 begins, or null where it has no more than `limit`. */
  cutPoints(texts: string[], limit: number): Promise<(number | null)[]>;
  /** Those of these answers that have a character which it lacks. */
  unwritable(answers: string[]): Promise<string[]>;
  chatLayout(frame: Frame): Promise<ChatLayout>;
}
