import type { FlatTree } from '../tokens/token-tree.js';

/** A text that no other in its tree goes on from. */
export interface Leaf {
  tokens: number[];
  /** The edge that leads to each token after the first, or −1 where nobody wants its value. */
  edges: number[];
}

/** The texts whose log-probabilities cover every edge. Those that start alike are neighbours. */
export function leavesOf({ tokens, depths, ends, edgeNodes, edgeTokens }: FlatTree): Leaf[] {
  const leaves: Leaf[] = [];
  const edgeInto = new Int32Array(tokens.length).fill(-1);
  const path: number[] = [];
  let edge = 0;
  tokens.forEach((_, node) => {
    path.splice(depths[node], Infinity, node);
    const children = new Map<number, number>();
    for (let child = node + 1; child < ends[node]; child = ends[child]) children.set(tokens[child], child);
    for (; edgeNodes[edge] === node; edge++) {
      const child = children.get(edgeTokens[edge]);
      if (child !== undefined) edgeInto[child] = edge;
      else {
        leaves.push({
          tokens: [...path.map((step) => tokens[step]), edgeTokens[edge]],
          edges: [...path.slice(1).map((step) => edgeInto[step]), edge],
        });
      }
    }
  });
  return leaves;
}
