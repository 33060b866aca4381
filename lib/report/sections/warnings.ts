import { h } from 'preact';
import { taskName } from '../names.js';
import { counted } from '../numbers.js';
import { foldedTables, type Report, type Section, shownTables } from './section.js';

/** A longer list starts closed. */
const MOST_SHOWN = 6;

export function warningsSection(report: Report): Section {
  const warned = report.summary.results.filter((result) => result.warnings.length > 0);
  const items = warned.map((result) =>
    h('li', null, h('b', null, `${taskName(result)}, ${result.model}. `), result.warnings.join(' ')),
  );
  const list = h(
    'details',
    { open: warned.length <= MOST_SHOWN },
    h('summary', { class: 'flag' }, `Warnings on ${counted(warned.length, 'result')}`),
    h('ul', null, items),
  );
  return {
    id: 'warnings',
    title: 'Baselines and warnings',
    lead: 'A correlation says little where the model cannot do the task, or gives one answer whatever the input.',
    body: [
      ...shownTables(report, 'baselines'),
      ...(warned.length > 0 ? [list] : []),
      ...foldedTables(report, 'spread'),
    ],
  };
}
