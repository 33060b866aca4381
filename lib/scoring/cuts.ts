// How far a cell's inputs are cut, by the rules of docs/method.md.
import type { Example } from '../datasets/sample.js';
import type { Frame } from '../prompts/frame.js';

/** Positions that a cut leaves for the prompt, the choices and a label. */
const PROMPT_ROOM = 256;
/** Positions that it leaves for the same parts of each demonstration. */
const DEMONSTRATION_ROOM = 64;
/** No input is cut to fewer tokens than this, unless the task asks for it. */
const FEWEST_TOKENS = 64;
/** Each further cut keeps this share. Few steps let the cells of a shard share their starts. */
const STEP = 3 / 4;

/** The most tokens of each demonstration's input, and of the example's own. */
export interface Cut {
  shown: number;
  own: number;
}

/** An input's equal share of a model's positions. Scoring version 1 cut every input to it. */
export function equalShare(positions: number, shots: number): number {
  return Math.floor((positions - PROMPT_ROOM - shots * DEMONSTRATION_ROOM) / (shots + 1));
}

/** A frame's `maxInputTokens`, where its task sets none. */
export function defaultLimit(positions: number, shots: number): number {
  return Math.max(equalShare(positions, shots), Math.min(FEWEST_TOKENS, Math.floor(positions / 2)));
}

/** The cuts to try on a text that doesn't fit whole. Demonstrations give way before the example does. */
export function cutsToFit({ maxInputTokens: shown }: Frame, positions: number): Cut[] {
  const stepsFrom = (most: number, least: number): number[] =>
    most > least ? [most, ...stepsFrom(Math.floor(most * STEP), least)] : [least];
  const owns = stepsFrom(Math.max(positions - PROMPT_ROOM, Math.floor(positions / 2)), shown);
  const lower = stepsFrom(shown, Math.min(shown, FEWEST_TOKENS)).slice(1);
  return [...owns.map((own) => ({ shown, own })), ...lower.map((own) => ({ shown: own, own }))];
}

/** Goes on from "cut to". */
export function describeLimit({ maxInputTokens, positions }: Frame): string {
  return positions ? `fit the model's ${positions} positions` : `${maxInputTokens} tokens`;
}

/** The input, if there is one, and the fields in the order of their names, which is no part of an example's identity. */
export function partsOf({ input, fields = {} }: Example): string[] {
  return [
    ...(input === '' ? [] : [input]),
    ...Object.keys(fields)
      .sort()
      .map((name) => fields[name]),
  ];
}

export function withParts<T extends Example>(example: T, parts: string[]): T {
  const [input, ...values] = example.input === '' ? ['', ...parts] : parts;
  const names = Object.keys(example.fields ?? {}).sort();
  return {
    ...example,
    input,
    fields: example.fields && Object.fromEntries(names.map((name, index) => [name, values[index]])),
  };
}

/** The lengths of all parts of an example and its demonstrations, which tell how they were cut. */
export function partLengths(examples: Example[]): number[] {
  return examples.flatMap(partsOf).map(({ length }) => length);
}

/** Cuts whole examples to the `partLengths` of the cut ones. */
export function cutTo<T extends Example>(examples: T[], lengths: number[]): T[] {
  const kept = lengths.values();
  return examples.map((own) =>
    withParts(
      own,
      partsOf(own).map((text) => text.trimStart().slice(0, kept.next().value)),
    ),
  );
}
