import pMap from 'p-map';
import { distinct, inBatches } from '../../lists.js';
import { mostAnswers } from '../../prompts/render.js';
import { CellError, type Cells } from '../../scoring/cells.js';
import { BATCH_TOKENS, TokenEstimate } from '../../scoring/estimate.js';
import { aloneLogprobsOf, emptyGrid, type Grid } from '../../scoring/grid.js';
import type { Scored } from '../backend.js';
import { CONTINUATIONS, type EncodedCell } from './encode-cells.js';
import { cellPreparer, notFiniteError } from './prepare.js';
import { lengthOf, type Question } from './questions.js';
import { TokenTree, type FlatTree, type ScoredTree } from './token-tree.js';
import type { Tokenizer } from './tokenizer.js';

/** While the model works on one tree, the next is prepared. */
const TREES_IN_FLIGHT = 2;
const NO_SCORES: ScoredTree = { logprobs: new Float32Array(), tokens: 0 };

/** A model that reads left to right, wherever it runs. */
export interface TreeScorer extends Tokenizer {
  former(): Promise<Tokenizer>;
  score(tree: FlatTree): Promise<ScoredTree>;
}

interface Asked {
  cell: EncodedCell;
  question: Question;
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
    const asked: Asked[] = [];
    for (const cell of group) for (const question of cell.questions) asked.push({ cell, question });
    const notFinite: EncodedCell[] = [];
    // A book is too much for one tree.
    const budget = frame.kind === 'text' ? 2 * BATCH_TOKENS : Infinity;
    for (const { from, to } of inBatches(asked, ({ question }) => lengthOf(question), budget)) {
      signal?.throwIfAborted();
      const result = await scoreTree(model, cells, asked.slice(from, to), scored.grid);
      scored.tokens += result.tokens;
      scored.note ??= result.note;
      for (const cell of result.notFinite) notFinite.push(cell);
    }
    if (group.length === 1 && notFinite.length > 0) throw notFiniteError(model.pin, cells, group[0].index);
    // One NaN spreads to every text of its pass, masked or not. Alone, only the cell at fault fails.
    for (const cell of distinct(notFinite)) await score([cell]);
  };

  await pMap(
    // A batch is one tree: many passes, yet a message of less than a megabyte.
    new TokenEstimate(frame, prompts, examples[0]).batches(examples, BATCH_TOKENS),
    async (batch) => {
      const encoded = await prepare(batch);
      await score(encoded.filter(({ length }) => length <= window));
      await score(encoded.filter(({ length }) => length > window));
    },
    { concurrency: TREES_IN_FLIGHT, signal },
  );
  return scored;
}

/** Scores questions as one tree, and writes their measurements into the grid. */
async function scoreTree(
  model: TreeScorer,
  cells: Cells,
  all: Asked[],
  grid: Grid,
): Promise<{ tokens: number; note?: string; notFinite: EncodedCell[] }> {
  const { noPerplexity, kind } = cells.frame;
  const tree = new TokenTree();
  const place = placer(tree, Boolean(noPerplexity));
  const nodes = all.map(({ cell, question }) => {
    const own = place(question);
    const refuse = (fault: string): Error => new CellError('overflow', cells, cell.index, fault);
    // It would score 0, and beat every other.
    if (own.labels.includes(own.asked))
      throw refuse('an answer has no tokens. Correct the row, or remove it.');
    if (!noPerplexity && !question.alone && tree.length(own.context) < 2 && question.start.length === 0)
      throw refuse('a context of one token has no perplexity without a start token. Set perplexity: false.');
    return own;
  });
  if (!noPerplexity) tree.wantAll();
  const flat = { ...tree.flatten(), wantsTop: kind === 'completion' };
  const { logprobs, top, tokens, note } = flat.edgeNodes.length > 0 ? await model.score(flat) : NO_SCORES;
  const totals = tree.totals(flat, logprobs);
  const tops = top && tree.totals(flat, top);

  const notFinite: EncodedCell[] = [];
  all.forEach(({ cell, question }, at) => {
    const { lead, context, asked, labels, partings } = nodes[at];
    const { index } = cell;
    if (![lead, context, asked, ...labels].every((node) => Number.isFinite(totals[node])))
      notFinite.push(cell);
    if (question.alone) {
      const first = index * grid.labels + question.first;
      return aloneLogprobsOf(grid).set(
        labels.map((node) => totals[node] - totals[asked]),
        first,
      );
    }
    // A cell may be scored twice, and then starts afresh.
    if (question === cell.questions[0]) grid.contextLogprob[index] = grid.contextTokens[index] = 0;
    grid.contextLogprob[index] += noPerplexity ? NaN : totals[context] - totals[lead];
    if (!question.continues)
      grid.contextTokens[index] += tree.length(context) - Math.max(1, tree.length(lead));
    labels.forEach((node, label) => {
      const slot = index * grid.labels + question.first + label;
      const own = tree.length(node) - tree.length(partings[label]);
      if (!question.continues) grid.labelLogprobs[slot] = grid.labelTokens[slot] = 0;
      grid.labelLogprobs[slot] += totals[node] - totals[asked];
      grid.labelTokens[slot] += own;
      grid.labelMerged[slot] = Number(partings[label] !== asked);
      if (tops) grid.labelTop[index] = Number(tops[node] - tops[partings[label]] === own);
    });
  });
  return { tokens, note, notFinite };
}

/** Gives a function that puts a question into the tree. With `answersOnly`, it asks for the tokens that they need. */
function placer(tree: TokenTree, answersOnly: boolean) {
  // Equal pieces are the same array, so one that recurs after the same node is walked once.
  const walked = new Map<number[], { from: number; to: number }>();
  const extend = (from: number, tokens: number[]): number => {
    const known = walked.get(tokens);
    if (known?.from === from) return known.to;
    const to = tree.extend(from, tokens);
    walked.set(tokens, { from, to });
    return to;
  };
  return ({ start, lead, head, joint, body, tail, question, endings }: Question) => {
    const root = tree.extend(TokenTree.ROOT, start);
    const stem = tree.extend(tree.extend(extend(root, head), joint), body);
    const [context, asked, ...labels] = [tail, question, ...endings].map((tokens) =>
      tree.extend(stem, tokens),
    );
    // Where a token spans the join, an answer's text leaves the question's before its end.
    const partings = endings.map((ending) => {
      const same = question.findIndex((token, index) => token !== ending[index]);
      return same < 0 ? asked : tree.extend(stem, question.slice(0, same));
    });
    if (answersOnly) {
      partings.forEach((parting, label) => {
        for (const node of [asked, labels[label]]) tree.want(node, tree.length(node) - tree.length(parting));
      });
    }
    return { lead: extend(root, lead), context, asked, labels, partings };
  };
}
