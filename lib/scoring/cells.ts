import type { Example, Frame } from './frame.js';

/** Every example with every prompt. */
export interface Cells {
  frame: Frame;
  examples: Example[];
  prompts: string[];
}

/** One cell can't be scored. The caller knows the example's row, and names it. */
export class CellError extends Error {
  readonly example: Example;
  readonly prompt: string;

  constructor(
    readonly fault: 'overflow' | 'not-finite',
    { examples, prompts }: Cells,
    place: number,
    message: string,
  ) {
    super(message);
    this.example = examples[Math.floor(place / prompts.length)];
    this.prompt = prompts[place % prompts.length];
  }
}
