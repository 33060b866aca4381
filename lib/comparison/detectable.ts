// What a comparison could find in a task, from its sample alone.
import type { Measure } from '../analysis/results.js';
import { hasAccuracy, type TaskKind } from '../config/types.js';
import { goldIndex, type Sample } from '../datasets/sample.js';
import { sumOf } from '../lists.js';
import { errorsNeeded, roundedUp } from './chance.js';
import type { ComparisonRules } from './comparison.js';
import { passagesOf } from './passages.js';
import { factorsFor } from './verdict.js';

/** What is assumed of two healthy checkpoints: the share of answers that turn right or wrong, and a token's deviation in nats. */
export const ASSUMED = { changed: 0.1, nats: 0.5 };
/** What is assumed of a text. */
const [BYTES_A_TOKEN, NATS_A_TOKEN] = [4, 3];

export interface Detectable {
  /** Those that are labelled. */
  examples: number;
  /** Null without labels. */
  measure: Measure | null;
  /** The least fall that would be a regression four times in five, if there were no limit. Null where none would. */
  smallestFall: number | null;
  /** How many examples would make that the limit. Null where the limit is 0. */
  examplesNeeded: number | null;
}

/** `share` is the part of the error rate that one model has against one base. */
export function detectable(
  tasks: { kind: TaskKind; sample: Sample }[],
  { maxDrop, errorRate }: ComparisonRules,
  share: number,
): Detectable[] {
  const labelled = tasks.map(({ kind, sample: { rows } }) => ({
    kind,
    rows: rows.filter((row) => goldIndex(row) !== undefined),
  }));
  const judged = labelled.filter(({ rows }) => rows.length > 0);
  const tests = sumOf(judged, ({ kind }) => (hasAccuracy(kind) ? 2 : 1));
  const errors = errorsNeeded((share * errorRate) / factorsFor(tests, judged.length - 1).task);
  return labelled.map(({ kind, rows }) => {
    const examples = rows.length;
    if (examples === 0) return { examples, measure: null, smallestFall: null, examplesNeeded: null };
    const tokens =
      sumOf(rows, ({ document, input }) => document?.bytes ?? Buffer.byteLength(input)) / BYTES_A_TOKEN;
    const draws = kind === 'text' ? tokens : new Set(passagesOf(rows)).size;
    const { fallAt, drawsFor } = powerOf(kind, errors);
    return {
      examples,
      measure: hasAccuracy(kind) ? 'accuracy' : 'score',
      smallestFall: fallAt(draws) < 1 ? fallAt(draws) : null,
      examplesNeeded: maxDrop > 0 ? roundedUp(Math.max(1, (examples * drawsFor(maxDrop)) / draws)) : null,
    };
  });
}

/** The fall that so many independent draws show, and the draws that show a fall. */
function powerOf(kind: TaskKind, errors: number): Record<'fallAt' | 'drawsFor', (given: number) => number> {
  if (hasAccuracy(kind)) {
    // The size of McNemar's test, where the fall comes on top of the answers that change anyway.
    const { changed } = ASSUMED;
    return {
      fallAt: (draws) => (errors * (errors + Math.sqrt(errors ** 2 + 4 * changed * draws))) / (2 * draws),
      drawsFor: (fall) => (errors ** 2 * (changed + fall)) / fall ** 2,
    };
  }
  const reach = (errors * ASSUMED.nats) / (kind === 'text' ? NATS_A_TOKEN : 1);
  if (kind === 'text')
    return { fallAt: (draws) => reach / Math.sqrt(draws), drawsFor: (fall) => (reach / fall) ** 2 };
  return {
    fallAt: (draws) => -Math.expm1(-reach / Math.sqrt(draws)),
    drawsFor: (fall) => (reach / Math.log1p(-fall)) ** 2,
  };
}
