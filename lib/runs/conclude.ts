import { analyseTask } from '../analysis/analyse-task.js';
import type { RunFacts } from '../analysis/measured-task.js';
import { summarise } from '../analysis/summarise.js';
import { renderReport } from '../report/html.js';
import { setAside } from '../store/shards.js';
import { measurePair } from './measure.js';
import { runKey, type Run } from './run.js';
import { nameOf, pairsOf, totalCells } from './spec.js';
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
  for (const pair of pairsOf(spec)) {
    const pin = pins[pair.model];
    const failure = failures.find(
      ({ model, task = pair.task }) => model === pair.model && task === pair.task,
    );
    const found = pin && (await measurePair(run, pair, pin).catch(expected(failure)));
    for (const key of found?.damaged ?? []) await setAside(run.store, key);
    damaged += found?.damaged.length ?? 0;
    if (found?.measured) {
      analysed.push(analyseTask(found.measured));
      keys.push(found.shards);
    } else {
      const cells = found?.missing ?? spec.tasks[pair.task].cells;
      const reason = failure?.message ?? 'Its shards were damaged or removed.';
      missing.push({ ...nameOf(spec, pair), cells, reason, badInput: failure?.input });
    }
  }
  if (damaged > 0 && !final) return { damaged };

  const total = totalCells(spec);
  const done = missing.reduce((left, { cells }) => left - cells, total);
  const state = missing.length > 0 ? 'failed' : 'completed';
  const cells = { total, computed: Math.min(computed, done), reused: Math.max(done - computed, 0) };
  const planned = pairsOf(spec).map((pair) => nameOf(spec, pair));
  const { name, createdAt, familySize } = spec;
  const summary = summarise(
    { run: run.id, name, createdAt, state, cells, planned, missing, familySize },
    analysed,
  );
  await run.write('shards', { keys: keys.flat() });
  await run.write('summary', summary);
  await run.store.objects.put(runKey(run.id, 'report.html'), Buffer.from(await renderReport(summary)));
  await run.setStatus({ state, failures: state === 'failed' ? failures : undefined });
  return { damaged: 0 };
}

/** A task that failed before it was planned fails here again, which must not stop the others' analysis. */
function expected(failure: Failure | undefined): (error: unknown) => undefined {
  return (error) => {
    if (!failure) throw error;
    return undefined;
  };
}
