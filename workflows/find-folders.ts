import type { Match, ModelConfig } from '../activities/pool.js';
import { poolOn } from './activities.js';

/** Asks a worker of a pool for the folders that a glob matches on its machine. */
export function findFolders(queue: string, glob: ModelConfig): Promise<Match[]> {
  return poolOn(queue).findFolders(glob);
}
