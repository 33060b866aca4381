import * as Plot from '@observablehq/plot';
import {
  describeAnswers,
  hasPerplexity,
  taskName,
  type Measure,
  type PromptResult,
} from '../../analysis/results.js';
import { isPresent } from '../../lists.js';
import type { TaskResult } from '../../summary/summary.js';
import { fixed, percent } from '../../wording.js';
import { axis, COLOURS, draw, logTicks, xmlSafe, type Figure, type LegendEntry } from './draw.js';

/** What stands on the vertical axis. Without labels there is only the prompts' length to show. */
export type Against = Measure | 'tokens';

const AXES: Record<Against, string> = {
  accuracy: 'Accuracy (%)',
  score: 'Score of the right label',
  tokens: 'Length in tokens',
};

export function scatterAxes({ kind, labelledExamples, prompts }: TaskResult): Against[] {
  if (!hasPerplexity({ prompts })) return [];
  if (labelledExamples === 0) return ['tokens'];
  return kind === 'word' ? ['score'] : ['accuracy', 'score'];
}

/** The paper's Figures 1 and 2: a dot for each prompt. */
export function scatterFigure(result: TaskResult, against: Against): Figure {
  const { prompts } = result;
  const perplexities = prompts.map((prompt) => prompt.perplexity).filter(isPresent);
  const domain = [Math.min(...perplexities), Math.max(...perplexities)];
  const position = { x: 'perplexity', y: against };
  const seeds = prompts.filter((prompt) => prompt.step === 0);
  const marked: LegendEntry[] = [{ symbol: '○', text: 'SPELL’s choice', colour: COLOURS.ink }];
  if (seeds.length > 0) marked.push({ symbol: '•', text: 'seed', colour: COLOURS.ink });
  const quotation = [
    { symbol: '●', text: 'with quotation marks', colour: COLOURS.blue },
    { symbol: '●', text: 'without', colour: COLOURS.amber },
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
    legend: result.kind === 'word' ? [marked, quotation] : [marked],
    height: result.kind === 'word' ? 253 : 270,
    options: {
      inset: 10,
      x: {
        ...axis('Perplexity (log scale)'),
        type: 'log',
        ticks: logTicks(domain[0], domain[1]),
        tickFormat: (tick: number) =>
          tick.toLocaleString('en', { notation: tick < 1e5 ? 'standard' : 'compact' }),
      },
      y: { ...axis(AXES[against]), percent: against === 'accuracy', ticks: 5 },
      marks: [
        Plot.frame({ stroke: '#d5dae1' }),
        Plot.dot(prompts, {
          ...position,
          r: 4,
          fill: (prompt: PromptResult) => (prompt.quoted === false ? COLOURS.amber : COLOURS.blue),
          fillOpacity: 0.6,
          title: describePrompt,
        }),
        Plot.dot(seeds, { ...position, r: 1.8, fill: COLOURS.ink, pointerEvents: 'none' }),
        Plot.dot(
          result.spell.selected.map((index) => prompts[index]),
          { ...position, r: 6.5, stroke: COLOURS.ink, strokeWidth: 1.1, pointerEvents: 'none' },
        ),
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
