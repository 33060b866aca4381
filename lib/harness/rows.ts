// The harness's requests as examples, which `renderCell` turns into exactly those requests again.
import type { Prompt } from '../config/types.js';
import { InputError } from '../errors.js';
import { range } from '../lists.js';
import { quote } from '../wording.js';
import type { Document } from '../datasets/documents.js';
import { isRight, type SampleRow } from '../datasets/sample.js';
import { OWN_JUDGE, refusalError } from './definitions.js';
import type { DocumentRow, RequestRow, TaskFacts } from './protocol.js';

const GENERATOR = 'lm-evaluation-harness';

/** The one prompt of a task with these rows. Each row brings its own words. */
export function promptOf(rows: (RequestRow | DocumentRow)[]): Prompt {
  const whole = (template: string): Prompt => ({ text: template, template, generator: GENERATOR });
  if ('document' in rows[0]) return whole('');
  return rows[0].text === null ? { ...whole('{option}'), answer: '{input}' } : whole('{input}');
}

export function exampleRow({ task, delimiter }: TaskFacts, own: RequestRow, index: number): SampleRow {
  const row = index + 1;
  const refuse = (fault: string): Error =>
    new InputError(`The task ${quote(task)}, row ${row}: ${fault}. Correct the task's file or its data.`);
  const textOf = (value: unknown, what: string): string => {
    if (typeof value === 'string') return value.toWellFormed();
    throw refuse(`${what} is ${JSON.stringify(value)}, which is no text`);
  };
  const contexts = own.requests.map(([context]) => textOf(own.contexts[context], 'the context'));
  const answer = textOf(
    own.requests.at(0)?.[1] ?? own.choices,
    own.choices ? 'the list of options' : 'the target',
  );
  if (!own.choices) return { ...split(contexts[0], own.text), target: answer, row };

  const options = own.choices.map((choice) => textOf(choice, 'an option'));
  const gold = goldOf(own.gold, options);
  if (own.text !== null) return { ...split(contexts[0], own.text), options, ...gold, row };
  const lead = contexts[0].slice(0, contexts[0].length - options[0].length);
  if (options.some((option, at) => lead + option !== contexts[at]))
    throw refuse("its contexts don't end in its options");
  return { input: answer.slice(delimiter.length), lead: lead || undefined, options, ...gold, row };
}

/** Parts a context into the row's own text and what stands before it. */
function split(context: string, text: unknown): Pick<SampleRow, 'input' | 'lead'> {
  const at = typeof text === 'string' && text !== '' ? context.lastIndexOf(text) : 0;
  return at > 0 ? { input: context.slice(at), lead: context.slice(0, at) } : { input: context };
}

/** The harness counts only the options that a row names as right, and none where it names no option. */
function goldOf(written: unknown, options: string[]): Pick<SampleRow, 'gold' | 'right'> {
  const named =
    typeof written === 'string'
      ? [options.indexOf(written)]
      : [written]
          .flat()
          .filter((own) => own !== null)
          .map(Number);
  const right = named.filter((index) => index in options);
  const gold = right.at(0);
  const usual = range(options.length).filter((option) =>
    isRight({ input: '', row: 0, options, gold }, option),
  );
  return { gold, right: gold !== undefined && usual.join() === right.join() ? undefined : right };
}

/** Takes any rolling task that gives the harness's usual pairs of a log-likelihood and a count, as WikiText does. */
export function documentOf({ task }: TaskFacts, { document, judged }: DocumentRow, index: number): Document {
  if (typeof document !== 'string')
    throw new InputError(
      `The task ${quote(task)}, row ${index + 1}: the document is no text. Correct its doc_to_target.`,
    );
  const countOf = (...metrics: string[]): number | undefined => {
    const pairs = judged.flatMap(([value, results]) =>
      metrics.filter((metric) => metric in results).map((metric) => ({ value, pair: results[metric] })),
    );
    const counts = pairs.map(({ value, pair }) =>
      Array.isArray(pair) && pair[0] === value ? Number(pair[1]) : NaN,
    );
    if (counts.some((count) => !(count === counts[0]))) throw refusalError([task], OWN_JUDGE);
    return counts.at(0);
  };
  const size = { words: countOf('word_perplexity'), bytes: countOf('byte_perplexity', 'bits_per_byte') };
  if (size.words === undefined && size.bytes === undefined) throw refusalError([task], OWN_JUDGE);
  return { text: document.toWellFormed(), row: index + 1, size };
}
