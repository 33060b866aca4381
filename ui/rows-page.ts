import { h, type ComponentChild } from 'preact';
import { InputError, readCells, type CellPage, type InspectedCell } from '../client/index.js';
import { describeResult } from '../lib/analysis/results.js';
import type { TaskKind } from '../lib/config/types.js';
import { LONG_TEXT } from '../lib/report/page/table-view.js';
import { userText } from '../lib/report/page/user-text.js';
import { count, counted, fixed, withMinusSigns } from '../lib/wording.js';
import { resultAddress, resultIn, rowsAddress, runAddress } from './addresses.js';
import { links, type View } from './layout.js';
import type { Reader } from './reader.js';

/** One prompt's rows: all of them, those that it got wrong, or those that it answered otherwise than in a base. */
export async function rowsPage(reader: Reader, run: string, query: URLSearchParams): Promise<View> {
  const result = resultIn(query);
  const [prompt, from] = [indexIn(query, 'prompt'), indexIn(query, 'from')];
  const [baseRun, wrong] = [query.get('base'), query.get('show') === 'wrong'];
  const base = baseRun ? { run: baseRun, model: query.get('baseModel') ?? result.model } : undefined;
  const page = await readCells(run, { ...reader.options, result, prompt, wrong, from, base });
  const { answers, kind, canBeWrong, cells, previous, next } = page;
  const same = { prompt, show: wrong ? 'wrong' : undefined, base: base?.run, baseModel: base?.model };
  const trail: View['trail'] = [[run, runAddress(run)]];
  if (answers !== 'fit') trail.push([describeResult(result), resultAddress(run, result)]);
  const which = base ? `Rows that changed since ${base.run}` : wrong ? 'Rows that it got wrong' : 'All rows';
  const paging = links(
    previous !== undefined && ['Previous rows', rowsAddress(run, result, { ...same, from: previous })],
    next !== undefined && ['Next rows', rowsAddress(run, result, { ...same, from: next })],
  );
  // The harness's rows bring their whole texts, and have a bare placeholder for a prompt.
  const template = String(cells.at(0)?.values.prompt ?? '').replace(/^\{\w+\}$/, '');
  return {
    title: `${which}: ${describeResult(result)}, in ${run}`,
    trail,
    body: [
      answers === 'fit' &&
        h(
          'p',
          { class: 'lead' },
          'The answers are those of the labelled file. The scores are this prompt’s, before the fit.',
        ),
      template && [note('The prompt'), pre(template)],
      links(
        (wrong || base) && ['All rows', rowsAddress(run, result, { prompt })],
        canBeWrong &&
          !wrong && ['Rows that it got wrong', rowsAddress(run, result, { prompt, show: 'wrong' })],
      ),
      h('p', { id: 'count' }, describePage(page, wrong)),
      cells.map((cell) => cellView(cell, kind)),
      paging,
    ],
  };
}

function indexIn(query: URLSearchParams, key: string): number {
  const written = query.get(key) ?? '0';
  if (!/^\d+$/.test(written))
    throw new InputError(`"${key}" in the address must be a whole number from 0 up.`);
  return Number(written);
}

function describePage({ cells, before, total, canBeWrong }: CellPage, wrong: boolean): string {
  if (wrong && !canBeWrong) return 'These rows have no answer that is right or wrong.';
  if (cells.length === 0) return before > 0 ? `There are only ${counted(before, 'row')}.` : 'There are none.';
  const all = total === undefined ? `over ${count(before + cells.length)}` : count(total);
  return `Rows ${count(before + 1)} to ${count(before + cells.length)} of ${all}.`;
}

function note(words: string): ComponentChild {
  return h('p', { class: 'note' }, words);
}

function pre(text: string): ComponentChild {
  return h('pre', null, userText(text));
}

function cellView(cell: InspectedCell, kind: TaskKind): ComponentChild {
  const { values, text, base, cut } = cell;
  const { row, label, prediction, group } = values as Record<string, string | null>;
  const quoted = (words: string, own: unknown) => [`${words} “`, h('bdi', null, userText(String(own))), '”'];
  const facts = [
    group && quoted('its group is', group),
    kind !== 'text' &&
      label !== null &&
      quoted(kind === 'completion' ? 'the answer is' : 'the label is', label),
    base && kind !== 'completion' && quoted('the base answered', base.prediction),
    kind === 'completion' &&
      label !== null &&
      (prediction === null
        ? 'not all its tokens are the model’s top ones'
        : 'the model’s top tokens spell it'),
    kind !== 'completion' && prediction !== null && quoted('the model answered', prediction),
  ].filter(Boolean);
  const cutNotes = {
    shown: 'The input was too long, and is shown as it was cut and scored.',
    left: 'The text was too long, and only its end was scored.',
    unknown:
      'The input was too long, and only its start was scored. An earlier version didn’t record how much.',
  };
  return h(
    'article',
    null,
    h(
      'h3',
      null,
      `Row ${row}`,
      facts.map((fact, at) => [at === 0 ? ': ' : ', ', fact]),
    ),
    kind === 'text'
      ? documentView(cell)
      : [
          text.plain && !text.plain.contexts && pre(text.plain.context),
          text.chat?.messages.map(({ role, content }) => [note(role), pre(content)]),
          text.chat && note('These messages were scored in the model’s chat template.'),
          cut && note(cutNotes[cut]),
          scoresView(cell),
        ],
  );
}

function documentView({ values, document }: InspectedCell): ComponentChild {
  const { start = '', bytes = 1, isWhole } = document ?? {};
  const [score, [tokens]] = [Number(values.score), values.label_tokens as number[]];
  const numbers = [
    counted(bytes, 'byte'),
    counted(tokens, 'token'),
    `perplexity ${fixed(Math.exp(-score / tokens), 2)}`,
    `${fixed(-score / Math.LN2 / bytes, 3)} bits per byte`,
  ];
  return [
    pre(start),
    note(`${isWhole ? '' : 'This is its start. All of it was scored: '}${numbers.join(', ')}.`),
  ];
}

function scoresView({ values, text }: InspectedCell): ComponentChild {
  const [scores, labels] = [values.label_logprobs as number[], values.labels as string[]];
  const answers = (text.plain ?? text.chat)?.answers ?? [];
  if (answers.length === 0) return undefined;
  const contexts = text.plain?.contexts;
  const marks = (at: number): string =>
    [
      (at === text.gold || labels[at] === values.label) && '✓ right',
      labels[at] === values.prediction && 'chosen',
    ]
      .filter(Boolean)
      .join(', ');
  const headings = [contexts && 'Context', 'Answer'].map(
    (title) => title && h('th', { scope: 'col' }, title),
  );
  const rows = answers.map((answer, at) =>
    h(
      'tr',
      null,
      contexts && h('td', { class: 'long', dir: 'auto' }, userText(contexts[at], true)),
      h(
        'td',
        { class: answer.length > LONG_TEXT ? 'long' : undefined },
        h('code', null, '"', h('bdi', null, userText(answer, true)), '"'),
      ),
      h('td', { class: 'n' }, withMinusSigns(fixed(scores[at], 3))),
      h('td', null, answers.length > 1 && marks(at)),
    ),
  );
  const head = h(
    'thead',
    null,
    h('tr', null, headings, h('th', { scope: 'col', class: 'n' }, 'Log-probability'), h('td', null)),
  );
  return h('div', { class: 'scroll' }, h('table', { class: 'scores' }, head, h('tbody', null, rows)));
}
