import { h, type ComponentChild } from 'preact';
import { readCells, type InspectedCell } from '../client/index.js';
import { describeResult } from '../lib/analysis/results.js';
import { fixed, withMinusSigns } from '../lib/wording.js';
import { numberIn, resultAddress, resultIn, rowsAddress, runAddress } from './addresses.js';
import { links, type View } from './layout.js';
import type { Reader } from './reader.js';

/** One prompt's rows: all of them, those that it got wrong, or those that it answered otherwise than in a base. */
export async function rowsPage(reader: Reader, run: string, query: URLSearchParams): Promise<View> {
  const result = resultIn(query);
  const [prompt, from] = [numberIn(query, 'prompt'), numberIn(query, 'from')];
  const [baseRun, wrong] = [query.get('base'), query.get('show') === 'wrong'];
  const base = baseRun ? { run: baseRun, model: query.get('baseModel') ?? result.model } : undefined;
  const { answers, cells, next } = await readCells(run, {
    ...reader.options,
    result,
    prompt,
    wrong,
    from,
    base,
  });
  const same = { prompt, show: wrong ? 'wrong' : undefined, base: base?.run, baseModel: base?.model };
  const trail: View['trail'] = [[run, runAddress(run)]];
  if (answers !== 'fit') trail.push([describeResult(result), resultAddress(run, result)]);
  return {
    title: base ? `Rows that changed since ${base.run}` : wrong ? 'Rows that it got wrong' : 'All rows',
    trail,
    body: [
      answers === 'fit' &&
        h(
          'p',
          { class: 'lead' },
          'The answers are those of the labelled file. The scores are this prompt’s, before the fit.',
        ),
      cells.length > 0 ? h('pre', null, String(cells[0].values.prompt)) : h('p', null, 'There are none.'),
      links(
        (wrong || base) && ['All rows', rowsAddress(run, result, { prompt })],
        !wrong && ['Rows that it got wrong', rowsAddress(run, result, { prompt, show: 'wrong' })],
      ),
      cells.map(cellView),
      links(next !== undefined && ['Next rows', rowsAddress(run, result, { ...same, from: next })]),
    ],
  };
}

function cellView({ values, text, base }: InspectedCell): ComponentChild {
  const { row, label, prediction } = values as Record<string, string | null>;
  const facts = [
    label !== null && `the label is “${label}”`,
    base && `the base answered “${String(base.prediction)}”`,
    prediction !== null && `the model answered “${prediction}”`,
  ].filter(Boolean);
  const scores = values.label_logprobs as number[];
  const answers = (text.plain ?? text.chat)?.answers ?? [];
  const note = (words: string) => h('p', { class: 'note' }, words);
  return h(
    'article',
    null,
    h('h3', null, [`Row ${row}`, facts.join(', ')].filter(Boolean).join(': ')),
    text.plain && h('pre', null, text.plain.context),
    text.chat?.messages.map(({ role, content }) => [note(role), h('pre', null, content)]),
    text.chat && note('These messages were scored in the model’s chat template.'),
    values.input_truncated && note('The input was too long, and only its start was scored.'),
    h(
      'ul',
      null,
      answers.map((answer, at) =>
        h('li', null, h('code', null, JSON.stringify(answer)), ` ${withMinusSigns(fixed(scores[at], 3))}`),
      ),
    ),
  );
}
