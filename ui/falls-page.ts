import { h, type ComponentChild } from 'preact';
import { openRun } from '../client/results.js';
import { describeResult } from '../lib/analysis/results.js';
import { userText } from '../lib/report/page/user-text.js';
import { FORMATS } from '../lib/report/tables/columns.js';
import { count, counted, fixed, withMinusSigns } from '../lib/wording.js';
import { fallenRows, type FallenRows } from '../runs/results/fallen-rows.js';
import { fallsAddress, numberIn, resultIn, runAddress } from './addresses.js';
import { links, type View } from './layout.js';
import type { Reader } from './reader.js';

const PAGE_ROWS = 50;
/** A document may be a book. */
const LONGEST_TEXT = 1500;

/** The rows whose right answer lost the most log-probability since a base. */
export async function fallsPage(reader: Reader, id: string, query: URLSearchParams): Promise<View> {
  const result = resultIn(query);
  const [run, base] = await Promise.all(
    [id, query.get('base') || id].map((own) => openRun(own, reader.options)),
  );
  const model = query.get('baseModel') ?? result.model;
  const [index, from] = [
    query.has('prompt') ? numberIn(query, 'prompt') : undefined,
    numberIn(query, 'from'),
  ];
  const { prompt, shared, rows } = await fallenRows({ run: base, model }, run, result, index);
  const pageAt = (start: number) =>
    fallsAddress(run.id, result, { base: base.id, baseModel: model, prompt: index, from: start });
  return {
    title: 'The rows whose score fell most',
    trail: [[run.id, runAddress(run.id)]],
    body: [
      h(
        'p',
        { class: 'lead' },
        `${describeResult(result)}, against ${model} in ${base.id}. The right answer's score fell on ` +
          `${count(rows.length)} of ${counted(shared, 'row')}, ${prompt === undefined ? 'as a mean over the prompts.' : 'under this prompt:'}`,
      ),
      prompt !== undefined && textView(prompt),
      rows.slice(from, from + PAGE_ROWS).map(rowView),
      links(
        from > 0 && ['Previous rows', pageAt(Math.max(0, from - PAGE_ROWS))],
        from + PAGE_ROWS < rows.length && ['Next rows', pageAt(from + PAGE_ROWS)],
      ),
    ],
  };
}

function textView(text: string): ComponentChild {
  return h(
    'pre',
    { dir: 'auto' },
    userText(text.length > LONGEST_TEXT ? `${text.slice(0, LONGEST_TEXT).toWellFormed()}…` : text),
  );
}

function rowView({ row, answer, base, run }: FallenRows['rows'][number]): ComponentChild {
  const change = `from ${fixed(base, 2)} to ${fixed(run, 2)}`;
  return h(
    'article',
    null,
    h('h3', null, withMinusSigns(`Row ${row.row}: ${FORMATS.gain(run - base)}, ${change}`)),
    [row.input, ...Object.values(row.fields ?? {})].filter(Boolean).map(textView),
    answer && [h('p', { class: 'note' }, 'The right answer'), textView(answer)],
  );
}
