import { distinct, sumOf } from '../../lib/lists.js';
import { reportKey } from '../../lib/store/keys.js';
import type { RunFacts, Summary } from '../../lib/summary/summary.js';
import type { Failure, Records, Run } from '../catalog/run.js';
import { nameOf, resultsOf, totalCells, type ResultIndex, type Spec } from '../spec/spec.js';
import { outdatedWarnings } from './outdated.js';
import { provenanceOf } from './provenance.js';

export interface ScoringOutcome {
  /** Cells that this command computed. */
  computed: number;
  failures: Failure[];
  /** Write the summary even where damaged shards turn up. */
  final: boolean;
}

export function missingResult(
  spec: Spec,
  result: ResultIndex,
  cells: number,
  failures: Failure[],
): RunFacts['missing'][number] {
  const reason =
    distinct(failures.map(({ message }) => message)).join('\n') || 'Its shards were damaged or removed.';
  const badInput = failures.length > 0 ? failures.every(({ input }) => input) : undefined;
  return { ...nameOf(spec, result), cells, reason, badInput };
}

/** `used` is the number of cells that the run needs, where that is not its whole grid. */
export function runFacts(run: Run, computed: number, missing: RunFacts['missing'], used?: number): RunFacts {
  const { spec } = run;
  const total = totalCells(spec);
  const done = (used ?? total) - sumOf(missing, ({ cells }) => cells);
  const state = missing.length > 0 ? 'failed' : 'completed';
  const cells = { total, computed: Math.min(computed, done), reused: Math.max(done - computed, 0) };
  const planned = resultsOf(spec).map((result) => nameOf(spec, result));
  const { name, createdAt, familySize } = spec;
  return { run: run.id, name, createdAt, state, cells, planned, missing, familySize, groups: spec.groups };
}

/** Writes a run's last records. The status comes last, so a run that says it has ended has the others. */
export async function publish(
  run: Run,
  analysed: Summary,
  shards: Records['shards'],
  failures: Failure[],
): Promise<void> {
  const summary = { ...analysed, provenance: await provenanceOf(run, shards.keys) };
  const state = summary.state === 'completed' ? 'completed' : 'failed';
  await run.write('shards', shards);
  await run.write('summary', summary);
  await storeReport(run, summary);
  await run.setStatus(
    state === 'failed' ? { state, failures } : { state, unwritten: run.kind.deliver && true },
  );
}

/** A run's report as one HTML file. */
export async function reportOf(run: Run, summary: Summary): Promise<string> {
  const { renderPage } = await import('../../lib/report/page/page.js');
  return renderPage({
    ...(await run.kind.report(run, summary)),
    alerts: await outdatedWarnings(run, summary),
  });
}

export async function storeReport(run: Run, summary: Summary): Promise<void> {
  await run.store.objects.put(reportKey(run.id), Buffer.from(await reportOf(run, summary)));
}
