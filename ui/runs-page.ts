import { h, type ComponentChild } from 'preact';
import { lastNights, type Night, type RunEntry } from '../client/index.js';
import { tableView } from '../lib/report/page/table-view.js';
import { FORMATS, linked, numberColumn, textColumn } from '../lib/report/tables/columns.js';
import { buildTable, type ReportTable } from '../lib/report/tables/table.js';
import { count, counted, formatDuration, toMinute } from '../lib/wording.js';
import { address, numberIn, runAddress } from './addresses.js';
import { alerts, links, type View } from './layout.js';
import type { Reader } from './reader.js';

const PAGE_RUNS = 100;
const MOST_NAMES = 3;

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
      alerts(shown.flatMap(({ error }) => error ?? [])),
      h('div', null, nights.length > 0 && tableView(schedulesTable(nights))),
      h('div', null, shown.length > 0 && tableView(runsTable(shown))),
      links(
        from > 0 && ['Newer runs', address([], { from: Math.max(0, from - PAGE_RUNS) })],
        from + PAGE_RUNS < all.length && ['Older runs', address([], { from: from + PAGE_RUNS })],
      ),
      h('h3', null, 'Compare two runs'),
      compareForm(),
      h(
        'datalist',
        { id: 'runs' },
        shown.map(({ run }) => h('option', { value: run })),
      ),
    ],
  };
}

export function compareForm(run?: string): ComponentChild {
  const field = (title: string, name: string, value?: string) =>
    h('label', null, `${title} `, h('input', { name, value, list: 'runs', required: true }));
  return h(
    'form',
    { action: '/compare' },
    field('Base', 'base'),
    field('Run', 'run', run),
    h('button', null, 'Compare'),
  );
}

function runsTable(entries: RunEntry[]): ReportTable {
  const note = 'Those that are running come first, and then the latest.';
  return buildTable<RunEntry>({ id: 'runs', title: 'Runs', note }, entries, [
    linked<RunEntry>(
      textColumn('run', 'Run', ({ run }) => run),
      ({ run }) => runAddress(run),
    ),
    textColumn('state', 'State', ({ state }) => state),
    textColumn('kind', 'Kind', ({ kind }) => kind),
    textColumn('created', 'Created (UTC)', ({ createdAt }) => toMinute(createdAt)),
    numberColumn('duration', 'Duration', formatDuration, ({ elapsedSeconds }) => elapsedSeconds),
    numberColumn('cells', 'Cells', FORMATS.count, ({ cells }) => cells),
    textColumn('models', 'Models', ({ models }) => firstFew(models)),
    textColumn('tasks', 'Tasks', ({ tasks }) => firstFew(tasks)),
  ]);
}

function firstFew(names: string[]): string {
  const more = names.length > MOST_NAMES ? ` and ${count(names.length - MOST_NAMES)} more` : '';
  return names.slice(0, MOST_NAMES).join(', ') + more;
}

function schedulesTable(nights: Night[]): ReportTable {
  return buildTable<Night>({ id: 'schedules', title: 'Schedules', note: '' }, nights, [
    linked<Night>(
      textColumn('schedule', 'Schedule', ({ schedule }) => schedule),
      ({ schedule }) => address(['schedules', schedule]),
    ),
    textColumn('fired', 'Last night (UTC)', ({ firedAt }) => toMinute(firedAt)),
    textColumn('outcome', 'Outcome', ({ outcome }) => outcome),
  ]);
}
