import type { ModelConfig } from '../config/types.js';
import type { Engine } from './engine.js';
import { ModelError, naming, sourceOf, type Pin } from './pin.js';

export interface GeneratorFacts {
  /** A translation model such as NLLB, which is told its languages by tokens and follows no instruction. */
  takesLanguageCodes: boolean;
}

export interface ChatTurn {
  role: 'user' | 'assistant';
  content: string;
}

export interface GenerateOptions {
  /** The most new tokens for each text. */
  limits: number[];
  /** The turns before each text, for a chat model. */
  briefing?: ChatTurn[];
  source_language?: string;
  target_language?: string;
}

export interface LoadedGenerator extends GeneratorFacts {
  generate(texts: string[], options: GenerateOptions): Promise<string[]>;
}

/** The model, loaded for writing text unless it is already. */
export function loadGenerator(
  engine: Engine,
  model: Pick<ModelConfig, 'id' | 'folder'> & Pick<Pin, 'revision'>,
): Promise<LoadedGenerator> {
  const source = sourceOf(model);
  return engine.hold(model.id, { generator: source, revision: model.revision }, async (process) => {
    const facts = await process.call('load_generator', source);
    if (model.folder && (await engine.revisionOf(model)) !== model.revision) {
      throw new ModelError(model.id, 'its folder has changed since the command began. Repeat the command.');
    }
    return {
      ...facts,
      generate: (texts, options) =>
        process.call('generate', { texts, options }).catch((error: unknown) => {
          throw naming(model.id, error);
        }),
    };
  });
}
