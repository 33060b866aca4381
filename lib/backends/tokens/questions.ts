// A cell's questions as tokens, and how they are made to fit a model without cutting an input.
import type { CellTokens } from './pieces.js';

/** One context with its answers. */
export interface Question extends CellTokens {
  /** What stands before the text. */
  start: number[];
  /** The index of its first answer among the cell's. */
  first: number;
  /** It goes on with the answer of the question before it, as a document's blocks do. */
  continues?: boolean;
  /** Its scores are the cell's `aloneLogprobs`. */
  alone?: true;
}

const NOTHING: number[] = [];

/** The tokens of its longest text. */
export function lengthOf({ start, head, joint, body, question, endings }: Question): number {
  let ending = question.length;
  for (const { length } of endings) ending = Math.max(ending, length);
  return start.length + head.length + joint.length + body.length + ending;
}

function onePair(
  context: number[],
  answer: number[],
  place: Pick<Question, 'first' | 'continues' | 'alone'>,
): Question {
  const [start, lead, joint, body, tail, question] = new Array<number[]>(6).fill(NOTHING);
  return { start, lead, head: context, joint, body, tail, question, endings: [answer], ...place };
}

/**
 * Follows the harness: an answer's tokens are those of the joined text past the context's length. A text that opens
 * with the start token gets no second one.
 */
export function joinedAsHarness(own: Question): Question {
  const { start, head, joint, body, question } = own;
  const opening = head.at(0) ?? joint.at(0) ?? body.at(0) ?? question.at(0);
  const endings = own.endings.map((ending) =>
    opening === undefined
      ? ending.slice(Number(ending[0] === start[0]))
      : question.concat(ending.slice(question.length)),
  );
  return { ...own, start: opening === start[0] ? NOTHING : start, endings };
}

/** Keeps the last `most` tokens of each text. One whose answer is that long stays too long. */
export function cutFromLeft(own: Question, most: number): Question[] {
  const { start, head, joint, body, question, endings, first, alone } = own;
  if (lengthOf(own) <= most) return [own];
  const context = start.concat(head, joint, body, question);
  return endings.map((ending, at) => {
    const answer = ending.slice(question.length);
    return onePair(context.slice(-Math.max(1, most - answer.length)), answer, { first: first + at, alone });
  });
}

/**
 * Scores each of a document's tokens once, in blocks of `size`. The first follows the start token, and each other one
 * the token before it. A short last block gets as much earlier text as there is room for.
 */
export function blocksOf(tokens: number[], start: number, size: number): Question[] {
  const blocks = [onePair([start], tokens.slice(0, size), { first: 0 })];
  for (let from = size; from < tokens.length; from += size) {
    const to = Math.min(from + size, tokens.length);
    blocks.push(
      onePair(tokens.slice(to - size - 1, from), tokens.slice(from, to), { first: 0, continues: true }),
    );
  }
  return blocks;
}
