import { measuredPart, type MeasuredTask, type Part } from '../../lib/analysis/measured-task.js';
import type { Pin } from '../../lib/backends/backend.js';
import { ExplainedError } from '../../lib/errors.js';
import { distinct, sumOf } from '../../lib/lists.js';
import type { SelectionSpec } from '../../lib/selection/choices.js';
import { racedSelection } from '../../lib/selection/raced-selection.js';
import { setAside } from '../../lib/store/shards.js';
import { summarise } from '../../lib/summary/summarise.js';
import type { Run } from '../catalog/run.js';
import { readTask } from '../results/measure.js';
import { missingResult, publish, runFacts, type ScoringOutcome } from '../results/publish.js';
import { cellsOfPart, type TaskCells } from '../spec/cells.js';
import { ONLY_RESULT } from '../spec/spec.js';
import { remainingOf, type CountedAssignment } from '../work/missing.js';

/** The next cells that a race needs. */
export interface Round extends CountedAssignment {
  /** The cells of this round and all before it. */
  needed: number;
  /** Should no prompt stop from here on: the cells of the whole race, and the work that follows this round. */
  longest: { cells: number; laterWork: number };
}

/** Replays a run's race over the store, up to its end or the first part that is not all there. */
async function replay(run: Run, pin: Pin) {
  const { cells, measured, isStored, contentFreeStored, shards, damaged } = await readTask(
    run,
    ONLY_RESULT,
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
  return { cells, shards, parts, needed: cellCount(cells, parts), step };
}

/** The parts must not overlap. */
function cellCount(cells: TaskCells, parts: Part[]): number {
  return sumOf(parts, (part) => cellsOfPart(cells, part).examples.length * part.prompts.length);
}

/** Null once the race is over. */
export async function nextRound(run: Run): Promise<Round | null> {
  const [pin] = await run.pins();
  if (!pin) return null;
  const { cells, parts, needed, step } = await replay(run, pin);
  if (step.done) return null;
  const { atMost, ...part } = step.value;
  const [remaining, ...most] = await Promise.all(
    [part, ...atMost].map((own) => remainingOf(run.store, cells, cellsOfPart(cells, own))),
  );
  const longest = {
    cells: cellCount(cells, withoutOverlap([...parts, ...atMost])),
    laterWork: (sumOf(most, ({ tokens }) => tokens) - remaining.tokens) * pin.parameters,
  };
  return { ...ONLY_RESULT, ...remaining, done: false, part: await run.store.putBlob(part), needed, longest };
}

/**
 * Writes a raced run's summary, and gives the number of cells that it rests on. It has no whole grid to analyse.
 * Where shards have been lost since its last round, it writes nothing and gives null, so that the race can go on.
 */
export async function finishRace(
  run: Run,
  { computed, failures, final }: ScoringOutcome,
): Promise<number | null> {
  const [pin] = await run.pins();
  const found = pin ? await replay(run, pin) : undefined;
  const selection = found?.step.done ? found.step.value : undefined;
  if (!selection && !final) return null;
  const unscored = found ? (await remainingOf(run.store, found.cells)).missing : run.spec.tasks[0].cells;
  const lacking = missingResult(run.spec, ONLY_RESULT, unscored, failures);
  const facts = selection ? runFacts(run, computed, [], found?.needed) : runFacts(run, computed, [lacking]);
  const shards = { keys: found?.shards ?? [], parts: selection && found?.parts };
  await publish(run, { ...summarise(facts, []), selection }, shards, failures);
  return facts.cells.computed + facts.cells.reused;
}

/** The cells that a finished race read, a rectangle at a time. */
export async function* racedParts(run: Run): AsyncGenerator<MeasuredTask> {
  const [[pin], record] = await Promise.all([run.pins(), run.read('shards')]);
  if (!pin || !record?.parts) return;
  const { measured, isStored } = await readTask(run, ONLY_RESULT, pin, new Set(record.keys));
  for (const part of record.parts) {
    if (!part.rows.every((row) => part.prompts.every((prompt) => isStored(row, prompt)))) {
      throw new ExplainedError(`Shards are damaged or gone. ${run.command('resume')} computes them again.`);
    }
    yield measuredPart(measured, part);
  }
}

/** Parts that hold the same cells as these, each of them once. */
export function withoutOverlap(parts: Part[]): Part[] {
  const partsOfPrompt = new Map<number, number[]>();
  parts.forEach(({ prompts }, index) => {
    for (const prompt of prompts) partsOfPrompt.set(prompt, [...(partsOfPrompt.get(prompt) ?? []), index]);
  });
  const merged = new Map<string, Part>();
  for (const [prompt, own] of partsOfPrompt) {
    const part = merged.get(own.join()) ?? {
      rows: distinct(own.flatMap((index) => parts[index].rows)).sort((a, b) => a - b),
      prompts: [],
    };
    part.prompts.push(prompt);
    merged.set(own.join(), part);
  }
  return [...merged.values()];
}
