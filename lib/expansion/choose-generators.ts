import { resolveModel } from '../config/models.js';
import { Place } from '../config/place.js';
import { InputError } from '../errors.js';
import { DEFAULT_PARAPHRASER, DEFAULT_TRANSLATOR } from './defaults.js';
import type { ExpandOptions } from './options.js';
import type { EndpointModel, Generators, LocalModel } from './plan.js';

export function chooseGenerators({
  paraphraser,
  endpoint,
  translator,
}: ExpandOptions): Generators<LocalModel> {
  if (paraphraser === false && translator === false)
    throw new InputError('--no-paraphraser and --no-translator leave nothing to do. Remove one.');
  return {
    paraphraser:
      endpoint === undefined
        ? localModel(paraphraser ?? DEFAULT_PARAPHRASER, '--paraphraser')
        : endpointModel(paraphraser, endpoint),
    translator: localModel(translator ?? DEFAULT_TRANSLATOR, '--translator'),
  };
}

function localModel(written: string | false, flag: string): LocalModel | undefined {
  if (written === false) return undefined;
  const { id, folder } = resolveModel({ value: { id: written }, place: new Place(flag) }, '.');
  return { id, folder };
}

/** Errors never repeat the address, which may hold a secret. */
function endpointModel(id: ExpandOptions['paraphraser'], written: string): EndpointModel {
  const place = new Place('--endpoint');
  if (!id) throw place.error("needs a model. Name one of the server's with --paraphraser.");
  const url = URL.parse(written);
  if (!url || !/^https?:$/.test(url.protocol))
    throw place.error('is not a web address. Write one such as https://api.openai.com/v1.');
  if (url.username || url.password || url.search)
    throw place.error('may not hold credentials or options. Put the key in OPENAI_API_KEY.');
  return { id, endpoint: url.origin + url.pathname.replace(/(?:\/chat\/completions)?\/*$/, '') };
}
