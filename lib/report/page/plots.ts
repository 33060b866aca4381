import { h, type ComponentChild } from 'preact';
import { hasPerplexity } from '../../analysis/results.js';
import { groupBy } from '../../lists.js';
import type { TaskResult } from '../../summary/summary.js';
import { counted, withMinusSigns } from '../../wording.js';
import { acrossPrompts } from '../content/across-prompts.js';
import { scatterAxes, scatterFigure, type Against } from '../figures/scatter.js';
import { correlationCell, METHODS } from '../tables/columns.js';
import { noPerplexityNote } from '../tables/correlations.js';
import { promptsId } from './sections.js';
import { sentenceView } from './user-text.js';
import { figureGrid, figureView, type Report, type Section } from './views.js';

export function plotsSection({ summary }: Report): Section {
  const { results } = acrossPrompts(summary);
  const card = (result: TaskResult) =>
    h(
      'figure',
      null,
      scatterAxes(result).map((against) => plot(result, against, results.indexOf(result))),
    );
  const models = groupBy(results.filter(hasPerplexity), (result) => result.model);
  const body = models.map((own) => {
    // A translation task shows French, as in the paper, and any other task its first seed. The rest are folded away.
    const shown = groupBy(own, (result) => result.task).map(
      (languages) => languages.find((result) => result.language === 'fra') ?? languages[0],
    );
    const folded = own.filter((result) => !shown.includes(result));
    return [
      models.length > 1 && h('h3', null, sentenceView(own[0].model)),
      figureGrid(shown.map(card)),
      folded.length > 0 &&
        h(
          'details',
          null,
          h('summary', null, counted(folded.length, 'more result')),
          figureGrid(folded.map(card)),
        ),
    ];
  });
  return {
    id: 'plots',
    title: 'Plots',
    lead:
      'Each dot is a prompt: point at it, or tap it, to read it. ' +
      (results.some((result) => result.labelledExamples > 0)
        ? 'Where the hypothesis holds, the dots fall from left to right.'
        : 'Without labels, there is only length to set against perplexity.') +
      noPerplexityNote(results)
        .map((note) => ` ${note}`)
        .join(''),
    body: results.some((result) => scatterAxes(result).length > 1) ? [measureSwitch(), ...body] : body,
  };
}

/** The score comes first, since the headline rests on it. */
function measureSwitch(): ComponentChild {
  const choice = (measure: string, checked: boolean) =>
    h(
      'label',
      null,
      h('input', { type: 'radio', name: 'measure', id: `by-${measure}`, checked }),
      ` ${measure}`,
    );
  return h('p', { class: 'switch' }, 'Plot', choice('accuracy', false), choice('score', true));
}

function plot(result: TaskResult, against: Against, index: number): ComponentChild {
  const coefficients = against === 'tokens' ? result.perplexityAgainstLength : result.correlations[against];
  const correlations = METHODS.flatMap(([method, name]) =>
    coefficients?.[method].r == null
      ? []
      : `${name} ${correlationCell(coefficients[method], result.bonferroni).text}`,
  );
  return h(
    'div',
    { class: scatterAxes(result).length > 1 || against !== 'accuracy' ? against : undefined },
    figureView(scatterFigure(result, against)),
    h(
      'figcaption',
      null,
      withMinusSigns(correlations.join(' · ')),
      h('br', null),
      h('a', { href: '#prompts', 'data-pool': promptsId(index) }, counted(result.prompts.length, 'prompt')),
      result.warnings.length > 0 && [
        ' · ',
        h('a', { href: '#warnings', class: 'flag' }, counted(result.warnings.length, 'warning')),
      ],
    ),
  );
}
