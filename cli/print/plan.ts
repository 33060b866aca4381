import { taskName } from '../../lib/analysis/results.js';
import type { Workload } from '../../runs/common/estimate.js';
import type { Plan } from '../../runs/sweep/plan.js';
import type { ShownCell } from '../../runs/sweep/show.js';
import { formatPaces, formatWorkloads } from './estimate.js';

export function formatPlan(planned: Plan): string {
  return [
    ...(planned.shown ?? []).flatMap(formatCell),
    formatWorkloads(
      ['Model', 'Task'],
      planned.tasks.map((part) => [[part.model, taskName(part)], part]),
    ),
    formatWorkloads(
      ['Pool', 'Models'],
      [
        ...planned.pools.map((part): [string[], Workload] => [[part.pool, part.models.join(', ')], part]),
        [['All', ''], planned],
      ],
    ),
    formatPaces(planned.paces),
    ...planned.notes,
  ].join('\n\n');
}

function formatCell({ row, plain, chat, gold, ...name }: ShownCell): string[] {
  const block = (form: string, text: string, answers: string[]): string =>
    [
      `--- ${taskName(name)}, row ${row}, first prompt${form} ---`,
      text,
      '--- answers ---',
      // In quotes, so that the space before an answer shows.
      ...answers.map((answer, index) => JSON.stringify(answer) + (index === gold ? '  (right)' : '')),
    ].join('\n');
  const messages = chat?.messages.map(({ role, content }) => `[${role}]\n${content}`).join('\n');
  return [
    ...(plain ? [block('', plain.context, plain.answers)] : []),
    ...(chat && messages ? [block(', as a chat', messages, chat.answers)] : []),
  ];
}
