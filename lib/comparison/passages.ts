import { hash } from 'node:crypto';
import { shownKey, type Example } from '../datasets/sample.js';
import { commonLength, distinct, highest, range, sumOf } from '../lists.js';

/** In characters. A shorter text is a word or a number, which unrelated rows may share. */
const SHORTEST_PASSAGE = 15;
/** No stock phrase is this long. */
const SURELY_PASSAGE = 120;

/**
 * A number for each row, which is the same for rows that are not independent: repeats, and questions on one passage.
 * It comes from the text, so it also finds the rows that two tasks share.
 */
export function passagesOf(rows: Example[]): number[] {
  const texts = withOpeningsJoined(longestColumn(rows));
  return rows.map((row, index) => {
    const options = sumOf(row.options ?? [], ({ length }) => length);
    // "Which of these is true?" is no passage: there the options are the question.
    const isPassage =
      !row.document && texts[index].length >= Math.min(SURELY_PASSAGE, Math.max(SHORTEST_PASSAGE, options));
    return hash('sha256', isPassage ? texts[index] : shownKey(row), 'buffer').readUIntBE(0, 6);
  });
}

/** The input, or else the field, that has the most text. One that every row has alike is an instruction. */
function longestColumn(rows: Example[]): string[] {
  const names = distinct(rows.flatMap(({ fields = {} }) => Object.keys(fields)));
  const columns = [
    rows.map(({ input }) => input),
    ...names.map((name) => rows.map(({ fields }) => fields?.[name] ?? '')),
  ].filter((column) => column.some((text) => text !== column[0]));
  const [longest] = highest(
    columns.map((column) => sumOf(column, ({ length }) => length)),
    1,
  );
  return columns[longest] ?? rows.map(() => '');
}

/** Where a passage and its question are one text, rows that are mostly the same opening all get the first one's text. */
function withOpeningsJoined(texts: string[]): string[] {
  if (texts.length === 0) return texts;
  const everywhere = commonLength(texts);
  const order = range(texts.length)
    .filter((row) => texts[row].length >= everywhere + SURELY_PASSAGE)
    .sort((a, b) => (texts[a] < texts[b] ? -1 : Number(texts[a] > texts[b])));
  const joined = [...texts];
  order.slice(1).forEach((row, at) => {
    const pair = [texts[order[at]], texts[row]];
    const [shared, own] = [commonLength(pair), Math.max(pair[0].length, pair[1].length)];
    if (shared - everywhere >= Math.max(SURELY_PASSAGE, (own - everywhere) / 2))
      joined[row] = joined[order[at]];
  });
  return joined;
}
