import { CancellationScope, isCancellation } from '@temporalio/workflow';
import type { RunRef } from '../activities/control.js';
import { control } from './activities.js';
import { causeOf } from './failures.js';
import type { Tally } from './progress.js';
import { Scoring, type RunInput } from './scoring.js';

/** A store that damages shards this often in a row won't be cured by computing them again. */
const MOST_ROUNDS = 4;

/** Twice the rounds that a race over the largest sample takes. Only a store that keeps damaging shards needs more. */
const MOST_RACE_ROUNDS = 80;

/** Two stages learn the fit and one labels the file. Each gets those rounds. */
const MOST_STAGES = 3 * MOST_ROUNDS;

/** Scores every model on every task and analyses the result. What could not be scored is in the tally's failures. */
export function sweep(input: RunInput): Promise<Tally> {
  const scoring = new Scoring(input);
  const { tally } = scoring;
  return recordingStops(input.ref, tally, async () => {
    await scoring.pinAndFill();
    for (let round = 1; ; round++) {
      const { computed, failures } = outcomeOf(tally);
      const { damaged } = await control.finishRun(input.ref, {
        computed,
        failures,
        final: round === MOST_ROUNDS,
      });
      if (damaged === 0) return tally;
      tally.notes.push(damageNote(damaged));
      await scoring.fillGaps();
    }
  });
}

/** Races a run's prompts. Each round is worked out from the stored cells, so a new start goes on where the last ended. */
export function select(input: RunInput): Promise<Tally> {
  const scoring = new Scoring(input);
  const { tally } = scoring;
  return recordingStops(input.ref, tally, async () => {
    await scoring.pinModels();
    for (let rounds = 0; ; rounds++) {
      const final = rounds === MOST_RACE_ROUNDS || tally.failures.length > 0;
      const round = final ? null : await control.nextRound(input.ref);
      tally.longest = round?.longest;
      if (round) {
        tally.needed = round.needed;
        await scoring.fill([round]);
        continue;
      }
      const needed = await control.finishRace(input.ref, { ...outcomeOf(tally), final });
      if (needed !== null) return Object.assign(tally, { needed });
    }
  });
}

/** Learns a fit on a sample, and then scores a file's chunks. Each stage is worked out from the store, as a race's rounds are. */
export function predict(input: RunInput): Promise<Tally> {
  const scoring = new Scoring(input);
  const { tally } = scoring;
  return recordingStops(input.ref, tally, async () => {
    await scoring.pinModels();
    for (let stages = 1; ; stages++) {
      const stage = await control.nextStage(input.ref);
      tally.needed = stage.needed;
      tally.longest = stage.longest;
      await scoring.fill(stage.assignments);
      const { computed, failures } = outcomeOf(tally);
      const final = failures.length > 0 || stages === MOST_STAGES;
      if (!stage.isLast && !final) continue;
      const { damaged } = await control.finishPrediction(input.ref, { computed, failures, final });
      if (damaged === 0) return tally;
      tally.notes.push(damageNote(damaged));
    }
  });
}

function outcomeOf({ computed, reused = 0, failures }: Tally): Pick<Tally, 'computed' | 'failures'> {
  return { computed: computed - reused, failures };
}

function damageNote(shards: number): string {
  return `Set aside ${shards} damaged ${shards === 1 ? 'shard' : 'shards'}, to be computed again.`;
}

/** Runs a run's steps. Where they are cancelled or fail, its status in the store says so. */
async function recordingStops<T>(ref: RunRef, { failures }: Tally, steps: () => Promise<T>): Promise<T> {
  try {
    return await steps();
  } catch (error) {
    const { message, input } = causeOf(error);
    const record = (): Promise<void> =>
      control.recordStop(
        ref,
        isCancellation(error)
          ? { state: 'cancelled', failures }
          : { state: 'failed', failures, error: message, badInput: input },
      );
    // The store may be what failed, and then the first error is the one to report.
    await CancellationScope.nonCancellable(record).catch(() => undefined);
    throw error;
  }
}
