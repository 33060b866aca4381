import { type ComponentChild, h } from 'preact';
import { sum } from 'simple-statistics';
import type { Summary } from '../../analysis/summary.js';
import { distinct } from '../../lists.js';
import { findingOf } from '../finding.js';
import { taskName } from '../names.js';
import { count, counted, withMinusSigns } from '../numbers.js';
import { selectionFinding } from '../selection-finding.js';
import { onePerTask } from '../tables/setup.js';

export function opening(summary: Summary): ComponentChild {
  const { selection, cells } = summary;
  const { headline, details } = selection ? selectionFinding(selection) : findingOf(summary);
  const tasks = onePerTask(summary.results);
  const sizes: Record<string, number> = selection
    ? { Prompts: selection.ranking.length, Rows: selection.examples, Cells: cells.computed + cells.reused }
    : {
        Models: distinct(summary.results.map((result) => result.model)).length,
        Tasks: tasks.length,
        Prompts: sum(tasks.map((task) => task.prompts.length)),
        Cells: cells.total,
      };
  return h(
    'header',
    null,
    h('p', { class: 'eyebrow' }, `spellsweep report · ${summary.run} · ${summary.createdAt.slice(0, 10)}`),
    h('h1', null, withMinusSigns(headline).replace('p = ', 'p\u00a0=\u00a0')),
    summary.missing.length > 0 && missingResults(summary),
    h(
      'ul',
      null,
      details.map((detail) => h('li', null, withMinusSigns(detail))),
    ),
    h(
      'dl',
      null,
      Object.entries(sizes).map(([name, size]) =>
        h('div', null, h('dt', null, name), h('dd', null, count(size))),
      ),
    ),
  );
}

function missingResults({ missing }: Summary): ComponentChild {
  return h(
    'div',
    { class: 'alert' },
    h('p', null, 'These results have cells missing, and are in no table or figure:'),
    h(
      'ul',
      null,
      missing.map((result) =>
        h(
          'li',
          null,
          `${result.model} on ${taskName(result)}, ${counted(result.cells, 'cell')}: ${result.reason}`,
        ),
      ),
    ),
  );
}
