import { proxyActivities } from '@temporalio/workflow';
import type { SelectionActivities } from '../activities/selection.js';
import { CONTROL_OPTIONS } from './proxies.js';
import { recordingStops } from './recording-stops.js';
import { Scoring, type RunInput } from './scoring.js';
import type { Tally } from './tally.js';

/** Twice what the largest sample takes: only a store that keeps damaging shards gets here. */
const MOST_ROUNDS = 80;

const selection = proxyActivities<SelectionActivities>(CONTROL_OPTIONS);

/** Races a run's prompts. Each round is worked out from the stored cells, so a new start goes on where the last ended. */
export function select(input: RunInput): Promise<Tally> {
  const scoring = new Scoring(input);
  const { tally } = scoring;
  return recordingStops(input.ref, async () => {
    await scoring.pinModels();
    for (let rounds = 0; rounds < MOST_ROUNDS && tally.failures.length === 0; rounds++) {
      const round = await selection.nextRound(input.ref);
      if (!round) break;
      tally.needed = round.needed;
      await scoring.fill([round]);
    }
    const { computed, failures } = tally;
    tally.needed = await selection.concludeRace(input.ref, { computed, failures });
    return tally;
  });
}
