import { analyseTask } from '../analysis/analyse-task.js';
import type { RunFacts } from '../analysis/measured-task.js';
import { summarise } from '../analysis/summarise.js';
import type { Summary } from '../analysis/summary.js';
import { sumOf } from '../lists.js';
import { wholeSelection } from '../selection/choose.js';
import type { Selection } from '../selection/selection.js';
import { setAside } from '../store/shards.js';
import { calibratesContentFree } from './content-free.js';
import { measurePair } from './measure.js';
import { storeReport } from './report.js';
import type { Records, Run } from './run.js';
import { nameOf, pairsOf, totalCells, type Pair, type Spec } from './spec.js';
import type { Failure } from './status-record.js';

export interface Conclusion {
  /** Cells that this command computed. */
  computed: number;
  failures: Failure[];
  /** Conclude even where damaged shards turn up. */
  final: boolean;
}

/**
 * Analyses a run's cells, a task at a time, and writes its summary, report and last status.
 * Where it finds damaged shards it sets them aside and writes nothing, so that they can be computed again.
 */
export async function concludeRun(
  run: Run,
  { computed, failures, final }: Conclusion,
): Promise<{ damaged: number }> {
  const { spec } = run;
  const pins = await run.pins();
  const analysed: ReturnType<typeof analyseTask>[] = [];
  const missing: RunFacts['missing'] = [];
  const keys: string[][] = [];
  let damaged = 0;
  let selection: Selection | undefined;
  for (const pair of pairsOf(spec)) {
    const pin = pins[pair.model];
    const failure = failures.find(
      ({ model, task = pair.task }) => model === pair.model && task === pair.task,
    );
    const found = pin && (await measurePair(run, pair, pin).catch(expected(failure)));
    for (const key of found?.damaged ?? []) await setAside(run.store, key);
    damaged += found?.damaged.length ?? 0;
    if (found?.measured && (found.measured.contentFree || !calibratesContentFree(spec))) {
      const analysis = analyseTask(found.measured);
      analysed.push(analysis);
      keys.push(found.shards);
      selection = spec.selection && wholeSelection(found.measured, spec.selection, analysis.result.selectors);
    } else {
      const cells = found?.missing ?? spec.tasks[pair.task].cells;
      missing.push(missingResult(spec, pair, cells, failure));
    }
  }
  if (damaged > 0 && !final) return { damaged };

  const summary = summarise(runFacts(run, computed, missing), analysed);
  await publish(run, { ...summary, selection }, { keys: keys.flat() }, failures);
  return { damaged: 0 };
}

export function missingResult(
  spec: Spec,
  pair: Pair,
  cells: number,
  failure?: Failure,
): RunFacts['missing'][number] {
  const reason = failure?.message ?? 'Its shards were damaged or removed.';
  return { ...nameOf(spec, pair), cells, reason, badInput: failure?.input };
}

/** `used` is the number of cells that the run needs, where that is not its whole grid. */
export function runFacts(run: Run, computed: number, missing: RunFacts['missing'], used?: number): RunFacts {
  const { spec } = run;
  const total = totalCells(spec);
  const done = (used ?? total) - sumOf(missing, ({ cells }) => cells);
  const state = missing.length > 0 ? 'failed' : 'completed';
  const cells = { total, computed: Math.min(computed, done), reused: Math.max(done - computed, 0) };
  const planned = pairsOf(spec).map((pair) => nameOf(spec, pair));
  const { name, createdAt, familySize } = spec;
  return { run: run.id, name, createdAt, state, cells, planned, missing, familySize };
}

export async function publish(
  run: Run,
  summary: Summary,
  shards: Records['shards'],
  failures: Failure[],
): Promise<void> {
  const { state } = summary;
  await run.write('shards', shards);
  await run.write('summary', summary);
  await storeReport(run, summary);
  await run.setStatus({ state, failures: state === 'failed' ? failures : undefined });
}

/** A task that failed before it was planned fails here again, which must not stop the others' analysis. */
function expected(failure: Failure | undefined): (error: unknown) => undefined {
  return (error) => {
    if (!failure) throw error;
    return undefined;
  };
}
