// The steps between a cell and the model, which are the same for causal models and encoder-decoders.
import { InputError } from '../../errors.js';
import { distinct } from '../../lists.js';
import { formerSeparator } from '../../prompts/separator.js';
import { CellError, type Cells } from '../../scoring/cells.js';
import { copyCell } from '../../scoring/grid.js';
import type { Separator } from '../../scoring/layout.js';
import { counted, quote } from '../../wording.js';
import type { Pin, Scored } from '../backend.js';
import type { Batch, FittedCell } from './fit.js';
import type { Tokenizer } from './tokenizer.js';

export interface AnsweredCell extends FittedCell {
  /** The tokens that tell its answers apart. */
  endings: number[][];
}

/** How one kind of model reads a cell. */
export interface Encoding<Reader extends Tokenizer, Cell> {
  encoder(tokenizer: Reader, cells: Cells, separator: Separator): Promise<(batch: Batch) => Promise<Cell[]>>;
  /** All the tokens that its numbers depend on. */
  textsOf(cell: Cell): number[][];
}

/**
 * Gives a function that encodes and checks a batch, and returns the cells that the model must score. The others have
 * the tokens that scoring version 1 gave them, and get its values. All else that it learns goes into `scored`.
 */
export async function cellPreparer<Reader extends Tokenizer, Cell extends AnsweredCell>(
  model: Reader & { former(): Promise<Reader> },
  encoding: Encoding<Reader, Cell>,
  cells: Cells,
  scored: Omit<Scored, 'metadata'>,
): Promise<(batch: Batch) => Promise<Cell[]>> {
  const { frame, stored } = cells;
  const { grid } = scored;
  const encode = await encoding.encoder(model, cells, frame.separator);
  const encodeFormerly =
    stored &&
    (await encoding.encoder(
      await model.former(),
      { ...cells, frame: stored.frame },
      frame.separator ?? formerSeparator,
    ));
  const spell = (cell: Cell): string => encoding.textsOf(cell).join(';');

  return async (batch) => {
    const encoded = await encode(batch);
    const overflowing = encoded.find(({ length }) => length > model.pin.positions);
    if (overflowing) throw overflowError(model.pin, cells, overflowing);
    const answers = distinct(encoded.flatMap((cell) => cell.answers));
    const unwritable = new Set(await model.unwritable(answers));
    const former = await encodeFormerly?.(batch);
    return encoded.filter((cell, at) => {
      const { index } = cell;
      const isSame = former && stored?.holds[index] && spell(former[at]) === spell(cell);
      if (isSame) {
        copyCell(stored.grid, index, grid, index);
        scored.reused = (scored.reused ?? 0) + 1;
      }
      grid.inputTruncated[index] = Number(cell.truncated);
      if (cell.kept) (grid.kept ??= new Map()).set(index, cell.kept);
      const garbling = garblingOf(cell, unwritable);
      grid.answerGarbled[index] = Number(garbling !== undefined);
      if (garbling) {
        const problem = `The tokenizer of ${model.pin.id} ${garbling}.`;
        // A label is in every cell, and the user can reword it. A row's own answer must not stop all the others.
        if (frame.kind === 'classification') throw new InputError(`${problem} Choose other label words.`);
        scored.note ??= `${problem} Such answers don't get a score of their own, and may tie.`;
      }
      return !isSame;
    });
  };
}

/** What the tokenizer loses of a cell's answers. T5's, for one, has no braces and few letters but Latin ones. */
function garblingOf({ answers, endings }: AnsweredCell, unwritable: Set<string>): string | undefined {
  const textOf = new Map<string, string>();
  for (const [at, text] of answers.entries()) {
    if (unwritable.has(text)) return `lacks a character of ${quote(text)}`;
    if (answers.length === 1) break;
    const tokens = endings[at].join();
    const twin = textOf.get(tokens) ?? text;
    if (twin !== text) return `gives ${quote(twin)} and ${quote(text)} the same tokens`;
    textOf.set(tokens, text);
  }
  return undefined;
}

function overflowError(pin: Pin, cells: Cells, { index, length, truncated }: FittedCell): CellError {
  const { maxInputTokens, positions, demonstrations = [] } = cells.frame;
  if (cells.frame.harness) {
    const problem = `an answer alone needs ${length} positions, and the model has ${pin.positions}.`;
    return new CellError('overflow', cells, index, `${problem} Use a model with a longer context.`);
  }
  const shots = demonstrations.length > 0 ? ` with its ${counted(demonstrations.length, 'shot')}` : '';
  const cut = positions && truncated ? ', although its inputs are cut' : '';
  const fixes = [
    ...(shots ? ['use fewer shots'] : []),
    positions
      ? 'set maxInputTokens to cut the inputs further'
      : `lower maxInputTokens (now ${maxInputTokens})`,
  ];
  const problem = `the text has ${length} tokens${shots}${cut}, and the model takes ${pin.positions}.`;
  return new CellError('overflow', cells, index, `${problem} Shorten the prompt, or ${fixes.join(', or ')}.`);
}

export function notFiniteError(pin: Pin, cells: Cells, index: number): CellError {
  const fix = pin.dtype === 'float32' ? 'Check the weights.' : `Try dtype float32 in place of ${pin.dtype}.`;
  return new CellError('not-finite', cells, index, `the model gave NaN or infinity. ${fix}`);
}
