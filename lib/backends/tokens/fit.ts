import { isDeepStrictEqual } from 'node:util';
import { groupBy, range } from '../../lists.js';
import { renderCell, type Rendered } from '../../prompts/render.js';
import type { Cells } from '../../scoring/cells.js';
import { cutsToFit, partLengths, type Cut } from '../../scoring/cuts.js';
import type { Tokenizer } from './tokenizer.js';
import { truncateInputs } from './truncate.js';

/** Examples of a shard, from `from` up to `to`. */
export interface Batch {
  from: number;
  to: number;
}

export interface FittedCell {
  /** The cell's index in the grid. */
  index: number;
  /** The positions that its longest text needs. More than the model takes, where no cut made it fit. */
  length: number;
  truncated: boolean;
  /** Where its inputs were cut: the lengths of their parts. */
  kept?: number[];
  answers: string[];
}

export type Encoder<T> = (batch: Batch) => Promise<(T & FittedCell)[]>;

/**
 * Encodes each cell with the first of its frame's cuts that makes it fit, whatever other cells are beside it.
 * `encode` gets the questions of each example's cells. It makes a document or a harness's text fit by itself.
 */
export function fittingEncoder<T extends Pick<FittedCell, 'length'> & Partial<FittedCell>>(
  tokenizer: Tokenizer,
  { frame, examples, prompts }: Cells,
  encode: (texts: Rendered[][][]) => Promise<T[]>,
): Encoder<T> {
  const { maxInputTokens, positions, demonstrations = [] } = frame;
  // A part that this cuts can't be in a text that fits, and a book needn't be tokenized for every prompt.
  const whole = 2 * (positions ?? 0) * (1 + Object.keys(examples[0].fields ?? {}).length);
  const inputCuts: Cut[] = positions
    ? [{ shown: whole, own: whole }, { shown: maxInputTokens, own: whole }, ...cutsToFit(frame, positions)]
    : [{ shown: maxInputTokens, own: maxInputTokens }];
  const cuts = frame.harness || frame.kind === 'text' ? [{ shown: Infinity, own: Infinity }] : inputCuts;
  const shownByLimit = new Map<number, Promise<typeof demonstrations>>();
  const shownAt = (limit: number): Promise<typeof demonstrations> => {
    const shown = shownByLimit.get(limit) ?? truncateInputs(tokenizer, demonstrations, limit);
    shownByLimit.set(limit, shown);
    return shown;
  };
  const rowOf = (index: number): number => Math.floor(index / prompts.length);

  return async ({ from, to }) => {
    const fitted: (T & FittedCell)[] = [];
    const first = from * prompts.length;
    let pending = range((to - from) * prompts.length).map((at) => first + at);
    const lastTried = new Map<number, unknown>();
    for (const cut of cuts) {
      const rows = groupBy(pending, rowOf);
      const uncut = rows.map(([index]) => examples[rowOf(index)]);
      const shown = await shownAt(cut.shown);
      const inputs = await truncateInputs(tokenizer, uncut, cut.own);
      const shownCut = Boolean(positions) && shown.some((own, at) => own !== demonstrations[at]);
      const cutFrame = { ...frame, demonstrations: shown };
      const changed = rows.flatMap((indexes, at) => {
        const tried = [shownCut && cut.shown, inputs[at]];
        if (cut !== cuts[0] && isDeepStrictEqual(lastTried.get(rowOf(indexes[0])), tried)) return [];
        lastTried.set(rowOf(indexes[0]), tried);
        const truncated = shownCut || inputs[at] !== uncut[at];
        const texts = indexes.map((index) =>
          renderCell(cutFrame, prompts[index % prompts.length], inputs[at]),
        );
        const isCut = truncated && (!positions || cut !== cuts[0]);
        return { indexes, texts, kept: isCut ? partLengths([inputs[at], ...shown]) : undefined };
      });
      const encoded = (changed.length > 0 ? await encode(changed.map(({ texts }) => texts)) : []).values();
      for (const { indexes, texts, kept } of changed) {
        indexes.forEach((index, at) => {
          const cell = encoded.next().value as T;
          const [only] = texts[at];
          const answers =
            cell.answers ?? (texts[at].length === 1 ? only.answers : texts[at].flatMap((own) => own.answers));
          fitted[index - first] = Object.assign(cell, {
            index,
            truncated: cell.truncated ?? kept !== undefined,
            kept,
            answers,
          });
        });
      }
      pending = pending.filter((index) => fitted[index - first].length > tokenizer.pin.positions);
      if (pending.length === 0) break;
    }
    return fitted;
  };
}
