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
  { plain, startToken }: { plain: boolean; startToken: number },
  grid: Grid,
): Promise<{ tokens: number; notFinite: PlacedCell[] }> {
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
  const totals = tree.totals(flat, await model.score(flat, plain));
  const notFinite: PlacedCell[] = [];
  cells.forEach((cell, at) => {
    const { lead, context, asked, labels } = nodes[at];
    if (![lead, context, asked, ...labels].every((node) => Number.isFinite(totals[node])))
      notFinite.push(cell);
    grid.contextLogprob[cell.place] = totals[context] - totals[lead];
    grid.contextTokens[cell.place] = tree.depth(context) - tree.depth(lead);
    cell.endings.forEach((ending, label) => {
      const slot = cell.place * grid.labels + label;
      const parting = cell.question.findIndex((token, place) => token !== ending[place]);
      grid.labelLogprobs[slot] = totals[labels[label]] - totals[asked];
      grid.labelTokens[slot] = ending.length - (parting < 0 ? cell.question.length : parting);
      grid.labelMerged[slot] = Number(parting >= 0);
    });
  });
  return { tokens: flat.tokens.length, notFinite };
}
