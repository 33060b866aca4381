import type { Example } from '../datasets/sample.js';
import { promptText, type CellPrompt } from '../prompts/cell-prompt.js';
import type { Frame } from '../prompts/frame.js';
import type { Grid } from './grid.js';

/** Every example with every prompt. */
export interface Cells {
  frame: Frame;
  examples: Example[];
  prompts: CellPrompt[];
  /** What scoring version 1 stored for the cells that it `holds`. Those are right if their tokens are the same today. */
  stored?: { frame: Frame; grid: Grid; holds: boolean[] };
}

/** One cell can't be scored. The caller knows the example's row, and names it. */
export class CellError extends Error {
  readonly example: Example;
  readonly prompt: string;

  constructor(
    readonly fault: 'overflow' | 'not-finite',
    { examples, prompts }: Cells,
    index: number,
    message: string,
  ) {
    super(message);
    this.example = examples[Math.floor(index / prompts.length)];
    this.prompt = promptText(prompts[index % prompts.length]);
  }
}
