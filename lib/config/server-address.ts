import type { Place } from './place.js';

/**
 * The base address of an OpenAI-style server, as it is stored. Errors never repeat what was written, which may hold a
 * secret. `example` is such an address, and `keyVariable` is where a key belongs.
 */
export function serverAddress(written: string, place: Place, example: string, keyVariable: string): string {
  const url = URL.parse(written);
  if (!url || !/^https?:$/.test(url.protocol))
    throw place.error(`is not a web address. Write one such as ${example}.`);
  if (url.username || url.password || url.search)
    throw place.error(`may not hold credentials or options. Put the key in ${keyVariable}.`);
  return url.origin + url.pathname.replace(/(?:(?:\/chat)?\/completions)?\/*$/, '');
}
