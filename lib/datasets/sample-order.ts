import { createHash } from 'node:crypto';
import type { SampleRow } from './sample-types.js';

/** The first `size` rows by the SHA-256 of `{seed}\n{n}\n{input}`, labelled rows before unlabelled ones. */
export function drawSample(rows: SampleRow[], labels: string[], seed: number, size: number): SampleRow[] {
  const repeats = new Map<string, number>();
  return (
    rows
      .map((row) => ({ row, answer: row.gold === undefined ? row.target : labels[row.gold] }))
      // The repeats of an input are numbered in the order of their answers, so the file's order cannot matter.
      .sort(
        (a, b) =>
          Number(a.answer === undefined) - Number(b.answer === undefined) || compare(a.answer, b.answer),
      )
      .map(({ row, answer }) => {
        const earlier = repeats.get(row.input) ?? 0;
        repeats.set(row.input, earlier + 1);
        const hash = createHash('sha256').update(`${seed}\n${earlier}\n${row.input}`).digest('hex');
        return { row, key: `${answer === undefined ? 1 : 0}${hash}` };
      })
      .sort((a, b) => compare(a.key, b.key))
      .slice(0, size)
      .map(({ row }) => row)
  );
}

function compare(a = '', b = ''): number {
  return a < b ? -1 : Number(a > b);
}
