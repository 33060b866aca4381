// What `report` and `export` show of a run, which may not have ended, or be older than some analyses.
import { promptCorrelations } from '../../lib/analysis/prompt-correlations.js';
import { describeResult } from '../../lib/analysis/results.js';
import { unlessInputError } from '../../lib/errors.js';
import { unlessDamaged } from '../../lib/store/store.js';
import { summarise, summariseTask, type TaskSummary } from '../../lib/summary/summarise.js';
import type { RunFacts, Summary } from '../../lib/summary/summary.js';
import type { Run } from '../catalog/run.js';
import { stateOf } from '../catalog/state.js';
import { nameOf, resultsOf } from '../spec/spec.js';
import { measureTask } from './measure.js';
import { provenanceOf } from './provenance.js';
import { runFacts } from './publish.js';

const REASONS: Partial<Record<Summary['state'], string>> = {
  running: 'The run is still going.',
  cancelled: 'The run was cancelled.',
  interrupted: 'The run was interrupted.',
};

/** The stored summary of a run that has ended, and else one of the results that are whole so far. It writes nothing. */
export async function summarySoFar(run: Run): Promise<Summary> {
  const stored = await run.read('summary');
  if (stored?.state === 'completed') return stored;
  const { state = 'interrupted', record: status } = (await stateOf(run).catch(unlessDamaged)) ?? {};
  if (stored && (state === 'failed' || !status)) return stored;
  // Only a whole race or file has results, and a completed run has lost its summary.
  if (run.kind.answers.by !== 'prompts' || state === 'completed') return run.summary();
  const reason = `${REASONS[state] ?? status?.error ?? 'The run failed.'}${state === 'running' ? '' : ` ${run.command('resume')} finishes it.`}`;
  return { ...(await analysed(run, reason)), state };
}

/** The same with today's tests and metrics, where an earlier release stored it. Its own numbers stay. */
export async function shownSummary(run: Run): Promise<Summary> {
  const summary = await summarySoFar(run);
  if (summary.effects !== undefined || summary.results.length === 0 || run.kind.answers.by !== 'prompts')
    return summary;
  const today = await analysed(run, '', new Set((await run.read('shards'))?.keys)).catch(unlessDamaged);
  const isAlike = today?.results.length === summary.results.length;
  return {
    ...(isAlike && today),
    ...summary,
    results: summary.results.map((result) => ({
      ...(isAlike && today.results.find((own) => describeResult(own) === describeResult(result))),
      ...result,
      ...promptCorrelations(result.kind, result.prompts),
    })),
  };
}

async function analysed(run: Run, reason: string, preferred?: Set<string>): Promise<Summary> {
  const { spec } = run;
  const pins = await run.pins();
  const [whole, missing, keys]: [TaskSummary[], RunFacts['missing'], string[][]] = [[], [], []];
  for (const result of resultsOf(spec)) {
    const pin = pins[result.model];
    const found = pin && (await measureTask(run, result, pin, preferred).catch(unlessInputError));
    if (found?.measured) {
      whole.push(summariseTask(found.measured));
      keys.push(found.shards);
    } else
      missing.push({
        ...nameOf(spec, result),
        cells: found?.missing ?? spec.tasks[result.task].cells,
        reason,
      });
  }
  return { ...summarise(runFacts(run, 0, missing), whole), provenance: await provenanceOf(run, keys.flat()) };
}
