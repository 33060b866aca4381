import { control } from './proxies.js';
import { recordingStops } from './recording-stops.js';
import { Scoring, type RunInput } from './scoring.js';
import type { Tally } from './tally.js';

/** A store that damages shards this often in a row won't be cured by computing them again. */
const MOST_ROUNDS = 4;

/** Scores every model on every task and analyses the result. What could not be scored is in the tally's failures. */
export function sweep(input: RunInput): Promise<Tally> {
  const scoring = new Scoring(input);
  const { tally } = scoring;
  return recordingStops(input.ref, async () => {
    await scoring.pinAndFill();
    for (let round = 1; ; round++) {
      const { computed, failures } = tally;
      const { damaged } = await control.analyse(input.ref, {
        computed,
        failures,
        final: round === MOST_ROUNDS,
      });
      if (damaged === 0) return tally;
      tally.notes.push(
        `Set aside ${damaged} damaged ${damaged === 1 ? 'shard' : 'shards'}, to be computed again.`,
      );
      await scoring.fillGaps();
    }
  });
}
