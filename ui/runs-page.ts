import { h, type ComponentChild } from 'preact';
import { lastNights, type Night, type RunEntry } from '../client/index.js';
import { isPresent } from '../lib/lists.js';
import { tableView } from '../lib/report/page/table-view.js';
import { linked, textColumn } from '../lib/report/tables/columns.js';
import { buildTable, type ReportTable } from '../lib/report/tables/table.js';
import { count, counted, formatDuration, toMinute } from '../lib/wording.js';
import { comparisonPath } from '../runs/nightly/night.js';
import { address, numberIn, runAddress, scheduleAddress } from './addresses.js';
import { alerts, links, type View } from './layout.js';
import type { Reader } from './reader.js';

const PAGE_RUNS = 100;
const MOST_NAMES = 3;
/** Names that are longer together may wrap. */
const LONG_NAMES = 28;

export async function runsPage(reader: Reader, query: URLSearchParams): Promise<View> {
  const [all, nights] = await Promise.all([reader.runs(), lastNights(reader.options)]);
  const from = numberIn(query, 'from');
  const isRunning = ({ state }: RunEntry): number => Number(state === 'running');
  const shown = all
    .toReversed()
    .sort((a, b) => isRunning(b) - isRunning(a))
    .slice(from, from + PAGE_RUNS);
  return {
    title: all.length > 0 ? counted(all.length, 'run') : 'No runs yet',
    live: true,
    body: [
      h('p', { class: 'lead' }, `In ${reader.store}`),
      alerts(shown.flatMap(({ error, warning }) => error ?? warning ?? [])),
      h('div', null, nights.length > 0 && tableView(schedulesTable(nights))),
      h('div', null, shown.length > 0 && runsView(shown)),
      links(
        from > 0 && ['Newer runs', address([], { from: Math.max(0, from - PAGE_RUNS) })],
        from + PAGE_RUNS < all.length && ['Older runs', address([], { from: from + PAGE_RUNS })],
      ),
    ],
  };
}

export function compareForm(run?: string): ComponentChild {
  const field = (title: string, name: string, value?: string) =>
    h('label', null, `${title} `, h('input', { name, value, required: true }));
  return h(
    'form',
    { action: '/compare' },
    field('Base', 'base'),
    field('Run', 'run', run),
    h('button', null, 'Compare'),
  );
}

/** Its boxes belong to a form that stands apart, since a live page leaves its forms alone. */
function runsView(entries: RunEntry[]): ComponentChild {
  const titles = ['', 'Run', 'State', 'Kind', 'Created (UTC)', 'Duration', 'Cells', 'Models', 'Tasks'];
  const heading = (title: string) =>
    h('th', { scope: 'col', class: ['Duration', 'Cells'].includes(title) ? 'n' : undefined }, title);
  const hint = 'Tick two runs. The older is the base.';
  return h(
    'div',
    { class: 'block', id: 'table-runs' },
    h('h3', null, 'Runs'),
    h(
      'form',
      { id: 'compare', action: '/compare' },
      h('button', null, 'Compare'),
      h('span', { class: 'note' }, hint),
    ),
    h(
      'div',
      { class: 'scroll', tabindex: 0 },
      h(
        'table',
        null,
        h('thead', null, h('tr', null, titles.map(heading))),
        h('tbody', null, entries.map(runRow)),
      ),
    ),
    h('p', { class: 'note' }, 'Those that are running come first, and then the latest.'),
  );
}

function runRow({
  run,
  state,
  step,
  kind,
  createdAt,
  elapsedSeconds,
  cells,
  cellsDone,
  models,
  tasks,
}: RunEntry): ComponentChild {
  const hasResults = state === 'completed' || state === 'failed';
  const box = h('input', {
    type: 'checkbox',
    form: 'compare',
    name: 'runs',
    value: run,
    'aria-label': `Compare ${run}`,
  });
  const number = (text?: string) => h('td', { class: 'n' }, text ?? '–');
  return h(
    'tr',
    null,
    h('td', null, hasResults && h('label', { class: 'tick' }, box)),
    h('td', null, h('a', { href: runAddress(run) }, run)),
    h(
      'td',
      { class: state === 'completed' || state === 'running' ? undefined : 'flag' },
      step ?? state,
      cellsDone !== undefined &&
        h('progress', { max: cells, value: cellsDone, 'aria-label': `Cells of ${run}` }),
    ),
    h('td', null, kind ?? '–'),
    h('td', null, toMinute(createdAt)),
    number(elapsedSeconds === undefined ? undefined : formatDuration(elapsedSeconds)),
    number([cellsDone, cells].filter(isPresent).map(count).join(' of ') || undefined),
    [models, tasks]
      .map(firstFew)
      .map((names) => h('td', { class: names.length > LONG_NAMES ? 'long' : undefined }, names)),
  );
}

function firstFew(names: string[]): string {
  const more = names.length > MOST_NAMES ? ` and ${count(names.length - MOST_NAMES)} more` : '';
  return names.slice(0, MOST_NAMES).join(', ') + more;
}

function schedulesTable(nights: Night[]): ReportTable {
  return buildTable<Night>({ id: 'schedules', title: 'Schedules', note: '' }, nights, [
    linked<Night>(
      textColumn('schedule', 'Schedule', ({ schedule }) => schedule),
      ({ schedule }) => scheduleAddress(schedule),
    ),
    textColumn('fired', 'Last night (UTC)', ({ firedAt }) => toMinute(firedAt)),
    linked<Night>(
      textColumn('outcome', 'Outcome', ({ outcome }) => outcome),
      ({ run, base, removed }) => (base && !removed ? comparisonPath(run) : undefined),
    ),
    textColumn('alerts', 'Alerts', ({ webhook }) => (webhook?.error ? 'not being delivered' : null)),
  ]);
}
