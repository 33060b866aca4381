import * as Plot from '@observablehq/plot';
import {
  describeAnswers,
  hasPerplexity,
  scoresCompare,
  taskName,
  type Measure,
  type PromptResult,
} from '../../analysis/results.js';
import { SELECTED_PROMPTS } from '../../analysis/spell.js';
import { isPresent } from '../../lists.js';
import type { TaskResult } from '../../summary/summary.js';
import { counted, fixed, percent, withMinusSigns } from '../../wording.js';
import { axis, COLOURS, draw, logTicks, plainTick, xmlSafe, type Figure, type LegendEntry } from './draw.js';

/** What stands on the vertical axis. Without labels there is only the prompts' length to show. */
export type Against = Measure | 'tokens';

const AXES: Record<Against, string> = {
  accuracy: 'Accuracy (%)',
  score: 'Log-probability of the right label (nats)',
  tokens: 'Length in tokens',
};

export function scatterAxes({ averageAccuracy, labelledExamples, prompts }: TaskResult): Against[] {
  if (!hasPerplexity({ prompts }) || prompts.length < 2) return [];
  if (labelledExamples === 0) return ['tokens'];
  if (averageAccuracy === null) return ['score'];
  return scoresCompare({ prompts }) ? ['accuracy', 'score'] : ['accuracy'];
}

/** The paper's Figures 1 and 2: a dot for each prompt. */
export function scatterFigure(result: TaskResult, against: Against): Figure {
  const { prompts } = result;
  const perplexities = prompts.map((prompt) => prompt.perplexity).filter(isPresent);
  const domain = [Math.min(...perplexities), Math.max(...perplexities)];
  const position = { x: 'perplexity', y: against };
  const seeds = prompts.filter((prompt) => prompt.step === 0);
  const selected =
    prompts.length > SELECTED_PROMPTS ? result.spell.selected.map((index) => prompts[index]) : [];
  const { r = null } =
    (against === 'tokens' ? result.perplexityAgainstLength : result.correlations[against])?.spearman ?? {};
  const counts = `n = ${counted(prompts.length, 'prompt')}, ${counted(against === 'tokens' ? result.examples : result.labelledExamples, 'example')}`;
  const figures = withMinusSigns(r === null ? counts : `Spearman r = ${fixed(r, 2)}, ${counts}`);
  const marked: (LegendEntry | false)[] = [
    result.kind === 'word' && { symbol: '●', text: 'quoted', colour: COLOURS.blue },
    result.kind === 'word' && { symbol: '●', text: 'unquoted', colour: COLOURS.amber },
    seeds.length > 0 && { symbol: '•', text: 'seed', colour: COLOURS.ink },
    selected.length > 0 && { symbol: '○', text: 'SPELL’s choice', colour: COLOURS.ink },
  ];
  return draw({
    id: [
      result.model,
      result.task,
      result.language,
      result.seed !== undefined && `seed-${result.seed}`,
      against,
    ]
      .filter(Boolean)
      .join('-'),
    title: `${taskName(result)}, ${against === 'tokens' ? 'length' : against}`,
    subtitle: result.model,
    legend: [[{ symbol: '', text: figures, colour: COLOURS.ink }], marked.filter((entry) => entry !== false)],
    height: 296,
    options: {
      inset: 10,
      x: {
        ...axis('Perplexity (log scale)'),
        type: 'log',
        ticks: logTicks(domain[0], domain[1]),
        tickFormat: (tick: number) =>
          tick.toLocaleString('en', {
            notation: tick < 1e5 ? 'standard' : 'compact',
            maximumSignificantDigits: 6,
          }),
      },
      y: { ...axis(AXES[against]), percent: against === 'accuracy', ticks: 5, tickFormat: plainTick },
      marks: [
        Plot.frame({ stroke: COLOURS.line }),
        Plot.dot(prompts, {
          ...position,
          r: 4,
          fill: (prompt: PromptResult) => (prompt.quoted === false ? COLOURS.amber : COLOURS.blue),
          fillOpacity: 0.65,
          stroke: '#fff',
          strokeWidth: 0.5,
          title: describePrompt,
        }),
        Plot.dot(seeds, { ...position, r: 1.6, fill: COLOURS.ink, pointerEvents: 'none' }),
        Plot.dot(selected, {
          ...position,
          r: 6.5,
          stroke: COLOURS.ink,
          strokeWidth: 1.1,
          pointerEvents: 'none',
        }),
      ],
    },
  });
}

export function describePrompt(result: PromptResult): string {
  const { prompt, perplexity, score, accuracy } = result;
  const answers = describeAnswers(result);
  const values = [
    answers && `answers ${answers}`,
    perplexity !== null && `perplexity ${fixed(perplexity, 2)}`,
    score !== null && `score ${fixed(score, 2)}`,
    accuracy !== null && `accuracy ${percent(accuracy)}%`,
  ];
  return xmlSafe(`${prompt}\n${values.filter(Boolean).join(', ')}`);
}
