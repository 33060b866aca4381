import { InputError, messageOf } from '../../lib/errors.js';
import { redact } from '../../lib/log.js';
import { usesContentFree } from '../../lib/selection/choices.js';
import { setAside } from '../../lib/store/shards.js';
import { summarise, summariseTask, type TaskSummary } from '../../lib/summary/summarise.js';
import type { RunFacts, Summary } from '../../lib/summary/summary.js';
import { damagedRecord } from '../catalog/records.js';
import type { Failure, Run } from '../catalog/run.js';
import { measureTask } from '../results/measure.js';
import { missingResult, publish, runFacts, type ScoringOutcome } from '../results/publish.js';
import { resultsOf } from '../spec/spec.js';

/**
 * Analyses a run's cells, a task at a time, and writes its summary, report and last status.
 * It sets damaged shards aside. Where any are damaged or gone it writes nothing, so that they can be computed again.
 */
export async function finishRun(
  run: Run,
  { computed, failures, final }: ScoringOutcome,
): Promise<{ damaged: number }> {
  const { spec } = run;
  const pins = await run.pins();
  const analysed: TaskSummary[] = [];
  const missing: RunFacts['missing'] = [];
  const keys: string[][] = [];
  let damaged = 0;
  let extension: Partial<Summary> | undefined;
  for (const result of resultsOf(spec)) {
    const pin = pins[result.model];
    const own = failures.filter(
      ({ model, task = result.task }) => model === result.model && task === result.task,
    );
    if (!pin && own.length === 0) throw damagedRecord(run.store, run.id, 'pins');
    const found = pin && (await measureTask(run, result, pin).catch(unlessAmong(own)));
    for (const key of found?.damaged ?? []) await setAside(run.store, key);
    const isWhole = found?.measured !== undefined && found.contentFreeStored;
    // An earlier attempt at this may have set a shard aside.
    damaged += Math.max(found?.damaged.length ?? 0, Number(!isWhole && own.length === 0));
    const lacking = missingResult(spec, result, found?.missing ?? spec.tasks[result.task].cells, own);
    // Some tasks can't be scored on an empty input. A model that failed as a whole may do better next time.
    const canDoWithout =
      !usesContentFree(run.kind.calibration) && own.every(({ task }) => task !== undefined);
    if (found?.measured && (isWhole || canDoWithout)) {
      const analysis = summariseTask(found.measured);
      if (!isWhole) analysis.result.warnings.push(withoutContentFree(lacking.reason));
      analysed.push(analysis);
      keys.push(found.shards);
      extension = await run.kind.extendSummary?.(found.measured, analysis.result);
    } else missing.push(lacking);
  }
  if (damaged > 0 && !final) return { damaged };

  const summary = summarise(runFacts(run, computed, missing), analysed);
  await publish(run, { ...summary, ...extension }, { keys: keys.flat() }, failures);
  return { damaged: 0 };
}

function withoutContentFree(reason: string): string {
  return `The selectors are compared without cc and pmi, since the content-free inputs have no scores. ${reason}`;
}

/**
 * A task that failed before it was planned fails here again, which must not stop the others' analysis. So does one
 * that doesn't suit its model, where the model failed first. Any other error is news, and is thrown on.
 */
function unlessAmong(failures: Failure[]): (error: unknown) => undefined {
  return (error) => {
    const reported = failures.some(({ message }) => message === redact(messageOf(error)));
    if (reported || (failures.length > 0 && error instanceof InputError)) return undefined;
    throw error;
  };
}
