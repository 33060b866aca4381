import { LRUCache } from 'lru-cache';
import {
  compare,
  readResult,
  runs,
  type CompareOptions,
  type Comparison,
  type ResultName,
  type RunEntry,
  type TaskResult,
} from '../client/index.js';

/** Long enough to serve several tabs from one reading, and too short to be noticed. */
const LIST_MS = 1500;
const ANALYSIS_MS = 600_000;

/** A store, with the answers that take long to work out kept for a while. */
export class Reader {
  private readonly kept = new LRUCache<string, Promise<unknown>>({ max: 32, ttl: ANALYSIS_MS });

  constructor(readonly store: string) {}

  get options(): { store: string } {
    return { store: this.store };
  }

  runs(): Promise<RunEntry[]> {
    return this.keep(['runs'], () => runs(this.options), LIST_MS);
  }

  result(run: string, name: ResultName): Promise<TaskResult> {
    return this.keep(['result', run, name], () => readResult(run, name, this.options));
  }

  /** `versions` tells a resumed run from what it was. */
  comparison(base: string, run: string, rules: CompareOptions, versions: unknown): Promise<Comparison> {
    return this.keep(['comparison', base, run, rules, versions], () =>
      compare(base, run, { ...rules, ...this.options }),
    );
  }

  private keep<T>(parts: unknown[], read: () => Promise<T>, ttl?: number): Promise<T> {
    const key = JSON.stringify(parts);
    const known = this.kept.get(key) as Promise<T> | undefined;
    if (known) return known;
    const reading = read();
    this.kept.set(key, reading, { ttl });
    reading.catch(() => this.kept.delete(key));
    return reading;
  }
}
