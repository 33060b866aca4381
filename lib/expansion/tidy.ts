import { wordsOf } from './words.js';

/** What chat models and plain language models put before their answer. */
const INTRODUCTION =
  /^(?:(?:sure|certainly|of course)\b[,.!]*\s*)?(?:[^:"“]*\b(?:paraphras|rephras|variation|version|similar|(?:different|another|other) way)[^:"“]*:)?\s*/i;
const LIST_MARK = /^(?:\d+[.)]|[-*•])\s+/;
const WRAPPED = /^["“](.*)["”]\.?$/;

/** The first sentence-bearing line of a raw output, without what surrounds it. `source` is what was rewritten. */
export function tidy(output: string, source: string): string {
  // A source that has a colon of its own may look like an introduction itself.
  const introduced = INTRODUCTION.exec(source)?.[0] === '';
  const lines = output
    .normalize('NFC')
    .split('\n')
    .map((line) => line.replaceAll('**', '').replace(/\s+/g, ' ').trim().replace(LIST_MARK, ''))
    .map((line) => (introduced ? line.replace(INTRODUCTION, '') : line));
  const line = lines.find((text) => wordsOf(text).length > 0) ?? '';
  return unwrap(line).replace(/ (?=[?!.,:;](?: |$))/g, '');
}

/** Leaves `“Good” is the opposite of “bad”` alone, whose outer quotes are not a pair. */
function unwrap(line: string): string {
  const inner = WRAPPED.exec(line)?.[1];
  const firstQuote = inner && /(.?)["“”]/.exec(inner);
  return inner && (!firstQuote || /^[ (]?$/.test(firstQuote[1])) ? inner.trim() : line;
}
