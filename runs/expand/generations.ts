import pMap from 'p-map';
import { ModelError } from '../../lib/backends/backend.js';
import type { Engine } from '../../lib/backends/engine/engine.js';
import { loadGenerator } from '../../lib/backends/engine/generator.js';
import { hashValue } from '../../lib/hash.js';
import { generationKey } from '../../lib/store/keys.js';
import type { Store } from '../../lib/store/store.js';
import type { Generator, PinnedModel } from './plan.js';
import { instructionOf, PARAPHRASE_BRIEFING, type Request } from './requests.js';

/** Raise it when the same request would be put to a model differently. */
const GENERATION_VERSION = 1;
const AT_ONCE = 16;

/** One generator's raw outputs in a store, a file for each request. */
export class Generations {
  private readonly identity: object;
  private readonly hash: string;

  constructor(
    private readonly store: Store,
    generator: Generator,
  ) {
    // A folder is known by its content, wherever it lies and however it was named.
    const model = 'folder' in generator && generator.folder ? { revision: generator.revision } : generator;
    this.identity = { ...model, version: GENERATION_VERSION };
    this.hash = hashValue(this.identity);
  }

  /** The output for each request, where there is one. */
  read(requests: Request[]): Promise<(string | undefined)[]> {
    const readOne = async (request: Request): Promise<string | undefined> =>
      (await this.store.read<{ output: string }>(this.keyOf(request)))?.output;
    return pMap(requests, readOne, { concurrency: AT_ONCE });
  }

  async missing(requests: Request[]): Promise<Request[]> {
    const outputs = await this.read(requests);
    return requests.filter((_, index) => outputs[index] === undefined);
  }

  write(request: Request, output: string): Promise<void> {
    return this.store.write(this.keyOf(request), { generator: this.identity, request, output });
  }

  private keyOf(request: Request): string {
    return generationKey(this.hash, hashValue(request));
  }
}

/** Answers requests that all have the same languages. */
export async function askLocalModel(
  engine: Engine,
  model: PinnedModel,
  requests: Request[],
): Promise<string[]> {
  const loaded = await loadGenerator(engine, model);
  const limits = requests.map(({ limit }) => limit);
  const { languages } = requests[0];
  if (!loaded.takesLanguageCodes)
    return loaded.generate(requests.map(instructionOf), {
      limits,
      briefing: languages ? [] : PARAPHRASE_BRIEFING,
    });
  if (!languages)
    throw new ModelError(
      model.id,
      'it only translates. Give --paraphraser a model that follows instructions.',
    );
  return loaded.generate(
    requests.map(({ text }) => text),
    { limits, source_language: languages.from, target_language: languages.to },
  );
}
