import { hasAccuracy, modelName, type Prompt } from '../config/types.js';
import { isRight } from '../datasets/sample.js';
import { PermanentError } from '../errors.js';
import { distinct, highest, isPresent, lowest } from '../lists.js';
import { cellPrompt, hasClasses, type CellPrompt } from '../prompts/cell-prompt.js';
import type { Frame } from '../prompts/frame.js';
import { render } from '../prompts/render.js';
import { defaultSeparator } from '../prompts/separator.js';
import { describeLimit } from '../scoring/cuts.js';
import { roundingWarnings } from '../scoring/rounding.js';
import { listed } from '../wording.js';
import { accuracyIntervals } from './benchmark.js';
import { classBalance, labelCounts, macroF1 } from './classes.js';
import { cellValues, classesOf, meanAt, type CellValues, type MeasuredTask } from './measured-task.js';
import { measureMetrics, type Values } from './metrics.js';
import { promptCorrelations } from './prompt-correlations.js';
import { hasPerplexity, type AnalysedTask, type PromptResult, type TaskAnalysis } from './results.js';
import { metricsOf } from './row-metrics.js';
import { analyseSpell } from './spell.js';
import { bestHalfMean, meanOfPresent, spreadOf } from './statistics.js';

const LISTED_PROMPTS = 5;
const NO_CLASSES = {
  majorityBaseline: null,
  commonestPrediction: null,
  collapsedPrompts: null,
  collapsed: false,
};

export function analyseTask(measured: MeasuredTask): AnalysedTask {
  const { model, kind, frame, sample, grid, harness } = measured;
  const cells = cellValues(measured);
  const { prompts: promptValues, draws, ...metrics } = measureMetrics(measured, cells);
  const prompts = promptResults(measured, cells, promptValues);
  const perplexities = prompts.map((prompt) => prompt.perplexity).filter(isPresent);
  const accuracies = prompts.map((prompt) => prompt.accuracy).filter(isPresent);
  const { spell, gainDraws } = analyseSpell(prompts, cells);
  const classed = prompts.filter((prompt) => hasClasses(kind, prompt));
  const labels = classed.length > 0 ? classesOf(measured) : [];
  const result = {
    model: modelName(model),
    modelId: model.name && model.id,
    series: model.series,
    trainingStep: model.trainingStep,
    task: measured.task,
    language: measured.language,
    seed: measured.seed,
    sampleSeed: measured.sampleSeed,
    builtIn: measured.builtIn,
    lmEval: harness && { task: harness.task, version: harness.version, leftOut: harness.leftOut },
    shots: harness?.shots || frame.demonstrations?.length,
    kind,
    revision: model.revision,
    dtype: model.dtype,
    rounding: grid.rounding,
    parameters: model.parameters,
    source: sample.source,
    labels,
    template: frame.template,
    separator: frame.separator,
    maxInputTokens: frame.maxInputTokens,
    examples: grid.examples,
    labelledExamples: cells.labelled.length,
    availableRows: sample.available,
    skippedRows: sample.skipped,
    truncatedInputs: flaggedGroups(grid.inputTruncated, grid.prompts),
    mergedCells: flaggedGroups(grid.labelMerged, grid.labels),
    garbledCells: flaggedGroups(grid.answerGarbled, 1) || undefined,
    ...metrics,
    prompts,
    ...promptCorrelations(kind, prompts),
    averageAccuracy: meanOfPresent(accuracies),
    bestHalfAccuracy: accuracies.length > 0 ? bestHalfMean(accuracies) : null,
    accuracySpread: accuracies.length > 0 ? spreadOf(accuracies) : null,
    accuracyIntervals: accuracies.length > 0 ? accuracyIntervals(cells) : null,
    averageMacroF1: meanOfPresent(prompts.map((prompt) => prompt.macroF1)),
    ...(labels.length === 0 ? NO_CLASSES : classBalance({ labels, rows: sample.rows }, classed)),
    poolSizes: poolSizes(measured.prompts),
    rankings: {
      lowestPerplexity: lowest(perplexities, LISTED_PROMPTS),
      highestPerplexity: highest(perplexities, LISTED_PROMPTS),
      highestPerplexityTenth: highest(perplexities, Math.ceil(prompts.length / 10)),
    },
    spell,
  };
  return {
    result: { ...result, warnings: [...metricWarnings(result, measured), ...warningsFor(result, frame)] },
    gainDraws,
    draws,
  };
}

/** How many of the consecutive groups of `length` flags have one set. */
function flaggedGroups(flags: Uint8Array, length: number): number {
  let groups = 0;
  for (let at = flags.indexOf(1); at >= 0; at = flags.indexOf(1, at - (at % length) + length)) groups++;
  return groups;
}

function poolSizes(prompts: Prompt[]): TaskAnalysis['poolSizes'] {
  const steps = prompts.map((prompt) => prompt.step).filter(isPresent);
  return distinct(steps)
    .sort((a, b) => a - b)
    .map((step) => ({ step, prompts: steps.filter((other) => other <= step).length }));
}

/** Each prompt's means over the examples. */
function promptResults(measured: MeasuredTask, values: CellValues, metrics: Values[]): PromptResult[] {
  const { grid, sample, frame } = measured;
  const rows = values.labelled.concat(values.unlabelled);
  const onLabelled = (column: Float64Array) =>
    values.labelled.length > 0 ? meanAt(column, values.labelled) : null;

  return measured.prompts.map((prompt, index) => {
    const { text, ...origin } = prompt;
    const cells = values.prompts[index];
    const { acc, acc_norm, bitsPerByte } = metrics.at(index) ?? {};
    const result: PromptResult = {
      prompt: text,
      perplexity: measured.model.noPerplexity ? null : meanAt(cells.perplexity, rows),
      score: onLabelled(cells.score),
      accuracy: null,
      macroF1: null,
      bitsPerByte: Number.isFinite(bitsPerByte) ? bitsPerByte : undefined,
      tokens: meanAt(cells.tokens, rows),
      ...origin,
    };
    if (!Number.isFinite((result.perplexity ?? 0) + (result.score ?? 0))) {
      throw new PermanentError(
        `${modelName(measured.model)} has no finite perplexity or score for the prompt "${text}" of ${measured.task}. ` +
          'Score it with dtype: float32.',
      );
    }
    if (measured.kind === 'word') return { ...result, quoted: isQuoted(frame, cellPrompt(prompt)) };
    if (grid.labels === 0 || !hasAccuracy(measured.kind)) return result;
    result.accuracy = acc ?? null;
    if (measured.kind === 'choice') result.accuracyNorm = acc_norm ?? null;
    if (!hasClasses(measured.kind, prompt)) return result;
    const predicted = [...cells.prediction];
    return {
      ...result,
      macroF1: macroF1(
        sample.rows.map((row, at) => (isRight(row, predicted[at]) ? predicted[at] : row.gold)),
        predicted,
        grid.labels,
      ),
      predictions: labelCounts(predicted, grid.labels),
    };
  });
}

/** Whether the label directly follows an opening quotation mark. */
function isQuoted(frame: Frame, prompt: CellPrompt): boolean {
  const beforeLabel = render(frame, prompt, { input: 'word' }).context + (frame.separator ?? '');
  return /[“‘«"']$/u.test(beforeLabel) && defaultSeparator(beforeLabel) === '';
}

/** Says which of a task's metrics the result lacks, and why. */
function metricWarnings(
  { metrics, labelledExamples }: Omit<TaskAnalysis, 'warnings'>,
  measured: MeasuredTask,
): string[] {
  const { leftOut = [] } = measured.harness ?? {};
  const lacking =
    labelledExamples === 0 ? [] : metricsOf(measured).filter((name) => metrics?.[name] === undefined);
  const reasons: Partial<Record<string, string>> = {
    acc: "the server doesn't say which token is the model's top one",
    f1: 'it needs two classes',
  };
  return [
    ...(leftOut.length > 0
      ? [
          `Left out: ${listed(leftOut)}, which the task computes with its own Python, or which spellsweep lacks.`,
        ]
      : []),
    ...lacking.map((name) => `Left out: ${name}, since ${reasons[name] ?? 'it is not a finite number'}.`),
  ];
}

/** What a reader must know before trusting a result's numbers. */
function warningsFor(result: Omit<TaskAnalysis, 'warnings'>, frame: Frame): string[] {
  const { commonestPrediction, majorityBaseline, accuracySpread, prompts, examples } = result;
  const warnings: string[] = [];
  if (!hasPerplexity(result) && !frame.noPerplexity) {
    warnings.push(
      'The model gives no perplexity, so there are no correlations, rankings by perplexity or SPELL.',
    );
  }
  warnings.push(...roundingWarnings(result.rounding));
  if (result.collapsed && commonestPrediction) {
    const classed = prompts.filter(({ predictions }) => predictions);
    const which =
      classed.length < prompts.length
        ? ` under the ${classed.length} of ${prompts.length} prompts that score letters`
        : '';
    warnings.push(
      `Predictions collapse onto one class${which}: ${wholePercent(commonestPrediction.share)} are "${commonestPrediction.label}", ` +
        `and ${result.collapsedPrompts} of ${classed.length} prompts give nearly every row the same label. ` +
        'Accuracy then says more about label bias than about the task.',
    );
  }
  if (majorityBaseline && accuracySpread && accuracySpread.best <= majorityBaseline.accuracy) {
    warnings.push(
      `No prompt beats always answering "${majorityBaseline.label}" (${wholePercent(majorityBaseline.accuracy)}).`,
    );
  }
  if (result.truncatedInputs > 0) {
    warnings.push(
      `${result.truncatedInputs} of ${examples} inputs were cut to ${describeLimit(frame)}${frame.harness ? ', from the left' : ''}.`,
    );
  }
  if (result.mergedCells > 0) {
    warnings.push(
      `In ${result.mergedCells} of ${examples * prompts.length} cells a token spans the join between context and label.`,
    );
  }
  if (result.garbledCells) {
    warnings.push(
      `In ${result.garbledCells} of ${examples * prompts.length} cells the tokenizer can't write an answer, or writes two alike. ` +
        'Those scores are not the answers’ own, and may tie.',
    );
  }
  return warnings;
}

function wholePercent(share: number): string {
  return `${Math.round(share * 100)}%`;
}
