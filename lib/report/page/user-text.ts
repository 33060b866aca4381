// Users' text keeps its own direction, and can't turn the text around it.
import { h, type ComponentChild } from 'preact';

const RIGHT_TO_LEFT = String.raw`\u0590-\u08ff\ufb1d-\ufdff\ufe70-\ufefc\u200f\u{10800}-\u{10fff}\u{1e800}-\u{1efff}`;
const OVERRIDES = String.raw`\u202a-\u202e\u2066-\u2069`;
const MARKED = new RegExp(`([\\n${OVERRIDES}])`, 'u');
const TURNS = new RegExp(`[${RIGHT_TO_LEFT}${OVERRIDES}]`, 'u');
const WORD = String.raw`[^\s“”"(]*[${RIGHT_TO_LEFT}](?:[^\s“”"]*[\p{L}\p{M}\p{N}])?`;
const COMMAND = /`(spellsweep [^`]+)`/;
/** A quoted text, or else a run of words from right to left. */
const QUOTED_OR_TURNED = new RegExp(
  `((?<=“)[^”]*(?=”)|(?<=(?:^|[\\s(])")[^"]*(?=")|${WORD}(?: ${WORD})*)`,
  'u',
);

/** A user's text in an element of its own. An override is shown and has no effect, and `showsBreaks` marks line breaks. */
export function userText(text: string, showsBreaks = false): ComponentChild {
  if (!MARKED.test(text)) return text;
  return text.split(MARKED).map((part, at) => {
    if (at % 2 === 0) return part;
    if (part === '\n') return showsBreaks ? h('span', { class: 'break' }, part) : part;
    // The browser ends an override at an inline block, where it may not at an isolate.
    return h(
      'bdi',
      { class: 'override', 'data-code': `U+${part.charCodeAt(0).toString(16).toUpperCase()}` },
      part,
    );
  });
}

/** One of our sentences, which may give a command, and name or quote users' text. */
export function sentenceView(text: string): ComponentChild {
  if (COMMAND.test(text))
    return text
      .split(COMMAND)
      .map((part, at) => (at % 2 === 1 ? h('code', null, userText(part)) : sentenceView(part)));
  if (!TURNS.test(text)) return text;
  return text
    .split(QUOTED_OR_TURNED)
    .map((part, at) => (at % 2 === 1 && TURNS.test(part) ? h('bdi', null, userText(part)) : userText(part)));
}
