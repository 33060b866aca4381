import { h } from 'preact';
import { InputError, type Comparison, type Night } from '../client/index.js';
import { openRun } from '../client/results.js';
import { describeFalls, describeMissing } from '../lib/report/tables/falls.js';
import { toMinute } from '../lib/wording.js';
import { nightNamed, readComparison, readNight } from '../runs/nightly/night.js';
import { runAddress, scheduleAddress } from './addresses.js';
import { comparisonView, notesView } from './comparison-view.js';
import { alerts, type View } from './layout.js';
import type { Reader } from './reader.js';

export interface JudgedNight {
  night: Night;
  comparison: Comparison;
}

/** Undefined where the run is no night, or one that was not compared. */
export async function judgedNight(reader: Reader, idOrName: string): Promise<JudgedNight | undefined> {
  const { store, id } = await openRun(idOrName, reader.options);
  const name = nightNamed(id);
  const [night, comparison] = await Promise.all([name && readNight(store, name), readComparison(store, id)]);
  return night && comparison && { night, comparison };
}

/** The comparison by which a night was judged, as it was stored. */
export async function nightPage(reader: Reader, run: string): Promise<View> {
  const found = await judgedNight(reader, run);
  if (!found)
    throw new InputError(`The run ${run} has no comparison of its own. Only a schedule's nights do.`);
  return nightView(found);
}

export function nightView({ night, comparison }: JudgedNight): View {
  const { schedule, run, firedAt, findings, notes = [] } = night;
  const told = [...describeFalls(comparison), ...comparison.missing.map(describeMissing)];
  const failures =
    night.outcome === 'failed' || comparison.errorRate ? findings.filter((line) => !told.includes(line)) : [];
  return {
    title: comparison.base === run ? run : `${run} against ${comparison.base}`,
    trail: [
      [schedule, scheduleAddress(schedule)],
      [run, runAddress(run)],
    ],
    body: [
      h('p', { class: 'lead' }, `The night of ${toMinute(firedAt)} UTC, as its schedule judged it.`),
      notesView(notes),
      alerts(failures),
      comparisonView(comparison),
    ],
  };
}
