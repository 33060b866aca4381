import { h, type ComponentChild } from 'preact';
import { hasPerplexity, taskName } from '../../analysis/results.js';
import { checkpointOf } from '../../analysis/training.js';
import type { TaskResult } from '../../summary/summary.js';
import { counted } from '../../wording.js';
import { bySizeFigure, byTaskFigure } from '../figures/correlations.js';
import { spreadFigures } from '../figures/spread.js';
import { trainingFigures } from '../figures/training.js';
import { isPapersTask } from '../paper/numbers.js';
import { noPerplexityNote } from '../tables/correlations.js';
import { promptsTable } from '../tables/prompts.js';
import type { Shade } from '../tables/table.js';
import { sortableTableView } from './table-view.js';
import { figureGrid, figureView, foldedTables, shownTables, type Report, type Section } from './views.js';

const SHADES: Record<Shade, string> = {
  'strong-negative': 'below −0.2',
  'weak-negative': '−0.2 to 0',
  'weak-positive': '0 to 0.2',
  'strong-positive': 'above 0.2',
};

const SPELL_TABLES = ['spell', 'spell-pool', 'spell-score'];

/** A longer list of warnings starts closed. */
const MOST_WARNINGS_SHOWN = 6;
/** So does a longer table of pairs of models, which a series soon gives. */
const MOST_WINS_SHOWN = 40;

export function trainingSection(report: Report): Section {
  const figures = trainingFigures(report.summary.results.map(checkpointOf)).map((figure) =>
    h('figure', null, figureView(figure)),
  );
  return {
    id: 'training',
    title: 'Training',
    lead: 'Each dot is a checkpoint. One whose step is not known, such as the revision main, stands apart on the right.',
    body: [...(figures.length > 0 ? [figureGrid(figures, true)] : []), ...foldedTables(report, 'training')],
  };
}

export function benchmarkSection(report: Report): Section {
  const figures = spreadFigures(report.summary).map((figure) => h('figure', null, figureView(figure)));
  const isLong = (report.summary.modelWins?.length ?? 0) > MOST_WINS_SHOWN;
  return {
    id: 'accuracy',
    title: 'Accuracy',
    lead: 'One prompt’s accuracy can be far from another’s. A difference between models that holds under only some prompts says little.',
    body: [
      ...shownTables(report, 'benchmark', 'seed-spread'),
      ...(isLong ? foldedTables : shownTables)(report, 'wins'),
      ...(figures.length > 0 ? [figureGrid(figures)] : []),
    ],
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
      'The hypothesis: the more familiar a prompt is to a model, that is, the lower its perplexity, the better it works. ' +
      'Blue cells agree with it and orange cells disagree. A prompt’s score is the mean log-probability of the right label.',
    body:
      tables.length > 0
        ? [legend, ...tables, ...foldedTables(report, 'significance', 'length', 'quotation', 'noisy')]
        : [],
  };
}

export function spellSection(report: Report): Section {
  // The paper's comparison where the run has seeds and accuracies, else the nearest to it.
  const [first, ...rest] = SPELL_TABLES.filter((id) => report.tables.some((table) => table.id === id));
  return {
    id: 'spell',
    title: 'SPELL',
    lead: [
      'SPELL chooses the three prompts of lowest perplexity, and needs no label to do so. Here the labels show what that choice is worth.',
      ...noPerplexityNote(report.summary.results),
    ].join(' '),
    body: [...shownTables(report, first, 'spell-average'), ...foldedTables(report, ...rest)],
  };
}

export function selectorsSection(report: Report): Section {
  const compared = report.summary.results.filter((result) => result.selectors).length;
  return {
    id: 'other-selectors',
    title: 'Selectors',
    lead: [
      'Perplexity is one way to choose a prompt without labels. The others, and the calibrations, are those that Yang et al. compare (arXiv 2305.14877).',
      ...noPerplexityNote(report.summary.results),
    ].join(' '),
    body: (compared > 1 ? foldedTables : shownTables)(report, 'selectors'),
  };
}

/** The element that holds the prompts of the result at this index in the summary. */
export function promptsId(index: number): string {
  return `pool-${index}`;
}

export function promptsSection(report: Report): Section {
  const { results } = report.summary;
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
  return h('p', null, h('select', { id: 'pool-choice', 'aria-label': 'Task and model' }, options));
}

function promptsName(result: TaskResult): string {
  return `${taskName(result)} · ${result.model}`;
}

export function warningsSection(report: Report): Section {
  const warned = report.summary.results.filter((result) => result.warnings.length > 0);
  const items = warned.map((result) =>
    h('li', null, h('b', null, `${taskName(result)}, ${result.model}. `), result.warnings.join(' ')),
  );
  const list = h(
    'details',
    { open: warned.length <= MOST_WARNINGS_SHOWN },
    h('summary', { class: 'flag' }, `Warnings on ${counted(warned.length, 'result')}`),
    h('ul', null, items),
  );
  return {
    id: 'warnings',
    title: 'Baselines and warnings',
    lead: 'A correlation says little where the model cannot do the task, or gives one answer whatever the input.',
    body: [...shownTables(report, 'baselines'), ...(warned.length > 0 ? [list] : [])],
  };
}

export function paperSection(report: Report): Section {
  const figures = [byTaskFigure(report.summary), bySizeFigure(report.summary)]
    .filter((figure) => figure !== null)
    .map((figure) => h('figure', null, figureView(figure)));
  const shared = report.tables.some((table) => table.id === 'paper-correlations');
  return {
    id: 'comparison',
    title: shared ? 'Beside the paper' : 'Across tasks and models',
    lead: shared
      ? 'The paper’s models have 1.3 to 176 billion parameters, and its prompt pools are not these. Compare directions and sizes, not digits.'
      : 'Negative correlations agree with the hypothesis.',
    body: [
      ...(figures.length > 0 ? [figureGrid(figures)] : []),
      ...shownTables(report, 'paper-correlations'),
      ...foldedTables(report, 'paper-prompts'),
    ],
  };
}

export function setupSection(report: Report): Section {
  const { results } = report.summary;
  const replicates = results.some(isPapersTask);
  const grown = results.some(({ poolSizes }) => poolSizes.length > 0);
  return {
    id: 'setup',
    title: 'Set-up',
    lead: replicates ? 'What was run, and how it differs from the paper.' : 'What was run.',
    body: [
      ...(replicates ? shownTables(report, 'differences') : []),
      ...foldedTables(report, 'models', ...(grown ? ['pools', 'meta-prompts'] : []), 'labels', 'data'),
    ],
  };
}
