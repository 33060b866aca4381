import { render } from '../../prompts/render.js';
import type { Cells } from '../../scoring/cells.js';
import type { Grid } from '../../scoring/grid.js';
import { layOut } from '../../scoring/layout.js';
import type { CellTokens } from './pieces.js';
import type { Tokenizer } from './tokenizer.js';
import { truncateInputs } from './truncate.js';

export interface EncodedCell extends CellTokens {
  /** The cell's index in the grid. */
  index: number;
  /** The tokens of its longest text, with the start token. */
  length: number;
}

export interface CellEncoder {
  startToken: number;
  /** The tokens of the cells of the examples from `from` up to `to`. Marks truncated inputs in the grid. */
  encode: (from: number, to: number) => Promise<EncodedCell[]>;
}

export async function cellEncoder(tokenizer: Tokenizer, cells: Cells, grid: Grid): Promise<CellEncoder> {
  const { prompts } = cells;
  const { maxInputTokens, demonstrations = [] } = cells.frame;
  const frame = {
    ...cells.frame,
    demonstrations: await truncateInputs(tokenizer, demonstrations, maxInputTokens),
  };
  const chat = frame.chat && (await tokenizer.chatLayout(frame));

  const encode = async (from: number, to: number): Promise<EncodedCell[]> => {
    const examples = await truncateInputs(tokenizer, cells.examples.slice(from, to), maxInputTokens);
    const texts = examples.map((example, at) => {
      const first = (from + at) * prompts.length;
      if (example !== cells.examples[from + at]) grid.inputTruncated.fill(1, first, first + prompts.length);
      return prompts.map((prompt) => layOut(render(frame, prompt, example), frame.separator, chat));
    });
    const encoded = await tokenizer.pieces.encode(texts, typeof chat?.startToken === 'number');
    return encoded.map((tokens, at) => {
      const { head, joint, body, question, endings } = tokens;
      const ending = Math.max(question.length, ...endings.map(({ length }) => length));
      const length = 1 + head.length + joint.length + body.length + ending;
      return Object.assign(tokens, { index: from * prompts.length + at, length });
    });
  };
  return { startToken: chat?.startToken ?? tokenizer.startToken, encode };
}
