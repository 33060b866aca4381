import fc from 'fast-check';
import { expect, test } from 'vitest';
import { PieceTokenizer } from '../../../lib/backends/tokens/pieces.js';
import { TokenTree } from '../../../lib/backends/tokens/token-tree.js';

test('in the flat tree each node sees exactly its own text, and totals sum along it', () => {
  const texts = fc.array(fc.array(fc.nat(3), { minLength: 1, maxLength: 6 }), { minLength: 1 });
  const valueOf = (text) => -((parseInt(text.join(''), 10) % 97) + 1);
  const property = fc.property(texts, (all) => {
    const tree = new TokenTree();
    const ends = all.map((text) => tree.extend(TokenTree.ROOT, [9, ...text]));
    tree.wantAll();
    const flat = tree.flatten();
    const seen = (node) => [...flat.tokens].filter((_, key) => key <= node && node < flat.ends[key]);
    flat.depths.forEach((depth, node) => expect(seen(node)).toHaveLength(depth + 1));
    const edges = Float32Array.from(flat.edgeNodes, (node, edge) =>
      valueOf([...seen(node), flat.edgeTokens[edge]]),
    );
    const totals = tree.totals(flat, edges);
    const expected = all.map((text) =>
      text.reduce((sum, _, at) => sum + valueOf([9, ...text.slice(0, at + 1)]), 0),
    );
    expect(ends.map((node) => totals[node])).toEqual(expected);
    expect([...flat.edgeNodes]).toEqual([...flat.edgeNodes].sort((a, b) => a - b));
  });
  fc.assert(property, { seed: 1 });
});

test('texts without a common start make a forest, which has only the nodes that wanted tokens follow', () => {
  const tree = new TokenTree();
  tree.want(tree.extend(TokenTree.ROOT, [1, 2, 3, 4]), 2);
  tree.extend(TokenTree.ROOT, [1, 5, 6]);
  tree.want(tree.extend(TokenTree.ROOT, [7, 8]), 5);
  const { tokens, depths, ends, edgeNodes, edgeTokens } = tree.flatten();
  expect([tokens, depths, ends, edgeNodes, edgeTokens].map((column) => [...column])).toEqual([
    [1, 2, 3, 7],
    [0, 1, 2, 0],
    [3, 3, 3, 4],
    [1, 2, 3],
    [3, 4, 8],
  ]);
});

test('a tokenizer whose rules reach across a cut is found out, and given whole texts', async () => {
  // The fault injected: a token's id depends on how many words stand before it.
  const tokenize = async (texts) =>
    texts.map((text) => text.split(' ').map((word, at) => 10 * word.length + at));
  const pieces = new PieceTokenizer(tokenize, true);
  const context = 'one two three four';
  const [{ tail }] = await pieces.encode([[{ lead: '', context, question: context, labelled: [] }]]);
  expect(pieces.separable).toBe(false);
  expect(tail).toEqual([30, 31, 52, 43]);
});
