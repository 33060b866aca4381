/** Raise it when workflows or activities change shape, so that old workers never take new work. */
const PROTOCOL = 1;

/** How often a standing worker tells Temporal that it lives. */
export const WORKER_HEARTBEAT_SECONDS = 10;

export const CONTROL_QUEUE = `spellsweep-${PROTOCOL}-control`;

export function poolQueue(pool: string): string {
  return `spellsweep-${PROTOCOL}-pool-${pool}`;
}
