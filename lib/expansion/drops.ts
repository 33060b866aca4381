/** Why an output is not kept. Each output counts once, under the first reason found. */
export const DROP_REASONS = {
  blank: 'blank',
  looping: 'looping',
  echo: 'repeats the instruction or talks about it',
  untranslated: 'not back in English',
  placeholder: 'lost or doubled a placeholder',
  leak: 'gives the answer away',
  malformed: 'cut off, or stray marks',
  notQuestion: 'not a question',
  meaning: 'lost its meaning',
  duplicate: 'duplicate',
} as const;

export type DropReason = keyof typeof DROP_REASONS;
export type Dropped = Record<DropReason, number>;

export type Verdict = { text: string } | { dropped: DropReason };

export function nothingDropped(): Dropped {
  return Object.fromEntries(Object.keys(DROP_REASONS).map((reason) => [reason, 0])) as Dropped;
}
