import { h } from 'preact';
import { describeResult } from '../lib/analysis/results.js';
import { dataGroupEntries, taskEntries } from '../lib/report/content/entries.js';
import { scatterAxes, scatterFigure } from '../lib/report/figures/scatter.js';
import { sortableTableView, tableView } from '../lib/report/page/table-view.js';
import { shownFigures } from '../lib/report/page/views.js';
import { sideBySide } from '../lib/report/tables/metrics.js';
import { promptsTable } from '../lib/report/tables/prompts.js';
import { counted } from '../lib/wording.js';
import { resultIn, rowsAddress, runAddress } from './addresses.js';
import { alerts, links, type View } from './layout.js';
import type { Reader } from './reader.js';

export async function resultPage(reader: Reader, run: string, query: URLSearchParams): Promise<View> {
  const result = await reader.result(run, resultIn(query));
  const { prompts, examples, kind } = result;
  const show = result.averageAccuracy === null ? undefined : 'wrong';
  const metrics = [
    sideBySide({ id: 'metrics', title: 'Metrics' }, taskEntries({ results: [result] })),
    sideBySide({ id: 'by-group', title: 'Each group of rows' }, dataGroupEntries({ results: [result] })),
  ].filter(({ rows }) => rows.length > 0);
  const size =
    kind === 'text'
      ? counted(examples, 'document')
      : `${counted(prompts.length, 'prompt')} on ${counted(examples, 'example')}`;
  const ofPool = [
    shownFigures(scatterAxes(result).map((against) => scatterFigure(result, against))),
    h('h2', null, 'Prompts'),
    h(
      'p',
      { class: 'lead' },
      `A heading sorts the table, and a prompt leads to ${show ? 'the rows that it got wrong' : 'its rows'}.`,
    ),
    sortableTableView(promptsTable(result, (prompt) => rowsAddress(run, result, { prompt, show }))),
  ];
  return {
    title: `${describeResult(result)}, in ${run}`,
    trail: [[run, runAddress(run)]],
    body: [
      h('p', { class: 'lead' }, `${size}.`),
      alerts(result.warnings),
      prompts.length === 1 &&
        links(
          ['All rows', rowsAddress(run, result, {})],
          show && ['Rows that it got wrong', rowsAddress(run, result, { show })],
        ),
      metrics.map(tableView),
      prompts.length > 1 && ofPool,
    ],
  };
}
