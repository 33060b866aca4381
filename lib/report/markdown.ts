import { type Cell, fullTitle, type ReportTable, withoutBlankColumns } from './table-model.js';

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
