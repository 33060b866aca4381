import type { ContextSettings, TaskKind } from '../config/types.js';
import type { Demonstration } from '../datasets/sample.js';

export interface HarnessRules {
  /** Stands before each answer. */
  delimiter: string;
  /** Each option is also scored after an empty context, for `acc_mutual_info`. */
  alone?: true;
}

/** Everything but the prompt and the example that decides a cell's texts. Its hash is part of a cell's identity. */
export interface Frame extends ContextSettings {
  kind: TaskKind;
  /** What a plain prompt goes into. Word tasks have none. */
  template?: string;
  /** What is scored after each option's context, where a prompt has no `answer` of its own. */
  answer?: string;
  separator?: string;
  /** Texts are joined, tokenized and cut as lm-evaluation-harness does it. */
  harness?: HarnessRules;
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
