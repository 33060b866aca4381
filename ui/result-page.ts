import { h } from 'preact';
import { describeResult } from '../lib/analysis/results.js';
import { scatterAxes, scatterFigure } from '../lib/report/figures/scatter.js';
import { sortableTableView } from '../lib/report/page/table-view.js';
import { figureGrid, figureView } from '../lib/report/page/views.js';
import { promptsTable } from '../lib/report/tables/prompts.js';
import { counted } from '../lib/wording.js';
import { resultIn, rowsAddress, runAddress } from './addresses.js';
import { alerts, type View } from './layout.js';
import type { Reader } from './reader.js';

export async function resultPage(reader: Reader, run: string, query: URLSearchParams): Promise<View> {
  const result = await reader.result(run, resultIn(query));
  const figures = scatterAxes(result).map((against) =>
    h('figure', null, figureView(scatterFigure(result, against))),
  );
  const show = result.averageAccuracy === null ? undefined : 'wrong';
  return {
    title: describeResult(result),
    trail: [[run, runAddress(run)]],
    body: [
      h(
        'p',
        { class: 'lead' },
        `${counted(result.prompts.length, 'prompt')} on ${counted(result.examples, 'example')}. ` +
          `A heading sorts the table, and a prompt leads to ${show ? 'the rows that it got wrong' : 'its rows'}.`,
      ),
      alerts(result.warnings),
      figureGrid(figures),
      h('h2', null, 'Prompts'),
      sortableTableView(promptsTable(result, (prompt) => rowsAddress(run, result, { prompt, show }))),
    ],
  };
}
