import pMap from 'p-map';
import { inBatches } from '../../lists.js';
import { mostAnswers } from '../../prompts/render.js';
import { CellError, type Cells } from '../../scoring/cells.js';
import { BATCH_TOKENS, TokenEstimate } from '../../scoring/estimate.js';
import { emptyGrid, type Grid } from '../../scoring/grid.js';
import type { Pin, Scored } from '../backend.js';
import { cellEncoder, type EncodedCell } from './encode-cells.js';
import { TokenTree, type FlatTree, type ScoredTree } from './token-tree.js';
import type { Tokenizer } from './tokenizer.js';

/** While the model works on one tree, the next is prepared. */
const TREES_IN_FLIGHT = 2;

/** A model that reads left to right, wherever it runs. */
export interface TreeScorer extends Tokenizer {
  readonly pin: Pin;
  score(tree: FlatTree): Promise<ScoredTree>;
}

/** Joins cells into trees, and has the model score those. */
export async function scoreCells(
  model: TreeScorer,
  cells: Cells,
  signal?: AbortSignal,
): Promise<Omit<Scored, 'metadata'>> {
  const { frame, examples, prompts } = cells;
  const scored: Omit<Scored, 'metadata'> = {
    grid: emptyGrid(examples.length, prompts.length, mostAnswers(frame, examples)),
    tokens: 0,
  };
  const window = model.pin.window ?? Infinity;
  const { encode, startToken } = await cellEncoder(model, cells, scored.grid);

  const score = async (group: EncodedCell[]): Promise<void> => {
    if (group.length === 0) return;
    const { tokens, note, notFinite } = await scoreTree(model, group, startToken, scored.grid);
    scored.tokens += tokens;
    scored.note ??= note;
    if (group.length === 1 && notFinite.length === 1) throw notFiniteError(model, cells, group[0]);
    // One NaN spreads to every text of its pass, masked or not. Alone, only the cell at fault fails.
    for (const cell of notFinite) await score([cell]);
  };

  const estimate = new TokenEstimate(frame, prompts, examples[0]);
  const cost = estimate.together();
  await pMap(
    // A batch is one tree: many passes, yet a message of less than a megabyte.
    inBatches(examples, (example) => estimate.ofExample(cost, example), BATCH_TOKENS),
    async ({ from, to }) => {
      const encoded = await encode(from, to);
      const overflowing = encoded.find(({ length }) => length > model.pin.positions);
      if (overflowing) throw overflowError(model, cells, overflowing);
      await score(encoded.filter(({ length }) => length <= window));
      await score(encoded.filter(({ length }) => length > window));
    },
    { concurrency: TREES_IN_FLIGHT, signal },
  );
  return scored;
}

export function overflowError(
  { pin }: TreeScorer,
  cells: Cells,
  { index, length }: Pick<EncodedCell, 'index' | 'length'>,
): CellError {
  const fix = `Lower maxInputTokens (now ${cells.frame.maxInputTokens}) or shorten the prompt.`;
  return new CellError(
    'overflow',
    cells,
    index,
    `the text has ${length} tokens, and the model takes ${pin.positions}. ${fix}`,
  );
}

export function notFiniteError(
  { pin }: TreeScorer,
  cells: Cells,
  { index }: Pick<EncodedCell, 'index'>,
): CellError {
  const fix = pin.dtype === 'float32' ? 'Check the weights.' : `Try dtype float32 in place of ${pin.dtype}.`;
  return new CellError('not-finite', cells, index, `the model gave NaN or infinity. ${fix}`);
}

/** Scores cells as one tree, and writes their measurements into the grid. */
async function scoreTree(
  model: TreeScorer,
  cells: EncodedCell[],
  startToken: number,
  grid: Grid,
): Promise<{ tokens: number; note?: string; notFinite: EncodedCell[] }> {
  const tree = new TokenTree(startToken);
  const starts = new Map<number[], number>();
  const start = (tokens: number[]): number => {
    const node = starts.get(tokens) ?? tree.extend(TokenTree.ROOT, tokens);
    starts.set(tokens, node);
    return node;
  };
  const nodes = cells.map(({ lead, head, joint, body, tail, question, endings }) => {
    const stem = tree.extend(tree.extend(start(head), joint), body);
    const [context, asked, ...labels] = [tail, question, ...endings].map((tokens) =>
      tree.extend(stem, tokens),
    );
    return { lead: start(lead), context, asked, labels };
  });
  const flat = tree.flatten();
  const { logprobs, tokens, note } = await model.score(flat);
  const totals = tree.totals(flat, logprobs);
  const notFinite: EncodedCell[] = [];
  cells.forEach((cell, at) => {
    const { lead, context, asked, labels } = nodes[at];
    if (![lead, context, asked, ...labels].every((node) => Number.isFinite(totals[node])))
      notFinite.push(cell);
    grid.contextLogprob[cell.index] = totals[context] - totals[lead];
    grid.contextTokens[cell.index] = tree.depth(context) - tree.depth(lead);
    cell.endings.forEach((ending, label) => {
      const slot = cell.index * grid.labels + label;
      const parting = cell.question.findIndex((token, index) => token !== ending[index]);
      grid.labelLogprobs[slot] = totals[labels[label]] - totals[asked];
      grid.labelTokens[slot] = ending.length - (parting < 0 ? cell.question.length : parting);
      grid.labelMerged[slot] = Number(parting >= 0);
    });
  });
  return { tokens, note, notFinite };
}
