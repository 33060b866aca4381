import pMap from 'p-map';
import type { LoadedModel } from '../engine/loaded-model.js';
import { CellError, type Cells } from './cells.js';
import { cellEncoder } from './encode-cells.js';
import { runsOf, tokenEstimator } from './estimate.js';
import { emptyGrid, type Grid } from './grid.js';
import { scoreTree, type PlacedCell } from './score-tree.js';

/** Tokens in one request: many passes, yet a message of less than a megabyte. */
const TREE_TOKENS = 32_768;
/** While the engine works on one tree, the next is prepared. */
const TREES_IN_FLIGHT = 2;

export interface Scored {
  grid: Grid;
  /** Tokens that went through the model. */
  tokens: number;
  /** Says so where the slower path was taken. */
  note?: string;
}

/** Measures every example with every prompt, by the rules of docs/method.md. */
export async function scoreCells(model: LoadedModel, cells: Cells, signal?: AbortSignal): Promise<Scored> {
  const { frame, examples, prompts } = cells;
  const scored: Scored = {
    grid: emptyGrid(examples.length, prompts.length, frame.labels?.length ?? 1),
    tokens: 0,
  };
  const window = model.treeFault ? 0 : (model.pin.window ?? Infinity);
  const { encode, startToken } = await cellEncoder(model, cells, scored.grid);

  const score = async (group: PlacedCell[], plain: boolean): Promise<void> => {
    if (group.length === 0) return;
    const { tokens, notFinite } = await scoreTree(model, group, { plain, startToken }, scored.grid);
    scored.tokens += tokens;
    if (plain) scored.note = slowPathNote(model);
    if (group.length === 1 && notFinite.length === 1) throw notFiniteError(model, cells, group[0]);
    // One NaN spreads to every text of its pass, masked or not. Alone, only the cell at fault fails.
    for (const cell of notFinite) await score([cell], plain);
  };

  await pMap(
    runsOf(examples, tokenEstimator(frame, prompts), TREE_TOKENS),
    async ({ from, to }) => {
      const placed = await encode(from, to);
      const overflowing = placed.find(({ length }) => length > model.pin.positions);
      if (overflowing) throw overflowError(model, cells, overflowing);
      await score(
        placed.filter(({ length }) => length <= window),
        false,
      );
      await score(
        placed.filter(({ length }) => length > window),
        true,
      );
    },
    { concurrency: TREES_IN_FLIGHT, signal },
  );
  return scored;
}

function slowPathNote({ pin, treeFault }: LoadedModel): string {
  return treeFault
    ? `${pin.id} is scored one text at a time, which is exact but slower: ${treeFault}.`
    : `${pin.id}: texts longer than its attention window of ${pin.window} tokens are scored one at a time, which is exact but slower.`;
}

function overflowError({ pin }: LoadedModel, cells: Cells, { place, length }: PlacedCell): CellError {
  const fix = `Lower maxInputTokens (now ${cells.frame.maxInputTokens}) or shorten the prompt.`;
  return new CellError(
    'overflow',
    cells,
    place,
    `the text has ${length} tokens, and the model takes ${pin.positions}. ${fix}`,
  );
}

function notFiniteError({ pin }: LoadedModel, cells: Cells, { place }: PlacedCell): CellError {
  const fix = pin.dtype === 'float32' ? 'Check the weights.' : `Try dtype float32 in place of ${pin.dtype}.`;
  return new CellError('not-finite', cells, place, `the model gave NaN or infinity. ${fix}`);
}
