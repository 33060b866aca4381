/**
 * A text may be cut before a space that stands between an ASCII word or punctuation mark and an ASCII letter.
 * engine/spellsweep_engine/tokenizing.py checks that no token of the vocabulary reaches across such a place.
 */
const CUT = /(?<=[A-Za-z0-9.,:;?!]) [A-Za-z]/y;

function isCut(text: string, at: number): boolean {
  CUT.lastIndex = at;
  return CUT.test(text);
}

/** The last cut at or before `at`, else 0. */
function cutBefore(text: string, at: number): number {
  let space = text.lastIndexOf(' ', at);
  while (space > 0 && !isCut(text, space)) space = text.lastIndexOf(' ', space - 1);
  return Math.max(space, 0);
}

/** The first cut at or after `at`, else the text's length. */
function cutAfter(text: string, at: number): number {
  let space = text.indexOf(' ', at);
  while (space >= 0 && !isCut(text, space)) space = text.indexOf(' ', space + 1);
  return space < 0 ? text.length : space;
}

function commonLength(texts: string[]): number {
  let common = texts[0];
  for (const text of texts) {
    if (text.startsWith(common)) continue;
    let length = 0;
    while (common[length] === text[length]) length++;
    common = common.slice(0, length);
  }
  return common.length;
}

/** Where to cut one example's contexts so that most pieces recur, in other prompts or in other examples. */
export interface Cuts {
  /** The end of the start that all share: usually the input, less its last word. */
  head: number;
  /** For each context, the start of the part that is the prompt's own, and of the last word, which labels extend. */
  contexts: { body: number; tail: number }[];
}

export function cutContexts(contexts: string[]): Cuts {
  const common = commonLength(contexts);
  const head = cutBefore(contexts[0], common - 2);
  return {
    head,
    contexts: contexts.map((context) => {
      const tail = cutBefore(context, context.length);
      return { body: Math.min(cutAfter(context, common), tail), tail };
    }),
  };
}

export function noCuts(contexts: string[]): Cuts {
  return { head: 0, contexts: contexts.map(() => ({ body: 0, tail: 0 })) };
}
