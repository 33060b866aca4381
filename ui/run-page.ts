import { h, type ComponentChild } from 'preact';
import { status, type RunStatus } from '../client/index.js';
import { describeFiles, describeStatus, notesOn } from '../client/describe-status.js';
import { describeResult, taskName } from '../lib/analysis/results.js';
import { distinct } from '../lib/lists.js';
import { tableView } from '../lib/report/page/table-view.js';
import { sentenceView } from '../lib/report/page/user-text.js';
import { textColumn } from '../lib/report/tables/columns.js';
import { buildTable } from '../lib/report/tables/table.js';
import { count, toMinute } from '../lib/wording.js';
import { address, resultAddress, rowsAddress } from './addresses.js';
import { alerts, links, type View } from './layout.js';
import type { Reader } from './reader.js';
import { compareForm } from './runs-page.js';

type Pool = NonNullable<RunStatus['pools']>[number];

export async function runPage(reader: Reader, idOrName: string): Promise<View> {
  const found = await status(idOrName, reader.options);
  const { run, kind, state, createdAt, cells, pools = [] } = found;
  return {
    title: run,
    live: state !== 'completed',
    body: [
      h('p', { id: 'state' }, describeStatus(found)),
      h('progress', { max: cells.total, value: cells.done, 'aria-label': 'Cells' }),
      h(
        'p',
        { class: 'note' },
        sentenceView(`This ${kind} was created at ${toMinute(createdAt)} UTC. ${describeFiles(found) ?? ''}`),
      ),
      alerts(notesOn(found)),
      links(
        found.hasReport && ['The report', address(['runs', run, 'report'])],
        state === 'completed' &&
          found.answers === 'fit' && ['The rows', rowsAddress(run, found.progress[0], {})],
      ),
      h('h3', null, 'Cells'),
      grid(found),
      h('div', null, pools.length > 0 && poolsView(pools)),
      h('h3', null, 'Compare with another run'),
      compareForm(run),
    ],
  };
}

/** Models by tasks. A result that has all its cells is a link. */
function grid({ run, answers, progress, failures }: RunStatus): ComponentChild {
  const tasks = distinct(progress.map(taskName));
  const cell = (model: string, task: string): ComponentChild => {
    const own = progress.find((result) => result.model === model && taskName(result) === task);
    if (!own) return h('td', null, '–');
    const { done, total } = own;
    const hasFailed = failures.some(
      (failure) =>
        failure.model === model && (!failure.task || taskName({ ...failure, task: failure.task }) === task),
    );
    const counts = `${count(done)} of ${count(total)}`;
    const text =
      done === total && answers === 'prompts'
        ? h(
            'a',
            { href: resultAddress(run, own), 'aria-label': `Results of ${describeResult(own)}` },
            'Results',
          )
        : h(
            'span',
            { class: hasFailed ? 'flag' : undefined },
            hasFailed ? `Failed at ${counts}` : done === total ? 'Done' : counts,
          );
    return h('td', null, h('progress', { max: total, value: done, 'aria-hidden': true }), text);
  };
  const rows = distinct(progress.map(({ model }) => model)).map((model) =>
    h(
      'tr',
      null,
      h('th', { scope: 'row' }, model),
      tasks.map((task) => cell(model, task)),
    ),
  );
  const headings = ['Model', ...tasks].map((title) => h('th', { scope: 'col' }, title));
  return h(
    'div',
    { class: 'scroll', tabindex: 0 },
    h('table', { class: 'grid' }, h('thead', null, h('tr', null, headings)), h('tbody', null, rows)),
  );
}

function poolsView(pools: Pool[]): ComponentChild {
  const note = 'A worker that was killed counts as lost after a minute, and is forgotten after about five.';
  return tableView(
    buildTable<Pool>({ id: 'pools', title: 'Workers', note }, pools, [
      textColumn('pool', 'Pool', ({ pool }) => pool ?? '(control)'),
      textColumn('workers', 'Workers', ({ workers }) => workers.join(', ') || 'none'),
      { ...textColumn('lost', 'Lost', ({ lost }: Pool) => lost.join(', ') || null), optional: true },
    ]),
  );
}
