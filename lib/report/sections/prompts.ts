import { type ComponentChild, h } from 'preact';
import type { TaskResult } from '../../analysis/summary.js';
import { taskName } from '../names.js';
import { sortableTableView } from '../page/table-view.js';
import { poolTable } from '../tables/prompts.js';
import { foldedTables, type Report, type Section } from './section.js';

/** The element that holds the prompts of the result at this place in the summary. */
export function poolId(place: number): string {
  return `pool-${place}`;
}

export function promptsSection(report: Report): Section {
  const { results } = report.summary;
  const pools = results.map((result, place) =>
    h(
      'div',
      { class: 'pool', id: poolId(place), role: 'region', 'aria-label': poolName(result) },
      sortableTableView(poolTable(result)),
    ),
  );
  return {
    id: 'prompts',
    title: 'Prompts',
    lead: 'Every prompt, from the lowest perplexity up. A click on a heading sorts by it. Step 0 is a seed, 1 a paraphrase and 2 a backtranslation.',
    body: [
      ...(results.length > 1 ? [chooser(results)] : []),
      ...pools,
      ...foldedTables(report, 'lowest', 'highest', 'seeds', 'language-overlap', 'model-overlap'),
    ],
  };
}

function chooser(results: TaskResult[]): ComponentChild {
  const options = results.map((result, place) => h('option', { value: poolId(place) }, poolName(result)));
  return h('p', null, h('select', { id: 'pool-choice', 'aria-label': 'Task and model' }, options));
}

function poolName(result: TaskResult): string {
  return `${taskName(result)} · ${result.model}`;
}
