import { h, type ComponentChild } from 'preact';
import { hasPerplexity, taskName } from '../../analysis/results.js';
import { SELECTED_PROMPTS } from '../../analysis/spell.js';
import type { TaskResult } from '../../summary/summary.js';
import { counted } from '../../wording.js';
import { acrossPrompts } from '../content/across-prompts.js';
import { bySizeFigure } from '../figures/by-size.js';
import { byTaskFigure } from '../figures/by-task.js';
import { isPapersTask } from '../paper/numbers.js';
import { noPerplexityNote } from '../tables/correlations.js';
import { promptsTable } from '../tables/prompts.js';
import { SHADES } from '../tables/table.js';
import { sortableTableView } from './table-view.js';
import { sentenceView } from './user-text.js';
import { foldedTables, shownFigures, shownTables, type Report, type Section } from './views.js';

const SPELL_TABLES = ['spell', 'spell-pool', 'spell-score'];
/** The generators of the built-in pools' paraphrases, which no meta-prompt made. */
const WRITTEN = ['paper', 'model-written', undefined];

/** A longer list of warnings starts closed. */
const MOST_WARNINGS_SHOWN = 6;

export function findingSection(report: Report): Section {
  const pools = acrossPrompts(report.summary);
  const tested = pools.results.filter(({ test }) => test);
  return {
    id: 'finding',
    title: 'The finding',
    lead: 'The hypothesis: the more familiar a prompt is to a model, that is, the lower its perplexity, the better it works.',
    body:
      tested.length > 0
        ? [
            ...shownTables(report, 'effects'),
            ...shownFigures([bySizeFigure(pools), byTaskFigure(pools)]),
            ...foldedTables(report, 'tests'),
          ]
        : [],
  };
}

export function correlationsSection(report: Report): Section {
  const tables = shownTables(report, 'correlations', 'translation');
  const legend = h(
    'p',
    { class: 'shades' },
    Object.entries(SHADES).map(([shade, range]) => h('span', { class: shade }, range)),
  );
  return {
    id: 'correlations',
    title: 'Correlations',
    lead:
      'Blue cells agree with the hypothesis and orange cells disagree. A prompt’s score is the mean log-probability of the right label. ' +
      'The stars are the paper’s test, which takes the prompts for independent and their means for exact, so it is too confident.',
    body:
      tables.length > 0
        ? [legend, ...tables, ...foldedTables(report, 'significance', 'length', 'quotation', 'noisy')]
        : [],
  };
}

export function spellSection(report: Report): Section {
  const { results } = acrossPrompts(report.summary);
  // The paper's comparison where the run has seeds and accuracies, else the nearest to it.
  const [first, ...rest] = SPELL_TABLES.filter((id) => report.tables.some((table) => table.id === id));
  return {
    id: 'spell',
    title: 'SPELL',
    lead: [
      'SPELL chooses the three prompts of lowest perplexity, and needs no label to do so. Here the labels show what that choice is worth.',
      ...noPerplexityNote(results),
    ].join(' '),
    body: results.some(({ prompts }) => prompts.length > SELECTED_PROMPTS)
      ? [...shownTables(report, first, 'spell-average'), ...foldedTables(report, ...rest)]
      : [],
  };
}

export function selectorsSection(report: Report): Section {
  const compared = report.summary.results.filter((result) => result.selectors).length;
  return {
    id: 'other-selectors',
    title: 'Selectors',
    lead: [
      'Perplexity is one way to choose a prompt without labels. The others, and the calibrations, are those that Yang et al. compare (arXiv 2305.14877).',
      ...noPerplexityNote(acrossPrompts(report.summary).results),
    ].join(' '),
    body: (compared > 1 ? foldedTables : shownTables)(report, 'selectors'),
  };
}

/** The element that holds the prompts of the result at this index among those of several prompts. */
export function promptsId(index: number): string {
  return `pool-${index}`;
}

export function promptsSection(report: Report): Section {
  const { results } = acrossPrompts(report.summary);
  const tables = results.map((result, index) =>
    h(
      'div',
      { class: 'pool', id: promptsId(index), role: 'region', 'aria-label': promptsName(result) },
      sortableTableView(promptsTable(result)),
    ),
  );
  return {
    id: 'prompts',
    title: 'Prompts',
    lead:
      `Every prompt, from the lowest perplexity up${results.every(hasPerplexity) ? '' : ', or in its pool’s order where there is none'}. ` +
      'A click on a heading sorts by it.' +
      (results.some(({ poolSizes }) => poolSizes.length > 0)
        ? ' Step 0 is a seed, 1 a paraphrase and 2 a backtranslation.'
        : ''),
    body: [
      ...(results.length > 1 ? [chooser(results)] : []),
      ...tables,
      ...foldedTables(report, 'lowest', 'highest', 'seeds', 'language-overlap', 'model-overlap'),
    ],
  };
}

function chooser(results: TaskResult[]): ComponentChild {
  const options = results.map((result, index) =>
    h('option', { value: promptsId(index) }, promptsName(result)),
  );
  return h(
    'p',
    null,
    h('select', { id: 'pool-choice', autocomplete: 'off', 'aria-label': 'Task and model' }, options),
  );
}

function promptsName(result: TaskResult): string {
  return `${taskName(result)} · ${result.model}`;
}

export function warningsSection(report: Report): Section {
  const warned = report.summary.results.filter((result) => result.warnings.length > 0);
  const items = warned.map((result) =>
    h(
      'li',
      null,
      h('b', null, sentenceView(`${taskName(result)}, ${result.model}. `)),
      sentenceView(result.warnings.join(' ')),
    ),
  );
  const list = h(
    'details',
    { open: warned.length <= MOST_WARNINGS_SHOWN },
    h('summary', { class: 'flag' }, `Warnings on ${counted(warned.length, 'result')}`),
    h('ul', null, items),
  );
  const baselines = shownTables(report, 'baselines');
  return {
    id: 'warnings',
    title: baselines.length > 0 ? 'Baselines and warnings' : 'Warnings',
    lead:
      baselines.length > 0
        ? 'A number says little where the model cannot do the task, or gives one answer whatever the input.'
        : '',
    body: [...baselines, ...(warned.length > 0 ? [list] : [])],
  };
}

export function paperSection(report: Report): Section {
  return {
    id: 'comparison',
    title: 'Beside the paper',
    lead: 'The paper’s models have 1.3 to 176 billion parameters, and its prompt pools are not these. Compare directions and sizes, not digits.',
    body: [...shownTables(report, 'paper-correlations'), ...foldedTables(report, 'paper-prompts')],
  };
}

export function setupSection(report: Report): Section {
  const { results } = acrossPrompts(report.summary);
  const replicates = results.some(isPapersTask);
  const prompts = results.flatMap((result) => result.prompts);
  const ofPools = [
    ...(prompts.some(({ step }) => step) ? ['pools'] : []),
    ...(prompts.some(({ step, generator }) => step === 1 && !WRITTEN.includes(generator))
      ? ['meta-prompts']
      : []),
  ];
  return {
    id: 'setup',
    title: 'Set-up',
    lead: replicates ? 'What was run, and how it differs from the paper.' : 'What was run.',
    body: [
      ...(replicates ? shownTables(report, 'differences') : []),
      ...foldedTables(report, 'models', ...ofPools, 'only-prompts', 'labels', 'data', 'provenance'),
    ],
  };
}
