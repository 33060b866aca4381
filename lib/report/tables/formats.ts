import { stringify, type Options } from 'csv-stringify/sync';
import { fullTitle, withoutBlankColumns, type Cell, type ReportTable } from './table.js';

function csvOptions(columns: string[]): Options {
  return { header: true, columns, escape_formulas: true, quoted_match: /\r/, cast: { boolean: String } };
}

/** Raw values under the columns' keys. Text that a spreadsheet would run as a formula gets a leading `'`. */
export function tableToCsv({ columns, rows }: ReportTable): string {
  return stringify(
    rows.map((row) => row.map(({ value }) => value)),
    csvOptions(columns.map(({ key }) => key)),
  );
}

/** A GitHub-flavoured Markdown table, between its title and its note. */
export function tableToMarkdown(table: ReportTable): string {
  const { title, note, columns, rows } = withoutBlankColumns(table);
  const line = (cells: string[]) => `| ${cells.join(' | ')} |`;
  return [
    `### ${escapeMarkdown(title)}`,
    '',
    line(columns.map((column) => escapeMarkdown(fullTitle(column)))),
    line(columns.map(({ numeric }) => (numeric ? '---:' : '---'))),
    ...rows.map((row) => line(row.map(({ text }: Cell) => escapeMarkdown(text)))),
    '',
    escapeMarkdown(note),
    '',
  ].join('\n');
}

function escapeMarkdown(text: string): string {
  return text.replace(/[\\`*_[\]<>|&~$]/g, '\\$&').replace(/\r\n?|\n/g, '<br>');
}
