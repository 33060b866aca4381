import pMap from 'p-map';
import { inBatches } from '../../lists.js';
import { mostAnswers } from '../../prompts/render.js';
import type { Cells } from '../../scoring/cells.js';
import { BATCH_TOKENS, TokenEstimate } from '../../scoring/estimate.js';
import { emptyGrid, type Grid } from '../../scoring/grid.js';
import type { Scored } from '../backend.js';
import { CONTINUATIONS, type EncodedCell } from './encode-cells.js';
import { cellPreparer, notFiniteError } from './prepare.js';
import { TokenTree, type FlatTree, type ScoredTree } from './token-tree.js';
import type { Tokenizer } from './tokenizer.js';

/** While the model works on one tree, the next is prepared. */
const TREES_IN_FLIGHT = 2;

/** A model that reads left to right, wherever it runs. */
export interface TreeScorer extends Tokenizer {
  former(): Promise<Tokenizer>;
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
  const prepare = await cellPreparer(model, CONTINUATIONS, cells, scored);

  const score = async (group: EncodedCell[]): Promise<void> => {
    if (group.length === 0) return;
    const { tokens, note, notFinite } = await scoreTree(model, group, scored.grid);
    scored.tokens += tokens;
    scored.note ??= note;
    if (group.length === 1 && notFinite.length === 1) throw notFiniteError(model.pin, cells, group[0].index);
    // One NaN spreads to every text of its pass, masked or not. Alone, only the cell at fault fails.
    for (const cell of notFinite) await score([cell]);
  };

  const estimate = new TokenEstimate(frame, prompts, examples[0]);
  const cost = estimate.together();
  await pMap(
    // A batch is one tree: many passes, yet a message of less than a megabyte.
    inBatches(examples, (example) => estimate.ofExample(cost, example), BATCH_TOKENS),
    async (batch) => {
      const encoded = await prepare(batch);
      await score(encoded.filter(({ length }) => length <= window));
      await score(encoded.filter(({ length }) => length > window));
    },
    { concurrency: TREES_IN_FLIGHT, signal },
  );
  return scored;
}

/** Scores cells as one tree, and writes their measurements into the grid. */
async function scoreTree(
  model: TreeScorer,
  cells: EncodedCell[],
  grid: Grid,
): Promise<{ tokens: number; note?: string; notFinite: EncodedCell[] }> {
  const tree = new TokenTree(cells[0].startToken);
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
