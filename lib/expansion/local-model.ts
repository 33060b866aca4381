import type { Engine } from '../engine/engine.js';
import { loadGenerator } from '../engine/generator.js';
import { ModelError } from '../engine/pin.js';
import type { PinnedModel } from './plan.js';
import { instructionOf, PARAPHRASE_BRIEFING, type Request } from './requests.js';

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
