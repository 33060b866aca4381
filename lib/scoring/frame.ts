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
}

/** What identifies an example: never its gold class or its place in a file. */
export interface Example {
  input: string;
  /** Word prediction only. */
  target?: string;
}
