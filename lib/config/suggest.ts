import didYouMean from 'didyoumean2';

/** The end of an error about an unknown name: the nearest known one, or else all of them. */
export function suggest(unknown: string, known: readonly string[]): string {
  const nearest = didYouMean(unknown, known);
  return nearest === null ? `Use one of: ${known.join(', ')}.` : `Did you mean "${nearest}"?`;
}
