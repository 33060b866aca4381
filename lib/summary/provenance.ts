import type { ResultName } from '../analysis/results.js';
import type { DataFile } from '../datasets/file-hashes.js';

// This is a part of a summary, which is stored for ever: add fields, never rename them.

/** What made a run's cells. Stored cells are reused, so each list may have several entries, or none where none was recorded. */
export interface Provenance {
  spellsweep: string[];
  torch: string[];
  transformers: string[];
  python: string[];
  /** A served model's is its server's address. */
  devices: string[];
  /** Those that drew the samples and demonstrations. */
  seeds: number[];
  data: (DataFile & { task: string })[];
  /** Equal hashes mean the same rows and labels, also where the harness made them. */
  samples: (Omit<ResultName, 'model'> & { hash: string })[];
}
