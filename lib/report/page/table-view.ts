import { h, type ComponentChild } from 'preact';
import { groupBy } from '../../lists.js';
import { withMinusSigns } from '../../wording.js';
import {
  columnGroups,
  withoutBlankColumns,
  type Cell,
  type Column,
  type ReportTable,
} from '../tables/table.js';
import { sentenceView, userText } from './user-text.js';

/** Text longer than this may wrap. */
export const LONG_TEXT = 28;

export function tableView(table: ReportTable): ComponentChild {
  return h(
    'div',
    { class: 'block', id: `table-${table.id}` },
    h('h3', null, table.title),
    tableWithNote(table),
  );
}

export function foldedTableView(table: ReportTable): ComponentChild {
  return h('details', { id: `table-${table.id}` }, h('summary', null, table.title), tableWithNote(table));
}

/** A click on a heading sorts by that column. */
export function sortableTableView(table: ReportTable): ComponentChild {
  const { columns, rows } = withoutBlankColumns(table);
  const heading = (column: Column) =>
    h(
      'th',
      { scope: 'col', class: alignment(column), 'data-key': column.key },
      h('button', { type: 'button' }, column.title),
    );
  const cell = (content: Cell, index: number) =>
    cellView(content, columns[index], columns[index].numeric ? content.value : null);
  return h(
    'div',
    { class: 'scroll tall', tabindex: 0 },
    h(
      'table',
      { class: 'sortable' },
      h('thead', null, h('tr', null, columns.map(heading))),
      h(
        'tbody',
        null,
        rows.map((row) => h('tr', null, row.map(cell))),
      ),
    ),
  );
}

function tableWithNote(table: ReportTable): ComponentChild {
  const { columns, rows, note } = withoutBlankColumns(table);
  const skipped = headingColumns(columns, rows);
  const headingOf = (row: Cell[]) =>
    row
      .slice(0, skipped)
      .map(({ text }) => text)
      .join(' · ');
  const shown = columns.slice(skipped);
  const blocks = groupBy(rows, headingOf).map((block) =>
    h(
      'tbody',
      null,
      skipped > 0 &&
        h(
          'tr',
          null,
          h(
            'th',
            { scope: 'rowgroup', colspan: shown.length },
            h('span', null, sentenceView(headingOf(block[0]))),
          ),
        ),
      block.map((row) =>
        h(
          'tr',
          null,
          row.slice(skipped).map((cell, index) => cellView(cell, shown[index])),
        ),
      ),
    ),
  );
  return [
    h('div', { class: 'scroll', tabindex: 0 }, h('table', null, header(shown), blocks)),
    note && h('p', { class: 'note' }, sentenceView(withMinusSigns(note))),
  ];
}

/** A model that heads a block of rows, instead of filling a column, leaves room for the numbers. */
function headingColumns([first, second, third]: Column[], rows: Cell[][]): number {
  if (first.key !== 'model' || second.key !== 'task') return 0;
  return third.key === 'language' && rows.every((row) => row[2].value !== null) ? 2 : 1;
}

function header(columns: Column[]): ComponentChild {
  const groups = columnGroups(columns);
  return h(
    'thead',
    null,
    groups.some(({ group }) => group) &&
      h(
        'tr',
        { class: 'groups' },
        groups.map(({ group, span }) =>
          h(group ? 'th' : 'td', { colspan: span }, group && h('span', null, group)),
        ),
      ),
    h(
      'tr',
      null,
      columns.map((column) => h('th', { scope: 'col', class: alignment(column) }, userText(column.title))),
    ),
  );
}

function cellView(
  { text, shade, detail, href, isSentence }: Cell,
  column: Column,
  sortKey?: Cell['value'],
): ComponentChild {
  const isLong = !column.numeric && text.length > LONG_TEXT;
  const classes = [alignment(column), shade, isLong && 'long'].filter(Boolean).join(' ');
  const words = isSentence ? sentenceView(text) : userText(text, true);
  const shown = column.numeric ? withMinusSigns(text) : words;
  return h(
    'td',
    {
      class: classes || undefined,
      title: detail,
      'data-value': sortKey,
      dir: column.numeric ? undefined : 'auto',
    },
    href ? h('a', { href }, shown) : shown,
  );
}

function alignment({ numeric }: Column): string | undefined {
  return numeric ? 'n' : undefined;
}
