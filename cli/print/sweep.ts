import type { RunResult } from '../../client/run.js';
import { describeAnswers, describeResult, hasPerplexity, taskName } from '../../lib/analysis/results.js';
import { distinct, groupBy, highest, isPresent } from '../../lib/lists.js';
import { findingOf } from '../../lib/report/page/finding.js';
import { isPapersTask } from '../../lib/report/paper/numbers.js';
import { summaryTables } from '../../lib/report/tables/all.js';
import { unlikeScoresNote } from '../../lib/report/tables/correlations.js';
import { saysAnything } from '../../lib/report/tables/table.js';
import { storeOfReport } from '../../lib/store/keys.js';
import type { Summary, TaskResult } from '../../lib/summary/summary.js';
import { commandOn, count, listed, percent } from '../../lib/wording.js';
import { formatMetrics } from './metrics.js';
import { describeCells, EXIT, printResult, say, type ResultFlags } from './output.js';
import { formatRows, formatTable } from './table.js';

const LEADERS_SHOWN = 3;

/** Prints a run's tables. A failed run also says what it lacks, and sets the exit code. */
export function printRunResult(result: RunResult, flags: ResultFlags): void {
  printResult(result, flags, formatRunResult);
  if (result.state === 'completed') return;
  say(`error: The run ${result.run} failed. ${describeUnfinished(result)}`);
  const { run, report, missing } = result;
  const resume = commandOn(storeOfReport(report, run), 'resume', run);
  say(
    missing.some(({ badInput }) => badInput)
      ? 'Correct that, and then repeat the command that began the run. Stored cells are reused.'
      : `Finished shards are kept: ${resume} computes only what is missing.`,
  );
  process.exitCode = missing.every(({ badInput }) => badInput) ? EXIT.badInput : EXIT.failure;
}

export function describeUnfinished({ missing }: Summary): string {
  const lines = distinct(missing.map(({ reason }) => reason)).flatMap((reason) => [
    ...missing
      .filter((part) => part.reason === reason)
      .map((part) => `  ${describeResult(part)}: ${count(part.cells)} cells`),
    reason.replace(/^/gm, '    '),
  ]);
  return ['These results are missing:', ...lines].join('\n');
}

function formatRunResult(result: RunResult): string {
  const { run, cells, results, report } = result;
  const pools = results.filter(({ prompts }) => prompts.length > 1);
  const all = summaryTables({ ...result, results: pools });
  const tables = (...ids: string[]) =>
    all.filter((table) => ids.includes(table.id) && saysAnything(table)).map(formatTable);
  const correlations = tables('correlations', 'translation');
  const warnings = formatWarnings(results);
  return [
    ...formatMetrics(result),
    // The paper's tasks have no prompt that stands for the rest.
    ...tables(pools.every(isPapersTask) ? 'spread' : 'benchmark', 'seed-spread', 'wins'),
    ...correlations,
    ...(correlations.length > 0 ? ['* p < 0.05; ** also after Bonferroni correction'] : []),
    ...unlikeScoresNote(results),
    ...pools.flatMap(formatLeaders),
    ...(warnings.length > 0 ? [warnings.join('\n')] : []),
    ...(results.length > 0 ? [findingOf(result).headline] : []),
    `Run ${run}: ${describeCells(cells)}.\nReport: ${report}`,
  ].join('\n\n');
}

/** One that a task has for many models, as for a training's checkpoints, is said once. */
function formatWarnings(results: TaskResult[]): string[] {
  const all = results.flatMap((result) => result.warnings.map((warning) => ({ result, warning })));
  return groupBy(all, ({ result, warning }) => [taskName(result), warning]).map((alike) => {
    const [{ result, warning }] = alike;
    const model = alike.length > 2 ? `${alike.length} models` : listed(alike.map((own) => own.result.model));
    return `${describeResult({ ...result, model })}: ${warning}`;
  });
}

/** The prompts of lowest perplexity or, for a model that gives none, those that did best. */
function formatLeaders(task: TaskResult): string[] {
  const { prompts } = task;
  const measure = task.averageAccuracy === null ? 'score' : 'accuracy';
  const values = prompts.map((prompt) => prompt[measure]).filter(isPresent);
  const [title, leaders] = hasPerplexity(task)
    ? ['Lowest perplexity', task.rankings.lowestPerplexity.slice(0, LEADERS_SHOWN)]
    : [`Highest ${measure}`, highest(values, LEADERS_SHOWN)];
  if (leaders.length === 0) return [];
  const rows = leaders.map((index) => {
    const { perplexity, score, accuracy, prompt } = prompts[index];
    const answers = describeAnswers(prompts[index]);
    const share = accuracy === null ? '–' : `${percent(accuracy)}%`;
    return [
      perplexity?.toFixed(2) ?? '–',
      score?.toFixed(2) ?? '–',
      share,
      answers ? `${prompt}  [${answers}]` : prompt,
    ];
  });
  const shown = [['Perplexity', 'Score', 'Accuracy', 'Prompt'], ...rows].map((row) =>
    task.averageAccuracy === null ? row.toSpliced(2, 1) : row,
  );
  const numbers = shown[0].slice(1).map((_, index) => index);
  return [`${title}: ${describeResult(task)}\n${formatRows(shown, numbers)}`];
}
