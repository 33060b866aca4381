import { inBatches, sumOf } from '../../lists.js';
import { withMinusSigns } from '../../wording.js';
import {
  columnGroups,
  NOT_DEFINED,
  SHADES,
  withoutBlankColumns,
  type Cell,
  type Column,
  type ReportTable,
  type Shade,
} from './table.js';

const PREAMBLE =
  '% Needs \\usepackage[T1]{fontenc}, \\usepackage[table]{xcolor} and \\usepackage{array,booktabs,graphicx}.';

const COLOURS: Record<Shade, string> = {
  'strong-negative': 'blue!30',
  'weak-negative': 'blue!10',
  'weak-positive': 'orange!15',
  'strong-positive': 'orange!45',
};

const SHADES_NOTE = `Dark blue is ${SHADES['strong-negative']}, light blue ${SHADES['weak-negative']}, light orange ${SHADES['weak-positive']} and dark orange ${SHADES['strong-positive']}.`;

const SPELLED_OUT: Partial<Record<string, string>> = {
  '\\': '\\textbackslash{}',
  '~': '\\textasciitilde{}',
  '^': '\\textasciicircum{}',
  '<': '\\textless{}',
  '>': '\\textgreater{}',
  '|': '\\textbar{}',
  '"': '\\textquotedbl{}',
  "'": '\\textquotesingle{}',
  '`': '\\textasciigrave{}',
  '−': '$-$',
  // After the `\\` that ends a row, these would be read as its options.
  '[': '{[}',
  '*': '{*}',
};

/** Text longer than this wraps, in columns that share part of the line. */
const LONG_TEXT = 40;
/** About how many characters fit in one column of a two-column page, and across both. */
const CHARACTERS = { column: 58, page: 120 };
/** A float can't run over pages, so a longer table is set in parts. */
const LINES_A_PART = 45;
/** LaTeX can hold back only so many floats. */
const PARTS_AT_ONCE = 8;

/**
 * Floats that suit a page of one column or two: `table` where it fits a column, and else `table*`, which spans both.
 * One that is still too wide is scaled down to the line.
 */
export function tableToLatex(table: ReportTable): string {
  const { id, title, note, columns, rows } = withoutBlankColumns(table);
  const widths = columns.map(({ title }, index) =>
    rows.reduce((most, row) => Math.max(most, row[index].text.length), title.length),
  );
  const wrapping = widths.filter((width) => width > LONG_TEXT).length;
  const share = 0.4 / Math.sqrt(wrapping);
  const float =
    wrapping === 0 && sumOf(widths, (width) => width + 2) <= CHARACTERS.column ? 'table' : 'table*';
  const alignments = columns.map(({ numeric }, index) =>
    numeric
      ? 'r'
      : widths[index] > LONG_TEXT
        ? `>{\\raggedright\\arraybackslash}p{${share.toFixed(2)}\\linewidth}`
        : 'l',
  );
  const linesOf = (row: Cell[]): number =>
    Math.max(1, ...row.map(({ text }) => Math.ceil(text.length / (share * CHARACTERS.page * 0.8))));
  const line = (cells: string[]) => `${cells.join(' & ')} \\\\`;
  const hasBlocks = columns[0].key === 'model' && columns.at(1)?.key === 'task';
  // As in the paper, a model is named once, at the head of its rows.
  const rowLines = (row: Cell[], at: number, part: Cell[][]): string[] => {
    const goesOn = hasBlocks && at > 0 && part[at - 1][0].text === row[0].text;
    const cells = row.map((cell, index) => (goesOn && index === 0 ? '' : latexCell(cell, columns[index])));
    return [...(hasBlocks && at > 0 && !goesOn ? ['\\midrule'] : []), line(cells)];
  };
  const cells = rows.flat();
  const caption = [
    `${title}.`,
    withMinusSigns(note),
    cells.some(({ shade }) => shade) && SHADES_NOTE,
    cells.some(({ text, value }) => text === NOT_DEFINED && value === null) &&
      `${NOT_DEFINED} is not defined.`,
  ];

  const parts = inBatches(rows, linesOf, LINES_A_PART).flatMap(({ from, to }, part) => [
    ...(part > 0 && part % PARTS_AT_ONCE === 0 ? ['\\clearpage'] : []),
    `\\begin{${float}}[tp]`,
    '\\centering\\footnotesize\\setlength{\\tabcolsep}{4pt}',
    '\\resizebox{\\ifdim\\width>\\linewidth\\linewidth\\else\\width\\fi}{!}{%',
    `\\begin{tabular}{${alignments.join('')}}`,
    '\\toprule',
    ...groupHeader(columns),
    line(columns.map((column) => escapeLatex(column.title))),
    '\\midrule',
    ...rows.slice(from, to).flatMap(rowLines),
    '\\bottomrule',
    '\\end{tabular}}',
    part === 0
      ? `\\caption{${escapeLatex(caption.filter(Boolean).join(' '))}}\\label{tab:${id}}`
      : `\\caption{Table~\\ref{tab:${id}}, continued.}`,
    `\\end{${float}}`,
  ]);
  return [PREAMBLE, ...parts, ''].join('\n');
}

function groupHeader(columns: Column[]): string[] {
  const groups = columnGroups(columns);
  const rules = groups.flatMap(({ group, first, span }) =>
    group ? [`\\cmidrule(lr){${first + 1}-${first + span}}`] : [],
  );
  const titles = groups.map(({ group, span }) => `\\multicolumn{${span}}{c}{${escapeLatex(group ?? '')}}`);
  return rules.length > 0 ? [`${titles.join(' & ')} \\\\`, rules.join('')] : [];
}

function latexCell({ text, shade }: Cell, { numeric }: Column): string {
  // Templates may differ only in their line breaks, so those are spelled out.
  const written = numeric ? text.replaceAll('-', '$-$') : breakable(text.replaceAll('\n', '\\n'));
  return shade ? `\\cellcolor{${COLOURS[shade]}}${written}` : written;
}

/** A path or a hash may be longer than its column is wide. */
function breakable(text: string): string {
  if (text.length <= LONG_TEXT) return escapeLatex(text);
  const marked = text
    .replaceAll('\0', ' ')
    .replace(/\S{16,}/gu, (word) => word.replace(/.{4}(?!$)/gu, '$&\0'));
  return marked.split('\0').map(escapeLatex).join('\\allowbreak{}');
}

function escapeLatex(text: string): string {
  return text
    .replace(/[\\~^<>|"'`[*#$%&_{}−]/g, (special) => SPELLED_OUT[special] ?? `\\${special}`)
    .replace(/([-,])(?=\1)/g, '$1{}')
    .replace(/[\s\p{Cc}\u202a-\u202e\u2066-\u2069]+/gu, ' ');
}
