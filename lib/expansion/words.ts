/** Words that say nothing of a prompt's task. */
const EMPTY_WORDS = new Set(
  (
    'a about an and any are as at be been being by can could did do does following for from has have here how i ' +
    'if in into is it its me my of on one or our s should so term that the their there these they this those to was we ' +
    'were what when where whether which who why will with word would you your'
  ).split(' '),
);
/** Enough of a word to match its other forms. */
const STEM_LETTERS = 5;

export function wordsOf(text: string): string[] {
  return text.toLowerCase().match(/[\p{L}\p{M}\p{N}]+/gu) ?? [];
}

/** The stems of the words that carry a text's meaning. */
export function contentOf(text: string): string[] {
  return wordsOf(text)
    .filter((word) => !EMPTY_WORDS.has(word))
    .map((word) => word.replace(/s$/, '').slice(0, STEM_LETTERS));
}

/** Where a word or phrase stands whole in a text, in any letter case. */
export function occurrences(text: string, phrase: string): RegExpExecArray[] {
  const literal = phrase.replace(/[\\^$.*+?()[\]{}|]/g, '\\$&');
  return [...text.matchAll(new RegExp(`(?<![\\p{L}\\p{N}])${literal}(?![\\p{L}\\p{N}])`, 'giu'))];
}
