import type { MeasuredTask } from '../analysis/measured-task.js';
import { summarise } from '../analysis/summarise.js';
import type { Pin } from '../engine/pin.js';
import { ExplainedError } from '../errors.js';
import { sumOf } from '../lists.js';
import { missingResult, publish, runFacts, type Conclusion } from '../runs/conclude.js';
import { readPair } from '../runs/measure.js';
import { cellsOfPart, measuredPart, withoutOverlap, type Part } from '../runs/parts.js';
import type { Run } from '../runs/run.js';
import { ONLY_PAIR } from '../runs/spec.js';
import { remainingOf, type SurveyedJob } from '../runs/survey.js';
import { setAside } from '../store/shards.js';
import type { SelectionSpec } from './choices.js';
import { racedSelection } from './raced-selection.js';

/** The next cells that a race needs. */
export interface Round extends SurveyedJob {
  /** The cells of this round and all before it. */
  needed: number;
}

/** Replays a run's race over the store, up to its end or the first part that is not all there. */
async function replay(run: Run, pin: Pin) {
  const { cells, measured, isStored, contentFreeStored, shards, damaged } = await readPair(
    run,
    ONLY_PAIR,
    pin,
  );
  for (const key of damaged) await setAside(run.store, key);
  const steps = racedSelection(measured, run.spec.selection as SelectionSpec);
  const asked: Part[] = [];
  let step = steps.next();
  for (; !step.done; step = steps.next()) {
    const { rows, prompts } = step.value;
    asked.push(step.value);
    if (!contentFreeStored || !rows.every((row) => prompts.every((prompt) => isStored(row, prompt)))) break;
  }
  const parts = withoutOverlap(asked);
  const needed = sumOf(parts, (part) => cellsOfPart(cells, part).examples.length * part.prompts.length);
  return { cells, shards, parts, needed, step };
}

/** Null once the race is over. */
export async function nextRound(run: Run): Promise<Round | null> {
  const [pin] = await run.pins();
  if (!pin) return null;
  const { cells, needed, step } = await replay(run, pin);
  if (step.done) return null;
  const remaining = await remainingOf(run.store, cells, cellsOfPart(cells, step.value));
  return { ...ONLY_PAIR, ...remaining, done: false, part: await run.store.putBlob(step.value), needed };
}

/** Writes a raced run's summary, and gives the number of cells that it rests on. It has no whole grid to analyse. */
export async function concludeRace(
  run: Run,
  { computed, failures }: Omit<Conclusion, 'final'>,
): Promise<number> {
  const [pin] = await run.pins();
  const found = pin ? await replay(run, pin) : undefined;
  const selection = found?.step.done ? found.step.value : undefined;
  const unscored = found ? (await remainingOf(run.store, found.cells)).missing : run.spec.tasks[0].cells;
  const lacking = missingResult(run.spec, ONLY_PAIR, unscored, failures.at(0));
  const facts = selection ? runFacts(run, computed, [], found?.needed) : runFacts(run, computed, [lacking]);
  const shards = { keys: found?.shards ?? [], parts: selection && found?.parts };
  await publish(run, { ...summarise(facts, []), selection }, shards, failures);
  return facts.cells.computed + facts.cells.reused;
}

/** The cells that a finished race read, a rectangle at a time. */
export async function* racedParts(run: Run): AsyncGenerator<MeasuredTask> {
  const [[pin], record] = await Promise.all([run.pins(), run.read('shards')]);
  if (!pin || !record?.parts) return;
  const { measured, isStored } = await readPair(run, ONLY_PAIR, pin, new Set(record.keys));
  for (const part of record.parts) {
    if (!part.rows.every((row) => part.prompts.every((prompt) => isStored(row, prompt)))) {
      throw new ExplainedError(
        `Shards are damaged or gone. \`spellsweep resume ${run.id}\` computes them again.`,
      );
    }
    yield measuredPart(measured, part);
  }
}
