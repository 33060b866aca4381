import pMap from 'p-map';
import { hashValue } from '../hash.js';
import type { Store } from '../store/store.js';
import type { Generator } from './plan.js';
import type { Request } from './requests.js';

/** Raise it when the same request would be put to a model differently. */
const GENERATION_VERSION = 1;
const AT_ONCE = 16;

/** One generator's raw outputs in a store, a file for each request. */
export class Generations {
  private readonly identity: object;
  private readonly prefix: string;

  constructor(
    private readonly store: Store,
    generator: Generator,
  ) {
    // A folder is known by its content, wherever it lies and however it was named.
    const model = 'folder' in generator && generator.folder ? { revision: generator.revision } : generator;
    this.identity = { ...model, version: GENERATION_VERSION };
    this.prefix = `v1/generations/${hashValue(this.identity)}/`;
  }

  /** The output for each request, where there is one. */
  read(requests: Request[]): Promise<(string | undefined)[]> {
    const readOne = async (request: Request): Promise<string | undefined> =>
      (await this.store.read<{ output: string }>(this.keyOf(request)))?.output;
    return pMap(requests, readOne, { concurrency: AT_ONCE });
  }

  async missing(requests: Request[]): Promise<Request[]> {
    const outputs = await this.read(requests);
    return requests.filter((_, place) => outputs[place] === undefined);
  }

  write(request: Request, output: string): Promise<void> {
    return this.store.write(this.keyOf(request), { generator: this.identity, request, output });
  }

  private keyOf(request: Request): string {
    return `${this.prefix}${hashValue(request)}.json`;
  }
}
