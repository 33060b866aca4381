import type { Round } from './grow.js';
import type { Request } from './requests.js';

/** Seconds of work on a CPU, which is all that a kill can lose. */
const BATCH_SIZE = 16;

/** Cuts a round into batches whose requests have the same languages. */
export function batchesOf({ requests }: Round): Request[][] {
  const batches: Request[][] = [];
  for (const request of requests) {
    const open = batches.at(-1);
    const fits =
      open &&
      open.length < BATCH_SIZE &&
      JSON.stringify(open[0].languages) === JSON.stringify(request.languages);
    if (fits) open.push(request);
    else batches.push([request]);
  }
  return batches;
}
