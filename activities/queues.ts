/** Raise it when workflows or activities change shape, so that old workers never take new work. */
export const PROTOCOL = 2;
/** A standing worker also serves the queues that earlier releases' runs and schedules still name. */
export const SERVED_PROTOCOLS = [PROTOCOL, 1];

/** How often a standing worker tells Temporal that it lives. */
export const WORKER_HEARTBEAT_SECONDS = 10;

export function controlQueue(protocol: number): string {
  return `spellsweep-${protocol}-control`;
}

export const CONTROL_QUEUE = controlQueue(PROTOCOL);

export function poolQueue(pool: string, protocol = PROTOCOL): string {
  return `spellsweep-${protocol}-pool-${pool}`;
}

/** Where a pool's workers take the models on servers, which need no turn on the engine. */
export function serversQueue(pool: string): string {
  return `spellsweep-${PROTOCOL}-servers-${pool}`;
}
