import type { LoadedModel } from '../engine/loaded-model.js';
import type { Cells } from './cells.js';
import type { Grid } from './grid.js';
import { layOut } from './layout.js';
import type { PlacedCell } from './score-tree.js';
import { truncateInputs } from './truncate.js';

export interface CellEncoder {
  startToken: number;
  /** The tokens of the cells of the examples from `from` up to `to`. Marks truncated inputs in the grid. */
  encode: (from: number, to: number) => Promise<PlacedCell[]>;
}

export async function cellEncoder(model: LoadedModel, cells: Cells, grid: Grid): Promise<CellEncoder> {
  const { prompts } = cells;
  const { maxInputTokens, demonstrations = [] } = cells.frame;
  const frame = {
    ...cells.frame,
    demonstrations: await truncateInputs(model, demonstrations, maxInputTokens),
  };
  const chat = frame.chat && (await model.chatLayout(2 * demonstrations.length + 1));

  const encode = async (from: number, to: number): Promise<PlacedCell[]> => {
    const examples = await truncateInputs(model, cells.examples.slice(from, to), maxInputTokens);
    const texts = examples.map((example, at) => {
      const first = (from + at) * prompts.length;
      if (example !== cells.examples[from + at]) grid.inputTruncated.fill(1, first, first + prompts.length);
      return prompts.map((prompt) => layOut(frame, prompt, example, chat));
    });
    const encoded = await model.pieces.encode(texts, typeof chat?.startToken === 'number');
    return encoded.map((tokens, at) => {
      const { head, joint, body, question, endings } = tokens;
      const ending = Math.max(question.length, ...endings.map(({ length }) => length));
      const length = 1 + head.length + joint.length + body.length + ending;
      return Object.assign(tokens, { place: from * prompts.length + at, length });
    });
  };
  return { startToken: chat?.startToken ?? model.startToken, encode };
}
