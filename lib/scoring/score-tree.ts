import type { LoadedModel } from '../engine/loaded-model.js';
import type { Grid } from './grid.js';
import type { CellTokens } from './piece-tokenizer.js';
import { TokenTree } from './token-tree.js';

export interface PlacedCell extends CellTokens {
  /** In the grid. */
  place: number;
  /** The tokens of its longest text, with the start token. */
  length: number;
}

/** Scores cells as one tree, and writes their measurements into the grid. */
export async function scoreTree(
  model: LoadedModel,
  cells: PlacedCell[],
  plain: boolean,
  grid: Grid,
): Promise<{ tokens: number; notFinite: PlacedCell[] }> {
  const tree = new TokenTree(model.startToken);
  const heads = new Map<number[], number>();
  const nodes = cells.map(({ head, joint, body, tail, endings }) => {
    const shared = heads.get(head) ?? tree.extend(TokenTree.ROOT, head);
    heads.set(head, shared);
    const stem = tree.extend(tree.extend(shared, joint), body);
    return { context: tree.extend(stem, tail), labels: endings.map((ending) => tree.extend(stem, ending)) };
  });
  const flat = tree.flatten();
  const totals = tree.totals(flat, await model.score(flat, plain));
  const notFinite: PlacedCell[] = [];
  cells.forEach((cell, at) => {
    const { context, labels } = nodes[at];
    if (![context, ...labels].every((node) => Number.isFinite(totals[node]))) notFinite.push(cell);
    grid.contextLogprob[cell.place] = totals[context];
    grid.contextTokens[cell.place] = tree.depth(context);
    cell.endings.forEach((ending, label) => {
      const slot = cell.place * grid.labels + label;
      const parting = cell.tail.findIndex((token, place) => token !== ending[place]);
      grid.labelLogprobs[slot] = totals[labels[label]] - totals[context];
      grid.labelTokens[slot] = ending.length - (parting < 0 ? cell.tail.length : parting);
      grid.labelMerged[slot] = Number(parting >= 0);
    });
  });
  return { tokens: flat.tokens.length, notFinite };
}
