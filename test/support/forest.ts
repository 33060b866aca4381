import { expect } from 'vitest';

/** The forest of texts of tokens, built without the product's tree. Each text asks for its tokens from `from` on. */
export function forestOf(texts) {
  const startsOf = ({ ids }) => ids.slice(1).map((_, last) => `${ids.slice(0, last + 1).join()},`);
  // Sorted by name, a node's descendants follow it.
  const nodes = [...new Set<string>(texts.flatMap(startsOf))].sort();
  const idsOf = (node) => node.split(',').slice(0, -1).map(Number);
  const edges = texts
    .flatMap((text, index) =>
      startsOf(text).map((node, at) => ({ index, at, node: nodes.indexOf(node), token: text.ids[at + 1] })),
    )
    .filter(({ index, at }) => at + 1 >= texts[index].from)
    .sort((a, b) => a.node - b.node);
  const tree = {
    tokens: Int32Array.from(nodes, (node) => idsOf(node).at(-1)),
    depths: Int32Array.from(nodes, (node) => idsOf(node).length - 1),
    ends: Int32Array.from(nodes, (node) => nodes.findLastIndex((other) => other.startsWith(node)) + 1),
    edgeNodes: Int32Array.from(edges, ({ node }) => node),
    edgeTokens: Int32Array.from(edges, ({ token }) => token),
    wantsTop: true,
  };
  return { tree, edges };
}

const counted = (first, length) => Array.from({ length }, (_, at) => 5 + ((first + 7 * at) % 290));

/**
 * Gives a check of any scoring of a forest, with contexts that have no edges, and one text of `longest` tokens.
 * `plain` scores lists of tokens. Some texts end with the model's top token.
 */
export async function forestCheck(plain, longest) {
  const context = counted(1, 30);
  const starts = [context, [...context, 9, 8], counted(2, 3), counted(3, longest - 1)];
  const tops = (await plain(starts.map((ids) => ({ ids: [...ids, 5] })))).map(({ top }) => top.at(-1));
  const texts = [
    ...starts.map((ids, at) => ({ ids: [...ids, tops[at]], from: ids.length - at })),
    { ids: [...context, ...counted(4, 5)], from: 30 },
    { ids: counted(5, 20), from: 1 },
  ];
  const expected = await plain(texts.map(({ ids }) => ({ ids })));
  const { tree, edges } = forestOf(texts);
  return async (score) => {
    const { logprobs, top, note } = await score(tree);
    const errors = edges.map(({ index, at }, edge) =>
      Math.abs(logprobs[edge] - expected[index].logprobs[at]),
    );
    expect(Math.max(...errors)).toBeLessThan(1e-3);
    expect([...top]).toEqual(edges.map(({ index, at, token }) => Number(expected[index].top[at] === token)));
    return note;
  };
}
