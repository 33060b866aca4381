import type { TaskKind } from '../config/types.js';

/** Everything but the prompt and the example that decides a cell's texts. Its hash is part of a cell's identity. */
export interface Frame {
  kind: TaskKind;
  /** Classification only. */
  template?: string;
  separator?: string;
  /** Classification only: the words scored. */
  labels?: string[];
  /** The English name that fills `{language}`. */
  language?: string;
  maxInputTokens: number;
  /** The context is the user's turn in the model's chat template. */
  chat?: true;
  demonstrations?: Demonstration[];
}

/** A solved example that is shown before the one that is scored. */
export interface Demonstration {
  input: string;
  /** The word scored. */
  label: string;
}

/** What identifies an example: never its gold class or its place in a file. */
export interface Example {
  input: string;
  /** Word prediction only. */
  target?: string;
}
