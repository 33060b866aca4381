import { hasAccuracy, type TaskKind } from '../config/types.js';
import { isPresent } from '../lists.js';
import {
  byMethod,
  correlate,
  correlateHoldingFixed,
  correlateWithInterval,
  notDefined,
  type Column,
  type Method,
} from './correlation.js';
import {
  hasPerplexity,
  type Correlation,
  type Correlations,
  type Measure,
  type PromptResult,
  type Subset,
  type TaskAnalysis,
} from './results.js';

type PromptCorrelations = Pick<
  TaskAnalysis,
  'correlations' | 'perplexityAgainstLength' | 'correlationsAtFixedLength' | 'byQuotation' | 'withoutNoisy'
>;

type Statistic = (method: Method, perplexity: Column, other: Column) => Correlation;

/** Every correlation across the prompts of one result. */
export function promptCorrelations(kind: TaskKind, prompts: PromptResult[]): PromptCorrelations {
  const length = { name: 'length', values: prompts.map((prompt) => prompt.tokens) };
  const ifMeasured = (statistic: Statistic): Statistic =>
    hasPerplexity({ prompts }) ? statistic : () => notDefined('the model gives no perplexity');
  const plain = ifMeasured(correlate);
  const part = (belongs: (prompt: PromptResult) => boolean | undefined): Subset => {
    const members = prompts.filter(belongs);
    return { prompts: members.length, correlations: againstMeasures(kind, members, plain) };
  };
  return {
    correlations: againstMeasures(kind, prompts, ifMeasured(correlateWithInterval)),
    perplexityAgainstLength: byMethod((method) => plain(method, column(prompts, 'perplexity'), length)),
    correlationsAtFixedLength: againstMeasures(
      kind,
      prompts,
      ifMeasured((method, x, y) => correlateHoldingFixed(method, x, y, length)),
    ),
    byQuotation:
      kind === 'word'
        ? { quoted: part((prompt) => prompt.quoted), unquoted: part((prompt) => !prompt.quoted) }
        : null,
    withoutNoisy: prompts.some((prompt) => prompt.noisy) ? part((prompt) => !prompt.noisy) : null,
  };
}

function againstMeasures(kind: TaskKind, prompts: PromptResult[], statistic: Statistic): Correlations {
  const against = (measure: Measure) =>
    byMethod((method) =>
      prompts.some((prompt) => prompt[measure] === null)
        ? notDefined('no labelled row')
        : statistic(method, column(prompts, 'perplexity'), column(prompts, measure)),
    );
  return { score: against('score'), accuracy: hasAccuracy(kind) ? against('accuracy') : null };
}

function column(prompts: PromptResult[], name: Measure | 'perplexity'): Column {
  return { name, values: prompts.map((prompt) => prompt[name]).filter(isPresent) };
}
