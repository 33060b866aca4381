import { stringify } from 'csv-stringify/sync';
import type { Output } from '../core/table.js';
import { exactOf, textOf, type Value } from '../core/values.js';

/** The output is UTF-8, which Excel sees only by this mark. */
export const BOM = '\uFEFF';

const FORMULA_START = /^\s*[=+\-@]/;
const ONLY_SIGNS = /^[\s=+\-@/]*$/;
/** A sign before plain words, as in `- item`, `@name hello` or `+1 555 0100`: no call, operator or cell's address. */
const SIGNED_WORDS =
  /^\s*[+\-@]+(?!\s*[A-Za-z]{1,3}\d+\b)[\p{L}\p{M}\p{N}\p{Extended_Pictographic}\s.,:;?'’_#@]*$/u;

/** Whether a spreadsheet would compute something from this text in a CSV file. */
export function isFormula(cell: Value): boolean {
  const value = exactOf(cell);
  if (typeof value !== 'string' || !FORMULA_START.test(value)) return false;
  return Number.isNaN(Number(value)) && !ONLY_SIGNS.test(value) && !SIGNED_WORDS.test(value);
}

export function asText(value: Value): Value {
  return isFormula(value) ? `'${textOf(value)}` : value;
}

export function csvLine(values: Value[], delimiter: string, escape = '"'): string {
  const texts = values.map(textOf);
  // The library takes longer to read its options than to write a line.
  if (!texts.some((text) => text.includes(delimiter) || /["\r\n]/.test(text))) return texts.join(delimiter);
  return stringify([texts], { delimiter, escape, eof: false, quoted_match: /\r/ });
}

export async function* writeCsv(
  { columns, batches, escapesSigns }: Output,
  delimiter: string,
): AsyncGenerator<string> {
  const options = { delimiter, escape_formulas: escapesSigns, quoted_match: /\r/, cast: { number: textOf } };
  // A negative number is no formula, which the library knows only of one that is still a number.
  const field = (value: Value) => (typeof value === 'number' ? value : textOf(value));
  yield stringify([columns], options);
  for await (const rows of batches)
    yield stringify(
      rows.map((values) => values.map(field)),
      options,
    );
}
