import { h, type ComponentChild } from 'preact';
import { InputError, readSummary, type CompareOptions, type Summary } from '../client/index.js';
import { DEFAULT_ERROR_RATE, DEFAULT_MAX_DROP } from '../lib/comparison/comparison.js';
import { distinct } from '../lib/lists.js';
import { runAddress } from './addresses.js';
import { comparisonView } from './comparison-view.js';
import { alerts, type View } from './layout.js';
import { judgedNight, nightView } from './night-page.js';
import type { Reader } from './reader.js';

type Rules = Required<Pick<CompareOptions, 'maxDrop' | 'errorRate'>> & Pick<CompareOptions, 'pairs'>;

export async function comparePage(reader: Reader, query: URLSearchParams): Promise<View> {
  const [base, run] = await chosenRuns(reader, query);
  const judged = await judgedNight(reader, run.run);
  const given = (key: string): string | undefined => query.get(key)?.trim() || undefined;
  const [baseModel, model] = [given('baseModel'), given('model')];
  // A night is held to its schedule's limits here too, so that it has one verdict.
  const rules: Rules = {
    maxDrop: Number(given('maxDrop') ?? judged?.comparison.maxDrop ?? DEFAULT_MAX_DROP),
    errorRate: Number(given('errorRate') ?? judged?.comparison.errorRate ?? DEFAULT_ERROR_RATE),
    pairs: baseModel && model ? [[baseModel, model]] : undefined,
  };
  const form = [h('h2', null, 'Compare them otherwise'), rulesForm(base, run, rules)];
  if (judged?.comparison.base === base.run && !['maxDrop', 'errorRate', 'baseModel', 'model'].some(given)) {
    const view = nightView(judged);
    return { ...view, body: [...view.body, form] };
  }
  const comparison = await reader
    .comparison(base.run, run.run, rules, [base.cells, run.cells])
    .catch((error: unknown) => {
      if (error instanceof InputError) return error;
      throw error;
    });
  const problems = [
    Boolean(baseModel) !== Boolean(model) &&
      'A pair needs a model of each run, so they are paired by their names.',
    // The form takes the place of the advice to type --pair.
    comparison instanceof Error && comparison.message.replace(/Name each pair.*/s, 'Choose a pair below.'),
  ];
  return {
    title: `${run.run} against ${base.run}`,
    trail: [base, run].map((own) => [own.run, runAddress(own.run)]),
    body: [
      alerts(problems.filter((problem) => problem !== false)),
      !(comparison instanceof Error) && comparisonView(comparison),
      form,
    ],
  };
}

/** Of two that are ticked, the older is the base. */
async function chosenRuns(reader: Reader, query: URLSearchParams): Promise<Summary[]> {
  const isNamed = query.has('base') || query.has('run');
  const names = (isNamed ? [query.get('base'), query.get('run')] : query.getAll('runs')).map(
    (name) => name?.trim() ?? '',
  );
  if (names.length !== 2 || names.includes(''))
    throw new InputError(
      isNamed ? 'Name both the base and the run.' : 'Tick two runs in the list of runs, to compare them.',
    );
  const summaries = await Promise.all(names.map((name) => readSummary(name, reader.options)));
  return isNamed ? summaries : summaries.sort((a, b) => a.createdAt.localeCompare(b.createdAt));
}

function rulesForm(base: Summary, run: Summary, { maxDrop, errorRate, pairs }: Rules): ComponentChild {
  const [baseModels, models] = [base, run].map(({ results }) => distinct(results.map(({ model }) => model)));
  const fraction = (title: string, name: string, value: number) =>
    h('label', null, `${title} `, h('input', { name, value: String(value), size: 5, inputmode: 'decimal' }));
  const choice = (title: string, name: string, all: string[], chosen?: string) => {
    const options = all.map((value) => h('option', { value, selected: value === chosen }, value));
    return h(
      'label',
      null,
      `${title} `,
      h('select', { name }, h('option', { value: '' }, 'By name'), options),
    );
  };
  return h(
    'form',
    { action: '/compare' },
    h('input', { type: 'hidden', name: 'base', value: base.run }),
    h('input', { type: 'hidden', name: 'run', value: run.run }),
    fraction('Largest drop', 'maxDrop', maxDrop),
    fraction('Error rate', 'errorRate', errorRate),
    Math.max(baseModels.length, models.length) > 1 && [
      choice('The base’s model', 'baseModel', baseModels, pairs?.[0][0]),
      choice('The run’s model', 'model', models, pairs?.[0][1]),
    ],
    h('button', null, 'Compare'),
  );
}
