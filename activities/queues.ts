/** Raise it when workflows or activities change shape, so that workers never take another release's work. */
export const PROTOCOL = 3;

/** How often a standing worker tells Temporal that it lives. */
export const WORKER_HEARTBEAT_SECONDS = 10;

export const CONTROL_QUEUE = `spellsweep-${PROTOCOL}-control`;

export function poolQueue(pool: string): string {
  return `spellsweep-${PROTOCOL}-pool-${pool}`;
}

/** Where a pool's workers take the models on servers, which need no turn on the engine. */
export function serversQueue(pool: string): string {
  return `spellsweep-${PROTOCOL}-servers-${pool}`;
}

/** Whether a queue is an earlier release's, which today's workers don't serve. */
export function isOutdated(queue: string): boolean {
  return Number(/^spellsweep-(\d+)-/.exec(queue)?.[1]) < PROTOCOL;
}
