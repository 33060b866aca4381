import { taskName } from '../../lib/analysis/results.js';
import { SELECTORS } from '../../lib/selection/choices.js';
import { counted } from '../../lib/wording.js';
import type { SelectPlan } from '../../runs/select/plan.js';
import type { Plan } from '../../runs/sweep/plan.js';
import type { ShownCell } from '../../runs/sweep/show.js';
import type { Workload } from '../../runs/work/estimate.js';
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

export function formatSelectPlan(planned: SelectPlan): string {
  const { model, task, k, by, prompts, examples, race } = planned;
  const stages: [string, Workload | undefined][] = [
    [
      by === 'perplexity' ? 'At least: the first round and a scout' : 'At least: the first round',
      race?.firstRound,
    ],
    [`If ${k + 1} prompts stay close to the end`, race?.closeFinish],
    [race ? 'At most: every cell' : 'Every cell', planned],
  ];
  return [
    `${model} would ${race ? 'race' : 'rank'} ${counted(prompts, 'prompt')} on ${counted(examples, 'row')} of ${task}, by ${SELECTORS[by]}.`,
    formatWorkloads(
      [''],
      stages.flatMap(([name, workload]) => (workload ? [[[name], workload]] : [])),
    ),
    formatPaces(planned.paces),
    ...planned.notes,
  ].join('\n\n');
}

function formatCell({ row, plain, chat, gold, ...name }: ShownCell): string[] {
  const block = (form: string, text: string, answers: string[], first = 0): string =>
    [
      `--- ${taskName(name)}, row ${row}, first prompt${form} ---`,
      text,
      '--- answers ---',
      // In quotes, so that the space before an answer shows.
      ...answers.map((answer, index) => JSON.stringify(answer) + (first + index === gold ? '  (right)' : '')),
    ].join('\n');
  const messages = chat?.messages.map(({ role, content }) => `[${role}]\n${content}`).join('\n');
  return [
    ...(plain?.contexts?.map((context, at) =>
      block(`, option ${at + 1}`, context, [plain.answers[at]], at),
    ) ?? (plain ? [block('', plain.context, plain.answers)] : [])),
    ...(chat && messages ? [block(', as a chat', messages, chat.answers)] : []),
  ];
}
