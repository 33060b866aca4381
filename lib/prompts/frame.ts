import type { TaskKind } from '../config/types.js';
import type { Demonstration } from '../datasets/sample.js';

/** Everything but the prompt and the example that decides a cell's texts. Its hash is part of a cell's identity. */
export interface Frame {
  kind: TaskKind;
  /** What a plain prompt goes into. Word tasks have none. */
  template?: string;
  separator?: string;
  /** Classification only: the words scored. */
  labels?: string[];
  /** The English name that fills `{language}`. */
  language?: string;
  maxInputTokens: number;
  /** The model's, where the task sets no limit. Then only a text that doesn't fit is cut. */
  positions?: number;
  /** The context is the user's message in the model's chat template. */
  chat?: true;
  /** A chat's system message. */
  system?: string;
  /** In a chat, the text from the user's message to a label, unless that is just the header and the separator. */
  opening?: string;
  demonstrations?: Demonstration[];
}

/** The part of a frame that is the same for every model. */
export type TaskFrame = Omit<Frame, 'maxInputTokens'> & { maxInputTokens?: number };
