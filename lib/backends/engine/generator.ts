import type { ModelConfig } from '../../config/types.js';
import type { Pin } from '../backend.js';
import type { Engine } from './engine.js';
import { asModelError } from './process.js';
import { sourceOf, type GenerateOptions, type GeneratorFacts } from './protocol.js';

export interface LoadedGenerator extends GeneratorFacts {
  generate(texts: string[], options: GenerateOptions): Promise<string[]>;
}

/** The model, loaded for writing text unless it is already. */
export async function loadGenerator(
  engine: Engine,
  model: Pick<ModelConfig, 'id' | 'folder'> & Pick<Pin, 'revision'>,
): Promise<LoadedGenerator> {
  const source = sourceOf(model);
  const identity = { generator: source, revision: model.revision };
  const { value, guard } = await engine.holdWeights(model, identity, async (process) => ({
    process,
    facts: await process.call('load_generator', source),
  }));
  return {
    ...value.facts,
    generate: (texts, options) =>
      guard
        .use(() => value.process.call('generate', { texts, options }))
        .catch((error: unknown) => {
          throw asModelError(model.id, error);
        }),
  };
}
