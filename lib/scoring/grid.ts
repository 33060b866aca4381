/**
 * Measurements for examples × prompts, example by example: cell (e, p) is at `e * prompts + p`,
 * and its label l at `cell * labels + l`.
 */
export interface Grid {
  examples: number;
  prompts: number;
  /** The most answers in a cell: a task's labels, a row's options, or a word task's one target. */
  labels: number;
  /** The sum of the context tokens' log-probabilities. NaN without a perplexity. */
  contextLogprob: Float64Array;
  contextTokens: Int32Array;
  /** Label scores. NaN where a cell has fewer answers than the grid has room for. */
  labelLogprobs: Float64Array;
  /** Tokens of context + label after those shared with the context. */
  labelTokens: Int32Array;
  /** 1 where a token spans the join between context and label. */
  labelMerged: Uint8Array;
  /** For each cell of a completion: 1 where every token of its answer is the model's top one, else 0. Unmeasured is −1. */
  labelTop: Int8Array;
  /** Where the task asks for them: the label scores after an empty context. */
  aloneLogprobs?: Float64Array;
  inputTruncated: Uint8Array;
  /** By cell, where inputs were cut: the lengths of their parts, the example's first. Earlier releases kept none. */
  kept?: Map<number, number[]>;
  /** 1 where the tokenizer can't write one of the cell's answers, or writes two of them alike. */
  answerGarbled: Uint8Array;
  /** In half precision: the mean error in a token's log-probability that the model showed as it loaded. */
  rounding?: number;
}

export function emptyGrid(examples: number, prompts: number, labels: number): Grid {
  const cells = examples * prompts;
  return {
    examples,
    prompts,
    labels,
    contextLogprob: new Float64Array(cells),
    contextTokens: new Int32Array(cells),
    labelLogprobs: new Float64Array(cells * labels).fill(NaN),
    labelTokens: new Int32Array(cells * labels),
    labelMerged: new Uint8Array(cells * labels),
    labelTop: new Int8Array(cells).fill(-1),
    inputTruncated: new Uint8Array(cells),
    answerGarbled: new Uint8Array(cells),
  };
}

/** A grid's `aloneLogprobs`, which it gets with the first of them. */
export function aloneLogprobsOf(grid: Grid): Float64Array {
  return (grid.aloneLogprobs ??= new Float64Array(grid.labelLogprobs.length).fill(NaN));
}

export function copyCell(from: Grid, fromCell: number, to: Grid, toCell: number): void {
  to.contextLogprob[toCell] = from.contextLogprob[fromCell];
  to.contextTokens[toCell] = from.contextTokens[fromCell];
  if (from.rounding) to.rounding = Math.max(from.rounding, to.rounding ?? 0);
  to.labelTop[toCell] = from.labelTop[fromCell];
  to.inputTruncated[toCell] = from.inputTruncated[fromCell];
  const kept = from.kept?.get(fromCell);
  if (kept) (to.kept ??= new Map()).set(toCell, kept);
  to.answerGarbled[toCell] = from.answerGarbled[fromCell];
  for (let label = 0; label < Math.min(from.labels, to.labels); label++) {
    const source = fromCell * from.labels + label;
    const target = toCell * to.labels + label;
    to.labelLogprobs[target] = from.labelLogprobs[source];
    to.labelTokens[target] = from.labelTokens[source];
    to.labelMerged[target] = from.labelMerged[source];
    if (from.aloneLogprobs) aloneLogprobsOf(to)[target] = from.aloneLogprobs[source];
  }
}

/** Some of a grid's rows with some of its prompts, by their indexes. */
export function gridPart(whole: Grid, rows: number[], prompts: number[]): Grid {
  const grid = emptyGrid(rows.length, prompts.length, whole.labels);
  rows.forEach((row, down) => {
    prompts.forEach((prompt, across) =>
      copyCell(whole, row * whole.prompts + prompt, grid, down * prompts.length + across),
    );
  });
  return grid;
}

export function answersInCell({ labels, labelLogprobs }: Grid, cell: number): number {
  let count = labels;
  while (count > 0 && Number.isNaN(labelLogprobs[cell * labels + count - 1])) count--;
  return count;
}

export function cellPerplexity(grid: Grid, cell: number): number {
  return Math.exp(-grid.contextLogprob[cell] / grid.contextTokens[cell]);
}

/** The label with the highest value on a row, the first on a tie. */
export function likeliest(values: Float64Array, row: number, labels: number): number {
  let best = 0;
  for (let label = 1; label < labels; label++) {
    if (values[row * labels + label] > values[row * labels + best]) best = label;
  }
  return best;
}

export function cellPrediction(grid: Grid, cell: number): number {
  return likeliest(grid.labelLogprobs, cell, grid.labels);
}
